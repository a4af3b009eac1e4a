/* What a trained model predicts on held-out documents, beside the model that it started from. */
#pragma once

#include "train/dataset.h"
#include "train/run_folder.h"

/* Of one split of one corpus. */
typedef struct {
    const IqDataset *dataset;
    const char *split;
    GPtrArray *gold, *predicted;
    GPtrArray *untouched; /* what the inherited model predicts; NULL without one */
    double seconds, untouched_seconds;
} IqResult;

/* The first four members are given, and lent. */
typedef struct {
    const IqConfig *config;
    IqRunState *state;
    int device;
    AtGroup *group;
    GArray *list;     /* IqResult */
    GPtrArray *folds; /* their lists, which own the pooled predictions */
} IqResults;

void iq_results_clear(IqResults *results);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(IqResults, iq_results_clear)

/* Reads the run's model back, so that the scores are those that `inquit predict` gives, and
 * predicts dev and test. Unless it beats the untouched model on dev, that takes its place. */
bool iq_results_predict(IqResults *results, const GPtrArray *datasets, GError **error);
/* Adds the test predictions of a `fold` to the split "folds". */
void iq_results_pool(IqResults *results, const IqResults *fold);
/* Writes predictions and scores. Returns their table, which is empty without a split to score. */
char *iq_results_write(const IqResults *results, GError **error);
