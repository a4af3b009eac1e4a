/* The default model on the engine, through the program. */
#include "tests/support/models.h"
#include "tests/support/program.h"

#define ARTICLE TEST_SOURCE_FOLDER "/examples/article.txt"
#define CORPUS EXAMPLES("train")

TEST(a_result_depends_on_neither_threads_nor_neighbours_nor_kernels)
{
    RUN("for i in $(seq 12); do cat " ARTICLE "; done > long.txt");
    const char *whole = RUN("inquit predict --threads 1 " CORPUS " long.txt");
    CHECK(test_count(whole, "\n") == 25);
    CHECK_TEXT(RUN("inquit predict --threads 5 " CORPUS " long.txt"), whole);
    CHECK_CONTAINS(whole, RUN("inquit predict --threads 3 long.txt"));
    CHECK_CONTAINS(whole, RUN("sed -n 7p " CORPUS " | INQUIT_KERNELS=plain inquit predict -"));
    REFUSED(1, "this processor can run only: ", "INQUIT_KERNELS=mmx inquit predict long.txt");
    CHECK_CONTAINS(test_shell("inquit predict long.txt").err, "on the CPU, in int8 with the ");
}

TEST(an_open_pipe_gets_each_answer_before_the_next_question)
{
    const char *answers =
        RUN("mkfifo in out; timeout 60 inquit predict - < in > out & exec 3> in 4< out; "
            "for name in Roth Berg Klein; do "
            "printf '{\"text\": \"„Wir bauen“, sagte %%s.\"}\\n' $name >&3; "
            "read -r line <&4 && echo \"$line\" | grep -c \"\\\"text\\\":\\\"$name\"; done; "
            "exec 3>&-; wait $!");
    CHECK_TEXT(answers, "1\n1\n1\n");
}

TEST(a_damaged_cache_of_packed_weights_is_made_again)
{
    const char *expected = RUN("inquit predict " ARTICLE);
    RUN("cp -r ../inquit/packed whole; set -- ../inquit/packed/*/*dense.weight; : > $1; "
        "dd if=/dev/zero of=$2 bs=1000 seek=9 count=9 conv=notrunc; rm $3");
    CHECK_TEXT(RUN("inquit predict " ARTICLE), expected);
    RUN("diff -r whole ../inquit/packed");
    Outcome no_cache = test_shell("XDG_CACHE_HOME=/dev/null inquit predict " ARTICLE);
    CHECK_TEXT(no_cache.out, expected);
    CHECK(test_count(no_cache.err, "packed anew") == 1);
}

TEST(without_libtorch_it_predicts_and_says_how_to_train)
{
    RUN("cp " TEST_PROGRAM " alone");
    CHECK_TEXT(RUN("./alone predict " ARTICLE), RUN("inquit predict " ARTICLE));
    const char *config = test_tiny_run("spans");
    REFUSED(1, "training needs libtorch, but this inquit was built without it", "./alone train %s",
            config);
    REFUSED(1, "`scripts/setup` fetches it", "./alone predict --float32 " ARTICLE);
    CHECK_TEXT(
        RUN("INQUIT_LIBTORCH_INSTALLER=/bin/echo ./alone train %s --set 'output=a b'", config),
        "train config.json --set output=a b\n");
    CHECK(!iq_file_exists(".", "run"));
    test_write("inquit-libtorch.so", "damaged");
    REFUSED(1, "it does not load", "./alone train %s", config);
}

TEST(auto_says_why_it_leaves_a_driver_unused)
{
    RUN("cp " TEST_PROGRAM " alone; cc -shared -x c /dev/null -o libcuda.so.1");
    const char *predict = "LD_LIBRARY_PATH=.:$LD_LIBRARY_PATH ./alone predict " ARTICLE;
    CHECK_CONTAINS(test_shell("%s --device auto", predict).err,
                   "using the CPU: there is an NVIDIA driver, but no libtorch");
    CHECK(!strstr(test_shell("%s --device cpu", predict).err, "NVIDIA"));
}

TEST(bfloat16_gives_way_to_float32_where_it_would_be_emulated)
{
    Outcome outcome = test_shell("ONEDNN_MAX_CPU_ISA=AVX2 inquit train %s --device cpu "
                                 "--set train.precision=bf16 --set train.epochs=1",
                                 test_tiny_run("spans"));
    CHECK(outcome.status == 0);
    CHECK_CONTAINS(outcome.err, "no bfloat16");
    CHECK_CONTAINS(outcome.err, "training on the CPU, in float32");
}

TEST(three_thousand_paragraphs_give_three_thousand_groups)
{
    static const char *const speakers[] = {"Lena Roth", "der Minister", "eine Sprecherin"};
    g_autoptr(GString) text = g_string_new(NULL);
    for (int i = 0; i < 3000; i++)
        g_string_append_printf(text, "„Wir bauen %d Häuser“, sagte %s.\n\n", i + 2,
                               speakers[i % 3]);
    const char *table = RUN("inquit predict --format csv %s", test_write("long.txt", text->str));
    CHECK_BETWEEN(test_count(table, "\nlong.txt,"), 3000, 3000);
    CHECK_BETWEEN(test_count(table, " Häuser“,Direct,"), 2995, 3000);
    int found_once = 0;
    for (int i = 0; i < 3000; i++)
        found_once += test_count(table, test_keep(g_strdup_printf("„Wir bauen %d ", i + 2))) == 1;
    CHECK(found_once == 3000);
}

TEST(a_line_of_fifty_thousand_words_without_punctuation_finishes)
{
    const char *line =
        RUN("yes 'und er sagt sie kommt' | head -n 10000 | tr '\\n' ' ' | inquit predict -");
    g_autoptr(cJSON) json = cJSON_Parse(line);
    CHECK(cJSON_GetArraySize(iq_json_get(json, "tokens")) == 50000);
}

TEST(on_a_gpu_the_default_model_finds_what_it_does_on_a_cpu)
{
    if (test_skip_without_gpu())
        return;
    Outcome narrow = test_shell("inquit predict --device cuda " CORPUS " -o bf16.jsonl");
    CHECK_CONTAINS(narrow.err, "predicting on cuda:0 (");
    RUN("inquit predict --float32 --device cuda " CORPUS " -o gpu.jsonl");
    RUN("inquit predict --float32 --device cpu " CORPUS " -o cpu.jsonl");
    const char *score = "inquit eval --json --gold cpu.jsonl --pred";
    CHECK_BETWEEN(test_number(RUN("%s gpu.jsonl", score), "joint.f1"), 0.995, 1);
    CHECK_BETWEEN(test_number(RUN("%s bf16.jsonl", score), "joint.f1"), 0.95, 1);
}
