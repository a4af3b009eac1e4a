#include "tests/corpora/corpora.h"

#define FILES TEST_CORPORA "/cases/files/"

TEST(the_tools_small_files_give_their_groups)
{
    static const struct {
        const char *name;
        int groups;
    } cases[] = {{"brat-span-over-paragraphs", 2}, {"brat-cr-in-fragment", 1},
                 {"brat-utf16-offsets", 1},        {"brat-two-folders", 1},
                 {"brat-trigger-warning", 1},      {"doccano-relations.jsonl", 1},
                 {"label-studio-export.json", 1}};
    need_corpora();
    for (size_t c = 0; c < G_N_ELEMENTS(cases); c++) {
        Outcome outcome = test_shell("inquit data convert '" FILES "%s'", cases[c].name);
        CHECK(outcome.status == 0 && !strstr(outcome.err, "dropped"));
        CHECK(test_count(outcome.out, "\"quote\":") == cases[c].groups);
    }
}

TEST(every_command_refuses_unknown_labels_and_takes_a_map)
{
    static const char *const commands[] = {"data convert in.jsonl", "data check in.jsonl",
                                           "data split in.jsonl --shares 1,0,0 -o splits",
                                           "eval --gold in.jsonl --pred in.jsonl"};
    need_corpora();
    test_write("in.jsonl", test_read(FILES "doccano-old.jsonl"));
    test_write("map", test_json("{'7': 'quote'}"));
    for (size_t c = 0; c < G_N_ELEMENTS(commands); c++) {
        REFUSED(1, "the labels are \"7\"", "inquit %s", commands[c]);
        RUN("inquit %s --labels map", commands[c]);
    }
    CHECK(test_count(test_read("splits/train.jsonl"), "\"quote\":") == 1);
    REFUSED(2, "part of the input", "inquit data convert in.jsonl --labels map -o map");
}

TEST(other_peoples_parses_and_dates_give_their_statements)
{
    need_corpora();
    CHECK_CONTAINS(RUN("inquit statements '" FILES "penn-xpos.conllu' --format csv"),
                   ",der Kran stehe still,Indirect,");
    CHECK_CONTAINS(RUN("inquit statements '" FILES "tiger-marks.conllu' --format csv"),
                   ",`` Der Kran steht seit Tagen still '',Direct,");
    const char *rows =
        RUN("inquit predict '" FILES "dates.jsonl' --parses '" FILES "dates.conllu'");
    CHECK(test_count(rows, "\"timestamp\":\"2021-03-01\"") == 16);
}

/* tests/recipes counts the other corpora. */
TEST(the_latin_corpus_has_its_sections)
{
    need_corpora();
    const char *census = RUN("inquit data convert '" TEST_CORPORA
                             "/latin-seneca' -o out.jsonl && inquit data check --json out.jsonl");
    CHECK(test_number(census, "documents.count") == 18);
}
