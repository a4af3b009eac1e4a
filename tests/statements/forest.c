#include "statements/passages.h"
#include "tests/support/parses.h"

/* Yes for one category, and where two numbers are both high, which no single split finds. */
static GArray *draw_samples(GRand *random, int count)
{
    GArray *samples = g_array_new(FALSE, FALSE, sizeof(IqSample));
    for (int s = 0; s < count; s++) {
        IqSample sample;
        for (int f = 0; f < IQ_FOREST_FEATURES; f++)
            sample.features[f] = g_rand_int_range(random, 0, 10);
        sample.label =
            sample.features[0] == 4 || (sample.features[3] > 3 && sample.features[7] > 4);
        g_array_append_val(samples, sample);
    }
    return samples;
}

TEST(a_forest_learns_a_rule_and_votes_alike_when_stored)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    g_autoptr(GArray) seen = draw_samples(random, 600), unseen = draw_samples(random, 300);
    g_autoptr(IqForest) forest = iq_forest_grow(seen);
    OK(iq_forest_save(forest, "forest.json", ERROR));
    g_autoptr(IqForest) stored = OK(iq_forest_load("forest.json", ERROR));
    int right = 0;
    for (int s = 0; s < iq_len(unseen); s++) {
        const IqSample *sample = &g_array_index(unseen, IqSample, s);
        right += (iq_forest_vote(forest, sample) >= 0.5) == sample->label;
        CHECK(iq_forest_vote(stored, sample) == iq_forest_vote(forest, sample));
    }
    CHECK_BETWEEN(right, 295, 300);
}

TEST(cross_validation_never_sees_the_document_that_it_scores)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    g_autoptr(GPtrArray) documents = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (int d = 0; d < 2; d++) {
        GArray *samples = draw_samples(random, 50);
        for (int s = 0; s < iq_len(samples); s++)
            g_array_index(samples, IqSample, s).label = d;
        g_ptr_array_add(documents, samples);
    }
    IqPassageScores scores = iq_passages_cross_validate(documents, 2);
    CHECK(scores.passages == 100 && scores.forest.gold == 50 && iq_f1(scores.forest) == 0);
}

TEST(a_passage_has_the_papers_features)
{
    g_autoptr(IqParse) parse = test_parsed_case("title");
    g_autoptr(IqLexicon) lexicon = OK(iq_lexicon_load(NULL, ERROR));
    g_autoptr(GArray) passages = iq_passages_find(parse, lexicon);
    REQUIRE(passages->len == 1);
    /* „Die Räuber“ has 4 of the sentence's 14 tokens, and 12 of its 66 characters. */
    const double expected[IQ_FOREST_FEATURES] = {[3] = 2, 10, 0.29, 0.18};
    for (int f = 1; f < IQ_FOREST_FEATURES; f++)
        CHECK_NEAR(g_array_index(passages, IqPassage, 0).sample.features[f], expected[f], 1e-9);
}

TEST(a_damaged_or_newer_forest_is_refused)
{
    static const char *const trees[] = {"[]", "[2]", "[[12, 0, 0, 1]]", "[[1, 0, 0]]",
                                        "[[1, 0, 0, 'a']]"};
    for (size_t t = 0; t < G_N_ELEMENTS(trees); t++) {
        test_write("f",
                   test_json(test_keep(g_strdup_printf("{'format': 1, 'trees': %s}", trees[t]))));
        FAILS(iq_forest_load("f", ERROR), "f: this is no forest");
    }
    FAILS(iq_forest_load(test_write("f", test_json("{'format': 2, 'trees': [1]}")), ERROR),
          "format");
}
