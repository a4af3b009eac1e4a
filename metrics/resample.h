/* How much an F1 score owes to the choice of documents. Each GArray holds an IqTally for each of
 * the same documents. The draws are seeded, so a result can be repeated. */
#pragma once

#include "metrics/score.h"

enum {
    IQ_RESAMPLES = 10000
};

typedef struct {
    double low, high;
} IqInterval;

/* The 95% percentile bootstrap interval of the mean F1 of some runs. */
IqInterval iq_mean_interval(const GArray *const *runs, int count);

typedef struct {
    IqInterval interval;
    bool is_wilson;
} IqEstimate;

/* The 95% interval of one run's F1, where its tallies count whole cases. It is the bootstrap's,
 * unless that has too few documents to draw from or no width. Then it is the F1 of the bounds of
 * Wilson's intervals for precision and recall, which takes the cases to be independent. */
IqEstimate iq_estimate(const GArray *tallies);

typedef struct {
    double first, second; /* F1 */
    IqInterval interval;  /* of the first minus the second */
    double p; /* two-sided, from swapping the two systems' results on single documents */
} IqDifference;

IqDifference iq_difference(const GArray *first, const GArray *second);

cJSON *iq_tallies_to_json(const GArray *tallies);
/* NULL if that is not what it is. */
GArray *iq_tallies_from_json(const cJSON *json);
