#include "metrics/chains.h"
#include "tests/support/test.h"

/* A character for each token: its chain's digit, or a dot. */
static GArray *read_chains(const char *tokens)
{
    GArray *mentions = iq_mentions_new();
    for (int t = 0; tokens[t]; t++)
        if (tokens[t] != '.')
            g_array_append_vals(mentions, &(IqMention){{t, t + 1}, tokens[t]}, 1);
    iq_mentions_settle(mentions);
    return mentions;
}

static IqChainScores score(const char *key, const char *response)
{
    g_autoptr(GArray) gold = read_chains(key), predicted = read_chains(response);
    IqChainScores scores;
    OK(iq_score_chains(gold, predicted, &scores, ERROR));
    return scores;
}

TEST(chain_scores_equal_the_worked_example_of_pradhan_et_al)
{
    IqChainScores scores = score("1112222..", "1122.3333");
    const double expected[IQ_CHAIN_METRICS][2] = {{0.4, 0.4}, {0.5, 0.4167}, {0.4333, 0.65}};
    for (IqChainMetric metric = 0; metric < IQ_CHAIN_METRICS; metric++) {
        CHECK_NEAR(iq_precision(scores.metrics[metric]), expected[metric][0], 1e-4);
        CHECK_NEAR(iq_recall(scores.metrics[metric]), expected[metric][1], 1e-4);
    }
}

TEST(swapping_key_and_response_swaps_precision_and_recall)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    for (int round = 0; round < 200; round++) {
        char sides[2][21] = {0};
        for (int t = 0; t < 40; t++)
            sides[t % 2][t / 2] = "..12345"[g_rand_int_range(random, 0, 7)];
        IqChainScores forth = score(sides[0], sides[1]), back = score(sides[1], sides[0]),
                      same = score(sides[0], sides[0]);
        for (IqChainMetric metric = 0; metric < IQ_CHAIN_METRICS; metric++)
            CHECK_NEAR(iq_precision(forth.metrics[metric]), iq_recall(back.metrics[metric]), 1e-12);
        CHECK_NEAR(iq_conll_score(&same), 1, 1e-12);
    }
}
