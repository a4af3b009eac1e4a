#include "metrics/tokens.h"

#include "metrics/score.h"

#include <math.h>

void iq_tagged_add(GArray *tagged, const IqDocument *gold, const IqDocument *predicted)
{
    g_autofree bool *truth = iq_document_quoted(gold), *guess = iq_document_quoted(predicted);
    for (int t = 0; t < iq_len(gold->tokens); t++) {
        IqTagged token = {iq_floats(predicted->token_scores)[t], truth[t], guess[t]};
        if (!isnan(token.score))
            g_array_append_val(tagged, token);
    }
}

static int highest_first(const void *a, const void *b)
{
    return iq_compare(((const IqTagged *)b)->score, ((const IqTagged *)a)->score);
}

/* Tokens of equal score pass a threshold together. */
static double average_precision(GArray *tagged, double gold)
{
    g_array_sort(tagged, highest_first);
    const IqTagged *tokens = (const IqTagged *)(void *)tagged->data;
    double sum = 0, hits = 0, counted = 0;
    for (int i = 0; i < iq_len(tagged); i++) {
        hits += tokens[i].gold;
        if (i + 1 == iq_len(tagged) || tokens[i + 1].score != tokens[i].score) {
            sum += (hits - counted) * hits / (i + 1);
            counted = hits;
        }
    }
    return gold > 0 ? sum / gold : 0;
}

IqTokenScores iq_score_tokens(GArray *tagged)
{
    IqTally tally = {0};
    double right = 0, count = tagged->len;
    for (int i = 0; i < iq_len(tagged); i++) {
        IqTagged token = g_array_index(tagged, IqTagged, i);
        right += token.gold == token.predicted;
        tally.found = tally.correct += token.gold && token.predicted;
        tally.predicted += token.predicted;
        tally.gold += token.gold;
    }
    return (IqTokenScores){
        .count = iq_len(tagged),
        .accuracy = count > 0 ? right / count : 0,
        .precision = iq_precision(tally),
        .recall = iq_recall(tally),
        .f1 = iq_f1(tally),
        .pr_auc = average_precision(tagged, tally.gold),
        .all_reported_f1 = iq_f1((IqTally){tally.gold, count, tally.gold, tally.gold}),
    };
}
