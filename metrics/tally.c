#include "metrics/tally.h"

#include <string.h>

static double ratio(double part, double whole)
{
    return whole > 0 ? part / whole : 0;
}

double iq_precision(IqTally tally)
{
    return ratio(tally.correct, tally.predicted);
}

double iq_recall(IqTally tally)
{
    return ratio(tally.found, tally.gold);
}

double iq_f1(IqTally tally)
{
    double precision = iq_precision(tally), recall = iq_recall(tally);
    return ratio(2 * precision * recall, precision + recall);
}

IqTally iq_tallies_sum(const GArray *tallies)
{
    IqTally sum = {0};
    for (int i = 0; i < iq_len(tallies); i++)
        iq_tally_add(&sum, g_array_index(tallies, IqTally, i), 1);
    return sum;
}

static int compare_labels(const void *a, const void *b, G_GNUC_UNUSED void *context)
{
    return strcmp(a, b);
}

GTree *iq_labels_new(GDestroyNotify free_value)
{
    return g_tree_new_full(compare_labels, NULL, NULL, free_value);
}

IqTally *iq_tally_of(GTree *tallies, const char *label)
{
    if (!g_tree_lookup(tallies, label))
        g_tree_insert(tallies, (void *)label, g_new0(IqTally, 1));
    return g_tree_lookup(tallies, label);
}
