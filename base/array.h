/* Typed access to GLib's arrays. */
#pragma once

#include <glib.h>
#include <stdlib.h>

/* The length of a GArray or GPtrArray, as the `int` that all our indices are. */
#define iq_len(array) ((int)(array)->len)

static inline GArray *iq_ints_new(void)
{
    return g_array_new(FALSE, TRUE, sizeof(int));
}

static inline int *iq_ints(const GArray *array)
{
    return (int *)(void *)array->data;
}

static inline void iq_ints_push(GArray *array, int value)
{
    g_array_append_val(array, value);
}

static inline void iq_ints_append(GArray *array, const GArray *more)
{
    g_array_append_vals(array, more->data, more->len);
}

/* Filled with zeros. */
static inline GArray *iq_floats_new(int count)
{
    return g_array_set_size(g_array_new(FALSE, TRUE, sizeof(float)), count);
}

static inline float *iq_floats(const GArray *array)
{
    return (float *)(void *)array->data;
}

/* The index of the first of the greatest. */
static inline int iq_argmax(const float *values, int count)
{
    int best = 0;
    for (int i = 1; i < count; i++)
        if (values[i] > values[best])
            best = i;
    return best;
}

/* For qsort and its kin: negative, zero or positive, without overflow. */
#define iq_compare(a, b) (((a) > (b)) - ((a) < (b)))

static inline int iq_compare_ints(const void *a, const void *b)
{
    return iq_compare(*(const int *)a, *(const int *)b);
}

static inline int iq_compare_strings(const void *a, const void *b)
{
    return g_strcmp0(*(const char *const *)a, *(const char *const *)b);
}

/* Sorts, and keeps one of each value. */
static inline void iq_ints_sort_unique(GArray *array)
{
    g_array_sort(array, iq_compare_ints);
    int kept = 0, *values = iq_ints(array);
    for (int i = 0; i < iq_len(array); i++)
        if (kept == 0 || values[kept - 1] != values[i])
            values[kept++] = values[i];
    g_array_set_size(array, kept);
}

/* The index of a value in a sorted array, or -1. */
static inline int iq_ints_search(const GArray *array, int value)
{
    const int *found = bsearch(&value, array->data, array->len, sizeof value, iq_compare_ints);
    return found ? (int)(found - iq_ints(array)) : -1;
}

/* A GPtrArray that owns arrays of int. */
static inline GPtrArray *iq_int_lists_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
}

static inline void iq_shuffle(GPtrArray *items, GRand *random)
{
    for (int i = iq_len(items) - 1; i > 0; i--) {
        int j = g_rand_int_range(random, 0, i + 1);
        void *item = items->pdata[i];
        items->pdata[i] = items->pdata[j];
        items->pdata[j] = item;
    }
}

static inline int iq_round_up(int value, int multiple)
{
    return (value + multiple - 1) / multiple * multiple;
}
