/* The coreference scores of CoNLL-2012, as Pradhan et al. (2014) define them for predicted
 * mentions. */
#pragma once

#include "data/parse/chains.h"
#include "metrics/score.h"

typedef enum {
    IQ_MUC,
    IQ_BCUB,
    IQ_CEAFE,
    IQ_CHAIN_METRICS
} IqChainMetric;

typedef struct {
    IqTally metrics[IQ_CHAIN_METRICS];
    IqTally mentions;
} IqChainScores;

/* Of one document. Both lists of IqMention must be settled. */
bool iq_score_chains(const GArray *gold, const GArray *predicted, IqChainScores *scores,
                     GError **error);
/* An IqChainScores for each gold IqParse. They pair by name, and a missing one counts as empty. */
GArray *iq_score_parses(const GPtrArray *gold, const GPtrArray *predicted, GError **error);
/* Adds up a GArray of IqChainScores. */
IqChainScores iq_chain_scores_sum(const GArray *documents);
/* The mean of the three F1 scores. */
double iq_conll_score(const IqChainScores *scores);

/* As JSON in fractions, or as Markdown in percent. */
char *iq_chain_scores_text(const IqChainScores *scores, bool as_json);
