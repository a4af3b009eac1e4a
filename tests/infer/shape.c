#include "infer/encoder/spans/shape.h"
#include "tests/support/documents.h"

#include <math.h>

static cJSON *measure_after(const cJSON *known, const char *words, const char *groups, int times)
{
    g_autoptr(GPtrArray) corpus = iq_corpus_new();
    while (iq_len(corpus) < times)
        g_ptr_array_add(corpus, test_document("a", words, groups));
    return spans_shapes_measure(corpus, known);
}

static cJSON *measure(const char *words, const char *groups, int times)
{
    return measure_after(NULL, words, groups, times);
}

/* The logits of a quote, a speaker and a frame for each word. */
static const char *decode(const cJSON *shapes, const float *logits, int words)
{
    const SpansEvidence evidence[] = {{IQ_QUOTE, logits, 3, {0, words}},
                                      {"speaker", logits + 1, 3, {0, words}},
                                      {"frame", logits + 2, 3, {0, words}}};
    g_autoptr(GPtrArray) groups = iq_groups_new();
    g_ptr_array_add(groups, iq_group_new("Direct", NULL));
    spans_shapes_decode(shapes, evidence, 3, groups->pdata[0]);
    return test_spell_groups(groups);
}

TEST(a_speaker_is_one_span_within_its_frame_if_the_corpus_has_it_so)
{
    static const float logits[] = {-9, 1, -9, /**/ 9, -9, -9, /**/ -9, -9, 9, /**/ -9, 0.5F, 9};
    g_autoptr(cJSON) shapes = measure("a b c", "Direct quote=0-1 frame=1-3 speaker=2-3", 100);
    g_autoptr(cJSON) few = measure("a b c", "Direct quote=0-1 frame=1-3 speaker=2-3", 2);
    CHECK_TEXT(decode(shapes, logits, 4), "Direct quote=1-2 frame=2-4 speaker=3-4");
    CHECK_TEXT(decode(few, logits, 4), "Direct quote=1-2 frame=2-4 speaker=0-1,3-4");
    CHECK_TEXT(decode(NULL, logits, 4), decode(few, logits, 4));
}

TEST(known_shapes_stand_until_a_corpus_contradicts_them)
{
    const char *words = "„ a “ b c d", *usual = "Direct quote=0-3 frame=3-6 speaker=4-5";
    g_autoptr(cJSON) known = measure(words, usual, 400);
    g_autoptr(cJSON) agreeing = measure_after(known, words, usual, 3);
    g_autoptr(cJSON) silent = measure_after(known, words, "Direct quote=1-2", 3);
    CHECK(cJSON_Compare(agreeing, known, true));
    CHECK(cJSON_Compare(silent, known, true));

    const char *unusual = "Direct quote=0-2 frame=3-4 speaker=3-4,5-6";
    g_autoptr(cJSON) changed = measure_after(known, words, unusual, 3);
    CHECK(iq_json_number(iq_json_get(changed, "speaker"), "further_spans", 0) > 0.5);
    CHECK(!iq_json_get(iq_json_get(changed, "speaker"), "within"));
    CHECK(!iq_json_get(iq_json_get(changed, IQ_QUOTE), "pairs_marks"));
}

/* Of a set of words, as bits. */
static double worth(unsigned set, const float *logits, int words, double cost)
{
    double sum = set ? cost : 0;
    for (int w = 0; w < words; w++)
        if (set >> w & 1)
            sum += logits[w] - log(0.4 / 0.6) - (w > 0 && set >> (w - 1) & 1 ? 0 : cost);
    return sum;
}

TEST(no_other_set_of_words_is_worth_more_than_the_chosen_spans)
{
    enum {
        WORDS = 8
    };
    g_autoptr(cJSON) shapes = cJSON_Parse(test_json("{'quote': {'further_spans': 0.1}}"));
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    for (int round = 0; round < 200; round++) {
        float logits[WORDS];
        for (int w = 0; w < WORDS; w++)
            logits[w] = (float)g_rand_double_range(random, -4, 3);
        g_autoptr(IqGroup) group = iq_group_new(NULL, NULL);
        spans_shapes_decode(shapes, &(SpansEvidence){IQ_QUOTE, logits, 1, {0, WORDS}}, 1, group);
        unsigned chosen = 0;
        for (int r = 0; r < iq_len(iq_group_quote(group)); r++) {
            IqRange span = iq_range_at(iq_group_quote(group), r);
            chosen |= (1U << span.end) - (1U << span.begin);
        }
        double best = 0, cost = 2 * log(0.2 / 0.1);
        for (unsigned set = 0; set < 1U << WORDS; set++)
            best = MAX(best, worth(set, logits, WORDS, cost));
        CHECK_NEAR(worth(chosen, logits, WORDS, cost), best, 1e-4);
    }
}

TEST(a_quote_runs_to_its_closing_mark_if_those_of_the_corpus_do)
{
    const char *const habits[][2] = {{"Direct quote=0-3", "Direct quote=0-7"},
                                     {"Direct quote=1-2", "Direct quote=0-2,3-4"}};
    for (size_t i = 0; i < G_N_ELEMENTS(habits); i++) {
        g_autoptr(cJSON) shapes = measure("„ a “", habits[i][0], 100);
        g_autoptr(IqDocument) document =
            test_document("a", "„ a ‚ b ‘ c “ d", "Direct quote=0-2,3-4");
        spans_shapes_pair_marks(shapes, document);
        CHECK_TEXT(test_spell_groups(document->groups), habits[i][1]);
    }
}
