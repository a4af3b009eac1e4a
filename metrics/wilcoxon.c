#include "metrics/wilcoxon.h"

#include "base/array.h"

#include <math.h>

enum {
    MOST_EXACT = 50,
    MOST_EXACT_WITH_TIES = 13
};

static int compare_sizes(const void *a, const void *b)
{
    return iq_compare(fabs(*(const double *)a), fabs(*(const double *)b));
}

/* The share of all sign patterns whose positive ranks sum to at most `most`. */
static double exact_tail(const GArray *ranks, int most)
{
    g_autofree double *patterns = g_new0(double, most + 1);
    patterns[0] = 1;
    for (int r = 0; r < iq_len(ranks); r++)
        for (int sum = most; sum >= iq_ints(ranks)[r]; sum--)
            patterns[sum] += patterns[sum - iq_ints(ranks)[r]];
    double total = 0;
    for (int sum = 0; sum <= most; sum++)
        total += patterns[sum];
    return ldexp(total, -iq_len(ranks));
}

double iq_wilcoxon(const double *differences, int count)
{
    g_autoptr(GArray) sorted = g_array_new(FALSE, FALSE, sizeof(double));
    for (int i = 0; i < count; i++)
        if (differences[i] != 0)
            g_array_append_vals(sorted, &differences[i], 1);
    g_array_sort(sorted, compare_sizes);
    const double *values = (const double *)(void *)sorted->data;
    int n = iq_len(sorted);
    /* Ranks are doubled, so that the mean rank of a tie is whole. */
    g_autoptr(GArray) ranks = iq_ints_new();
    double positive = 0, ties = 0;
    for (int first = 0, end = 0; first < n; first = end) {
        while (end < n && fabs(values[end]) == fabs(values[first]))
            end++;
        ties += pow(end - first, 3) - (end - first);
        for (int i = first; i < end; i++) {
            iq_ints_push(ranks, first + end + 1);
            positive += values[i] > 0 ? first + end + 1 : 0;
        }
    }
    double all = (double)n * (n + 1), smaller = MIN(positive, all - positive);
    if (n == 0 || count <= (ties == 0 && n == count ? MOST_EXACT : MOST_EXACT_WITH_TIES))
        return MIN(2 * exact_tail(ranks, (int)smaller), 1);
    double deviation = sqrt((all * (2.0 * n + 1) - ties / 2) / 24);
    return erfc((all / 4 - smaller / 2) / deviation / G_SQRT2);
}
