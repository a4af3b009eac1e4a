/* What a report reads of a finished run's folder, and how its scores are written. */
#pragma once

#include "base/json.h"
#include "metrics/score.h"

enum {
    IQ_RUN_FORMAT = 1
};

enum {
    IQ_REPORTED_DEV,
    IQ_REPORTED_TEST,
    IQ_REPORTED_SPLITS
};

extern const char *const iq_reported_splits[IQ_REPORTED_SPLITS];

typedef struct {
    double x, y;
} IqPoint;

typedef struct {
    char *path;
    cJSON *settings; /* flat, with dotted keys */
    cJSON *scores;
    GArray *joint[IQ_REPORTED_SPLITS]; /* IqTally for each document; NULL without that split */
    GArray *losses, *dev_scores;       /* IqPoint, by epoch */
} IqRunRecord;

/* Each path is a run's folder or a sweep's; the list ends with NULL. Fails unless all runs were
 * scored on the same documents. */
GPtrArray *iq_run_records_load(const char *const *paths, GError **error);

/* Of the documents that a split was scored on; "" if the run has no such split. */
const char *iq_run_checksum(const IqRunRecord *run, int split);

/* The content of scores.json, still without splits. */
cJSON *iq_run_scores_new(const char *device, int ranks);
/* Scores one split, which took `seconds` to predict, and adds it. */
IqScores *iq_run_scores_add(cJSON *json, const char *split, const GPtrArray *gold,
                            const GPtrArray *predicted, double seconds, GError **error);

/* Whether a key only says where results and held-out data lie, or trades time for memory. */
bool iq_is_incidental_key(const char *key);
