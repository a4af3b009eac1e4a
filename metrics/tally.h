/* Counts from which precision, recall and F1 follow. */
#pragma once

#include "base/array.h"

/* Precision is `correct` over `predicted`, and recall is `found` over `gold`. */
typedef struct {
    double correct, predicted, found, gold;
} IqTally;

/* An empty average is 0. */
double iq_precision(IqTally tally);
double iq_recall(IqTally tally);
double iq_f1(IqTally tally);

static inline void iq_tally_add(IqTally *sum, IqTally more, double times)
{
    sum->correct += times * more.correct;
    sum->predicted += times * more.predicted;
    sum->found += times * more.found;
    sum->gold += times * more.gold;
}

/* Of a GArray of IqTally. */
IqTally iq_tallies_sum(const GArray *tallies);

/* A tree in the order of its labels, which it borrows. */
GTree *iq_labels_new(GDestroyNotify free_value);
/* In such a tree of IqTally, a label's own, which starts at 0. */
IqTally *iq_tally_of(GTree *tallies, const char *label);
