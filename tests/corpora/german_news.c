#include "linearize/target.h"
#include "metrics/report/run.h"
#include "tests/corpora/corpora.h"
#include "tests/support/documents.h"
#include "tests/support/models.h"

TEST(eval_equals_the_official_scorer)
{
    need_corpora();
    for (const char *const *name = (const char *[]){"dev-light", "dev-heavy", NULL}; *name;
         name++) {
        const char *stem = test_keep(g_strconcat(TEST_CORPORA "/cases/scorer/", *name, NULL));
        const char *ours =
            RUN("inquit eval --json --gold '" GERMAN "/dev' --pred '%s.jsonl'", stem);
        g_autoptr(cJSON) official =
            OK(iq_json_load(test_keep(g_strconcat(stem, ".scores.json", NULL)), ERROR));
        const cJSON *group, *figure;
        CHECK(cJSON_GetArraySize(official) == 5);
        cJSON_ArrayForEach (group, official)
            cJSON_ArrayForEach (figure, group)
                CHECK_NEAR(test_number(ours, test_keep(g_strjoin(".", group->string, figure->string,
                                                                 NULL))),
                           figure->valuedouble, 1e-9);
    }
}

TEST(a_run_on_these_splits_may_stand_beside_the_published_ones)
{
    need_corpora();
    g_autoptr(cJSON) json = iq_run_scores_new("cpu", 1);
    for (int split = 0; split < IQ_REPORTED_SPLITS; split++) {
        const char *name = iq_reported_splits[split];
        const char *paths[] = {test_keep(g_build_filename(GERMAN, name, NULL)), NULL};
        g_autoptr(GPtrArray) gold = OK(iq_corpus_load_all(paths, NULL, ERROR));
        iq_scores_free(OK(iq_run_scores_add(json, name, gold, gold, 0, ERROR)));
    }
    OK(iq_json_save(json, "run", "scores.json", ERROR));
    test_write("run/config.json", "{}");
    test_write("run/log.jsonl", "");
    CHECK_CONTAINS(RUN("inquit report run --published --tables test --columns model,joint.f1"),
                   "| mt5 † | 80.8 |");
}

static int count_surviving(const IqLinearizer *linearizer, const IqDocument *document)
{
    g_autoptr(GPtrArray) found = iq_target_roundtrip(linearizer, document, 16384);
    int count = 0;
    for (int g = 0; g < iq_len(document->groups); g++)
        for (int f = 0; f < iq_len(found); f++)
            if (iq_group_same_spans(document->groups->pdata[g], found->pdata[f])) {
                g_ptr_array_remove_index(found, f);
                count++;
                break;
            }
    return count;
}

/* The tiny vocabulary spells most words letter by letter, which is the hard case for alignment. */
TEST(the_corpus_survives_both_linearizations)
{
    need_corpora();
    g_autoptr(GPtrArray) corpus = OK(iq_corpus_load(GERMAN, ERROR));
    g_autoptr(IqScheme) scheme = iq_scheme_derive(corpus);
    CHECK(corpus->len == 998);
    for (IqLinearization mode = IQ_PARTIAL; mode <= IQ_COPY; mode++) {
        g_autoptr(IqTokenizer) tokenizer = OK(iq_tokenizer_load(test_tiny_t5("tiny"), ERROR));
        g_autoptr(IqLinearizer) linearizer = iq_linearizer_new(mode, tokenizer, scheme);
        int surviving = 0;
        for (int d = 0; d < iq_len(corpus); d++)
            surviving += count_surviving(linearizer, corpus->pdata[d]);
        CHECK_BETWEEN(surviving, mode == IQ_COPY ? 4182 : 0.995 * 4182, 4182);
    }
}

TEST(check_prints_the_papers_table_2)
{
    need_corpora();
    const char *table = RUN("inquit data check '" GERMAN "' | tr -s ' '");
    for (const char *const *row =
             (const char *[]){"Documents | 998 | 249.0", "Sentences | 13186 | 18.8",
                              "Tokens | 248480", "Quote | 4182 | 16.7", "Direct | 873 | 17.5",
                              "Indirect | 2250 | 14.7", "Reported | 454 | 18.0",
                              "FreeIndirect | 171 | 20.4", "addressee | 337 | 2.7", NULL};
         *row; row++)
        CHECK_CONTAINS(table, *row);
}
