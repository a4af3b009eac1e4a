/* Scores of a tagger, which says of each token whether it is reported speech. */
#pragma once

#include "data/document.h"

typedef struct {
    float score;
    bool gold, predicted;
} IqTagged;

typedef struct {
    int count; /* 0 where the predictions are not a tagger's */
    double accuracy, precision, recall, f1;
    double pr_auc;          /* average precision, without interpolation */
    double all_reported_f1; /* what labelling every token as reported would score */
} IqTokenScores;

/* Appends an IqTagged for each token that has a score. The two have the same tokens. */
void iq_tagged_add(GArray *tagged, const IqDocument *gold, const IqDocument *predicted);
/* Reorders `tagged`. */
IqTokenScores iq_score_tokens(GArray *tagged);
