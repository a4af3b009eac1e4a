#include "tests/support/program.h"

#define CONVERT "inquit data convert "
#define EVAL "inquit eval --gold r.jsonl --pred r.jsonl "

TEST(no_input_is_written_to)
{
    RUN(CONVERT EXAMPLES("dev") " -o r.jsonl && cp r.jsonl kept && cp r.jsonl r.jsonl.partial && "
                                "ln r.jsonl twin && : > list && " CONVERT
                                "r.jsonl --format brat -o brat.partial");
    for (const char *const *command =
             (const char *[]){"predict r.jsonl.partial -o r.jsonl",
                              "predict - -o r.jsonl < r.jsonl", "predict r.jsonl >> r.jsonl",
                              "data tokenize twin -o r.jsonl",
                              "data convert kept --labels r.jsonl -o r.jsonl",
                              "predict kept --abbreviations list -o list",
                              "predict brat.partial --format brat -o brat", NULL};
         *command; command++)
        REFUSED(2, "part of the input", "inquit %s", *command);
    CHECK(test_same_files("r.jsonl", "kept") && test_same_files("r.jsonl.partial", "kept"));
}

TEST(only_our_own_files_are_replaced)
{
    RUN(CONVERT EXAMPLES("dev") " -o r.jsonl");
    for (const char *const *text =
             (const char *[]){"Ein Artikel.", "id,text\n", "{\"text\": \"a\"}", "PK", NULL};
         *text; text++) {
        REFUSED(2, "no output of inquit", "inquit predict r.jsonl -o %s",
                test_write("a1.txt", *text));
        CHECK_TEXT(test_read("a1.txt"), *text);
    }
    test_write("k.conll", "#begin document a\nEr\t(1)\n#end document\n");
    for (const char *const *command =
             (const char *[]){CONVERT "r.jsonl", CONVERT "r.jsonl --format csv",
                              CONVERT "r.jsonl --format excel", CONVERT "r.jsonl --format xlsx",
                              CONVERT "r.jsonl --format html", EVAL, EVAL "--json", EVAL "--html",
                              "inquit coref eval --gold k.conll --pred k.conll",
                              "inquit coref eval --gold k.conll --pred k.conll --json", NULL};
         *command; command++)
        RUN(": > out; %1$s -o out && %1$s -o out", *command);
    RUN(CONVERT "r.jsonl -o r.jsonl.gz && " CONVERT "r.jsonl -o r.jsonl.gz && " CONVERT
                "r.jsonl.gz | cmp r.jsonl");
}
