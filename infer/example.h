/* What a method makes of a stretch of a document. Only the method knows what the fields mean; the
 * loop batches examples and the cache stores them. */
#pragma once

#include "data/document.h"

enum {
    IQ_EXAMPLE_FIELDS = 4
};

typedef struct IqSupervision IqSupervision;

typedef struct IqExample {
    int document; /* an index into its corpus */
    IqRange tokens;
    int length;                        /* in pieces, for batching */
    int weight;                        /* its share in the denominator of a batch's loss */
    GArray *fields[IQ_EXAMPLE_FIELDS]; /* of int */
    GArray
        *states; /* float16 as guint16: the output of frozen layers, where it was computed ahead */
    /* These two are lent by a run, and are not cached. Without them, its gold groups are all. */
    const IqSupervision *supervision;
    const struct IqExample *lesson; /* a teacher's, for the whole document */
} IqExample;

/* An array that owns its examples. */
GPtrArray *iq_examples_new(void);
/* Appends an example with empty fields. */
IqExample *iq_examples_add(GPtrArray *examples, int document, IqRange tokens);

/* One field of each example. The arrays are lent. */
GPtrArray *iq_examples_field(const GPtrArray *examples, int field);

/* Sorts by falling length, and cuts into GPtrArray of at most `pieces`, padding included. An
 * example that is longer than that stands alone. The examples are lent. */
GPtrArray *iq_examples_batch(const GPtrArray *examples, int pieces);
/* For g_ptr_array_sort. */
int iq_examples_longest_first(const void *a, const void *b);

/* Gives each document of `corpus` the groups of its examples, merged. `found` maps each example to
 * a GPtrArray of groups, which are taken out of it. */
void iq_examples_merge(const GPtrArray *examples, GHashTable *found, GPtrArray *corpus);
