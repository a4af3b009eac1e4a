#include "tests/support/parses.h"
#include "tests/support/models.h"
#include "tests/support/program.h"

/* The cases as plain documents, in in.jsonl. */
static void write_documents(void)
{
    RUN("inquit statements " PARSED_CASES " -o rules.jsonl");
    RUN("inquit data tokenize " PARSED_CASES " -o in.jsonl");
}

#define PREDICT "inquit predict -m run/model --parses " PARSED_CASES " "

TEST(parses_add_name_target_and_time_to_every_format)
{
    write_documents();
    RUN("inquit train %s --set data.train=rules.jsonl --set data.dev=rules.jsonl",
        test_tiny_run("spans"));
    CHECK_CONTAINS(RUN(PREDICT "in.jsonl"),
                   test_json("'speaker_name':'Hanna Wolters','target':'den "
                             "Vertrag','timestamp':'2015-03-03','timestamp_text':'3. März'"));
    const char *table = RUN(PREDICT "in.jsonl --format csv");
    CHECK_CONTAINS(table, ",speaker_name,target,timestamp,");
    CHECK(test_count(table, "speaker_name") == 1);
    CHECK_CONTAINS(table, ",Hanna Wolters,den Vertrag,2015-03-03,3. März,indirect");
    CHECK_CONTAINS(RUN(PREDICT "in.jsonl --format excel"), ";Hanna Wolters;den Vertrag;");
    CHECK_CONTAINS(RUN(PREDICT "in.jsonl --format html"),
                   test_json("'speaker_name':'Hanna Wolters'"));
    CHECK_CONTAINS(RUN(PREDICT "in.jsonl --format brat -o brat && cat brat/*.ann"),
                   "Hanna Wolters");
    CHECK(!strstr(RUN("inquit predict -m run/model in.jsonl --format csv"), "timestamp"));

    Outcome unparsed = test_shell("echo '{\"text\": \"Neu.\"}' | cat - in.jsonl | " PREDICT "-");
    CHECK(unparsed.status == 1 &&
          test_count(unparsed.out, "\n") == test_count(test_read("in.jsonl"), "\n"));
    CHECK_CONTAINS(unparsed.err, "holds no parse of this text");
    REFUSED(2, "need --parses", "inquit predict -m run/model in.jsonl --date-field day");
    REFUSED(2, "input",
            "cp " PARSED_CASES " p; inquit predict -m run/model in.jsonl --parses p -o p");
}

TEST(details_survive_a_conversion)
{
    write_documents();
    CHECK_CONTAINS(RUN("inquit data convert rules.jsonl -o again.jsonl && inquit data convert "
                       "again.jsonl --format csv"),
                   ",Hanna Wolters,den Vertrag,2015-03-03,3. März,indirect");
}

TEST(a_parse_leaves_a_name_that_is_there)
{
    write_documents();
    const char *table = RUN("sed 's/\"speaker_name\":\"Hanna Wolters\"/\"speaker_name\":\"H\"/; "
                            "s/\"target\":\"den Vertrag\",//' rules.jsonl > named.jsonl && "
                            "inquit data convert named.jsonl --format csv --parses " PARSED_CASES);
    CHECK_CONTAINS(table, ",H,den Vertrag,2015-03-03,");
}

TEST(statements_go_on_behind_a_bad_parse_and_train_a_forest)
{
    write_documents();
    Outcome outcome = test_shell("echo 'Nur Text.' | cat - " PARSED_CASES " | inquit statements -");
    CHECK(outcome.status == 1);
    CHECK_TEXT(outcome.out, test_read("rules.jsonl"));
    CHECK_CONTAINS(outcome.err, "make CoNLL-U with scripts/parse");
    CHECK_CONTAINS(RUN("inquit statements --train rules.jsonl " PARSED_CASES " -o forest.json"),
                   "4 passages in quotation marks, 2 of them direct");
    RUN("inquit statements " PARSED_CASES " --forest forest.json");
    CHECK_CONTAINS(RUN("inquit statements --times " PARSED_CASES),
                   test_json("'text':'Freitag','value':'2015-03-06'"));
}

TEST(the_rules_are_a_row_in_a_report)
{
    RUN("inquit statements " PARSED_CASES " --cues %s -o gold.jsonl",
        test_write("cues", "granteln verb subj clause"));
    RUN("inquit statements " PARSED_CASES " -o rules.jsonl");
    const char *expected = RUN("inquit eval --json --gold gold.jsonl --pred rules.jsonl");
    RUN("inquit statements " PARSED_CASES " --dev gold.jsonl -o rules");
    CHECK_BETWEEN(test_number(expected, "joint.f1"), 0.8, 0.99);
    CHECK(test_number(test_read("rules/scores.json"), "dev.joint.f1") ==
          test_number(expected, "joint.f1"));
    RUN("inquit train %s --set data.dev=gold.jsonl --set train.epochs=1", test_tiny_run("spans"));
    const char *report = RUN("inquit report rules run --figures figures");
    CHECK_CONTAINS(report, "| baseline |  | rules | 1 |");
    CHECK_CONTAINS(report, "train.epochs 1;");
    REFUSED(1, "rules", "inquit statements " PARSED_CASES " --dev gold.jsonl -o rules");
    REFUSED(2, "run folder", "inquit statements " PARSED_CASES " --dev gold.jsonl");
}

TEST(coref_predicts_what_it_can_score_and_train_on)
{
    RUN("inquit coref predict " PARSED_CASES " -o chains.conll");
    const char *scores = RUN("inquit coref train chains.conll -o model.json && inquit coref "
                             "predict -m model.json chains.conll"
                             " | inquit coref eval --json --gold chains.conll --pred -");
    CHECK_BETWEEN(test_number(scores, "conll.f1"), 0.8, 1);
    CHECK_TEXT(RUN("inquit statements chains.conll"), RUN("inquit statements " PARSED_CASES));
    REFUSED(1, "no column of coreference", "inquit coref train " PARSED_CASES " -o model.json");
    REFUSED(2, "--folds must be from 2", "inquit coref train chains.conll --folds 99");
    REFUSED(1, "no pitch accents", "inquit coref prosody chains.conll");
}
