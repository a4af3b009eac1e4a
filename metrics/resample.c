#include "metrics/resample.h"

#include <math.h>

static IqTally tally_at(const GArray *tallies, int document)
{
    return g_array_index(tallies, IqTally, document);
}

static int compare_doubles(const void *a, const void *b)
{
    return iq_compare(*(const double *)a, *(const double *)b);
}

/* `weights` is NULL for each document once. */
static double weighted_f1(const GArray *tallies, const int *weights)
{
    IqTally sum = {0};
    for (int d = 0; d < iq_len(tallies); d++)
        iq_tally_add(&sum, tally_at(tallies, d), weights ? weights[d] : 1);
    return iq_f1(sum);
}

/* Of the sum of each run's F1 times its factor. */
static IqInterval bootstrap(const GArray *const *runs, const double *factors, int count)
{
    int documents = iq_len(runs[0]);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autofree double *values = g_new0(double, IQ_RESAMPLES);
    for (int i = 0; i < IQ_RESAMPLES; i++) {
        g_autofree int *draws = g_new0(int, documents + 1);
        for (int d = 0; d < documents; d++)
            draws[g_rand_int_range(random, 0, documents)]++;
        for (int r = 0; r < count; r++)
            values[i] += factors[r] * weighted_f1(runs[r], draws);
    }
    qsort(values, IQ_RESAMPLES, sizeof *values, compare_doubles);
    int tail = IQ_RESAMPLES / 40;
    return (IqInterval){values[tail], values[IQ_RESAMPLES - 1 - tail]};
}

IqInterval iq_mean_interval(const GArray *const *runs, int count)
{
    g_autofree double *factors = g_new(double, count);
    for (int r = 0; r < count; r++)
        factors[r] = 1.0 / count;
    return bootstrap(runs, factors, count);
}

static IqInterval wilson(double hits, double cases)
{
    const double z = 1.959963984540054;
    if (cases == 0)
        return (IqInterval){0, 1};
    double centre = hits + z * z / 2, radius = z * sqrt(hits * (cases - hits) / cases + z * z / 4);
    return (IqInterval){hits > 0 ? (centre - radius) / (cases + z * z) : 0,
                        hits < cases ? (centre + radius) / (cases + z * z) : 1};
}

IqEstimate iq_estimate(const GArray *tallies)
{
    enum {
        FEWEST_DOCUMENTS = 10
    };
    IqInterval drawn =
        iq_len(tallies) >= FEWEST_DOCUMENTS ? iq_mean_interval(&tallies, 1) : (IqInterval){0};
    if (drawn.low < drawn.high)
        return (IqEstimate){drawn, false};
    IqTally sum = iq_tallies_sum(tallies);
    IqInterval precision = wilson(sum.correct, sum.predicted), recall = wilson(sum.found, sum.gold);
    return (IqEstimate){{iq_f1((IqTally){precision.low, 1, recall.low, 1}),
                         iq_f1((IqTally){precision.high, 1, recall.high, 1})},
                        true};
}

/* Tries every set of swaps if there are few enough. The first set is always the empty one. */
static double permutation_test(const GArray *first, const GArray *second, double observed)
{
    const double rounding = 1e-12;
    int documents = iq_len(first), extreme = 0;
    bool is_exact = exp2(documents) <= IQ_RESAMPLES;
    int trials = is_exact ? 1 << documents : IQ_RESAMPLES;
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int trial = 0; trial < trials; trial++) {
        IqTally sums[2] = {{0}};
        for (int d = 0; d < documents; d++) {
            bool swapped = is_exact ? trial >> d & 1 : trial > 0 && g_rand_boolean(random);
            iq_tally_add(&sums[swapped], tally_at(first, d), 1);
            iq_tally_add(&sums[!swapped], tally_at(second, d), 1);
        }
        extreme += fabs(iq_f1(sums[0]) - iq_f1(sums[1])) >= fabs(observed) - rounding;
    }
    return (double)extreme / trials;
}

IqDifference iq_difference(const GArray *first, const GArray *second)
{
    IqDifference result = {weighted_f1(first, NULL), weighted_f1(second, NULL),
                           bootstrap((const GArray *[]){first, second}, (double[]){1, -1}, 2)};
    result.p = permutation_test(first, second, result.first - result.second);
    return result;
}

cJSON *iq_tallies_to_json(const GArray *tallies)
{
    cJSON *list = cJSON_CreateArray();
    for (int d = 0; d < iq_len(tallies); d++) {
        IqTally tally = tally_at(tallies, d);
        cJSON_AddItemToArray(
            list, cJSON_CreateDoubleArray(
                      (double[]){tally.correct, tally.predicted, tally.found, tally.gold}, 4));
    }
    return list;
}

GArray *iq_tallies_from_json(const cJSON *json)
{
    g_autoptr(GArray) tallies = g_array_new(FALSE, FALSE, sizeof(IqTally));
    const cJSON *row;
    cJSON_ArrayForEach (row, json) {
        double values[4];
        for (int i = 0; i < 4; i++)
            if (!isfinite(values[i] = cJSON_GetNumberValue(cJSON_GetArrayItem(row, i))))
                return NULL;
        IqTally tally = {values[0], values[1], values[2], values[3]};
        g_array_append_val(tallies, tally);
    }
    return tallies->len > 0 ? g_steal_pointer(&tallies) : NULL;
}
