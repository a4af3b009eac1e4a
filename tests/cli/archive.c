#include "tests/support/models.h"
#include "tests/support/program.h"

#define PREDICT "inquit predict -m run/model "

/* A model whose chunks hold a few documents each, and 200 texts with an id. */
static void prepare(const char *options)
{
    RUN("inquit train %s --set decode.batch_pieces=30 %s", test_tiny_run("spans"), options);
    RUN("for i in $(seq 200); do echo \"{\\\"id\\\": $i, \\\"text\\\": \\\"„Wir kommen“, sagte sie "
        "$i Mal.\\\"}\"; done > in.jsonl");
}

/* The input stalls, so that the kill comes in mid-job. */
static void start_and_kill(const char *format, const char *out)
{
    RUN("mkfifo pipe; " PREDICT "- --format %1$s -o %2$s < pipe & exec 3> pipe; "
        "head -n 120 in.jsonl >&3; "
        "until [ -e %2$s.progress ]; do kill -0 $! || exit 1; sleep 0.01; done; " PREDICT
        "in.jsonl --format %1$s -o %2$s --resume 2> second; kill -9 $!; wait; rm pipe",
        format, out);
    CHECK_CONTAINS(test_read("second"), "another run is writing");
}

TEST(resume_finishes_a_killed_job_with_nothing_lost_or_doubled)
{
    prepare("--set train.epochs=25 --set corpora.other.outputs=other --set "
            "corpora.other.train=" EXAMPLES("dev"));
    CHECK_BETWEEN(test_count(RUN(PREDICT "in.jsonl"), "confidence"), 100, 400);
    for (const char *const *format = (const char *[]){"jsonl", "excel", "html", "brat", NULL};
         *format; format++) {
        RUN(PREDICT "- --format %s -o whole < in.jsonl", *format);
        start_and_kill(*format, "out");
        CHECK(!iq_file_exists(".", "out"));
        RUN("if [ -d out.partial ]; then echo torn > out.partial/.inquit-torn00; "
            "else printf 'a torn line' >> out.partial; fi");
        REFUSED(1, "--resume", PREDICT "- --format %s -o out < in.jsonl", *format);
        REFUSED(1, "not the same", "tail -n +2 in.jsonl | " PREDICT "- --format %s -o out --resume",
                *format);
        REFUSED(1, "begun with", PREDICT "- --format %s -o out --resume --threshold 0.9 < in.jsonl",
                *format);
        RUN(PREDICT "- --format %s -o out --resume < in.jsonl", *format);
        CHECK_TEXT(RUN("diff -r whole out; rm -r whole out; ls | grep ^out || true"), "");
    }
    start_and_kill("csv", "out.gz");
    REFUSED(1, "not the same",
            "sed 's/: 1,/: 0,/' in.jsonl | " PREDICT "- --format csv -o out.gz --resume");
    REFUSED(1, "begun with",
            "cp -r run/model other && echo >> other/inquit.json && "
            "inquit predict -m other - --format csv -o out.gz --resume < in.jsonl");
    REFUSED(1, "begun with",
            "inquit predict -m 'run/model#other' - --format csv -o out.gz --resume < in.jsonl");
    RUN("printf torn >> out.gz.partial; " PREDICT "- --format csv -o out.gz --resume < in.jsonl && "
        "zcat out.gz > found && " PREDICT "- --format csv < in.jsonl | cmp found");
}

TEST(a_bad_file_is_reported_and_replaces_no_earlier_result)
{
    prepare("--set train.epochs=1");
    test_write("in/a.txt", "eins");
    test_write("in/b.txt", "zw\xE9i");
    test_write("in/c.csv", "text\ndrei\n\nvier\n");
    test_write("in/d.pdf", "%PDF-");
    Outcome outcome = test_shell(PREDICT "in -o out.jsonl");
    CHECK(outcome.status == 1 && test_count(test_read("out.jsonl"), "\n") == 3);
    CHECK_CONTAINS(outcome.err, "in/b.txt:1: byte 2");
    CHECK_CONTAINS(
        outcome.err,
        "5 read: 3 written, 1 failed, 1 skipped (1 empty)\ninquit: files passed over: 1 .pdf;");
    const char *earlier = "{\"documentName\":\"earlier\"}";
    test_write("out.jsonl", earlier);
    CHECK_CONTAINS(test_shell(PREDICT "in -o out.jsonl").err, "out.jsonl.partial");
    CHECK_TEXT(test_read("out.jsonl"), earlier);
    RUN(PREDICT "in --encoding latin1 -o out.jsonl");
    CHECK(test_count(test_read("out.jsonl"), "\n") == 4 &&
          !iq_file_exists(".", "out.jsonl.partial"));
    REFUSED(2, "part of the input", PREDICT "in --format brat -o in/brat");
    REFUSED(2, "needs a new folder", PREDICT "in --format brat");
    REFUSED(2, "--format xlsx", PREDICT "in -o out.xls");
    REFUSED(2, "nothing to resume", PREDICT "in -o out.xlsx --resume");
    REFUSED(1, "No space left", PREDICT "in.jsonl -o /dev/full");
}

TEST(a_brat_folder_with_its_own_labels_trains_in_one_command)
{
    RUN("inquit data convert " EXAMPLES(
        "train") " --format brat -o brat && sed -i 's/speaker/Wer/g' brat/*.ann");
    RUN("inquit train %s --set data.train=brat --set data.dev=brat --set 'data.labels={\"Wer\": "
        "\"voice\"}'",
        test_tiny_run("spans"));
    CHECK(test_number(test_read("run/scores.json"), "dev.joint.f1") > 0.9);
    CHECK_CONTAINS(RUN(PREDICT "brat --format csv"), ",voice_offsets,");
}
