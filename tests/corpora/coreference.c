#include "tests/corpora/corpora.h"

#define SCORER TEST_CORPORA "/conll-scorer-cases"

TEST(coref_eval_equals_the_reference_scorer)
{
    need_corpora();
    g_auto(GStrv) lines = g_strsplit(test_read(SCORER "/expected.tsv"), "\n", -1);
    int compared = 0;
    for (char **line = lines; *line && **line; line++) {
        g_auto(GStrv) cells = g_strsplit(*line, "\t", -1);
        if (!g_strv_contains((const char *[]){"muc", "bcub", "ceafe", NULL}, cells[3]))
            continue;
        const char *scores = RUN("cd " SCORER " && inquit coref eval --json --gold %s --pred %s",
                                 cells[1], cells[2]);
        const char *const keys[] = {"recall", "precision", "f1"};
        for (int k = 0; k < 3; k++)
            CHECK_NEAR(test_number(scores, test_keep(g_strconcat(cells[3], ".", keys[k], NULL))),
                       g_ascii_strtod(cells[4 + k], NULL), 1e-5);
        compared++;
    }
    CHECK(compared == 54);
}

TEST(the_resolver_reaches_a_conll_score_of_48)
{
    need_corpora();
    const char *scores = RUN("inquit coref train --folds 10 --json " TEST_CORPORA "/pcc-coref");
    CHECK_BETWEEN(test_number(scores, "conll.f1"), 0.48, 0.6);
}
