/* A set of tokens, held as a GArray of IqRange that are sorted and neither overlap nor touch. */
#pragma once

#include "base/array.h"

#include <stdbool.h>

/* Half-open. */
typedef struct {
    int begin, end;
} IqRange;

static inline IqRange iq_range_at(const GArray *ranges, int index)
{
    return g_array_index(ranges, IqRange, index);
}

static inline int iq_range_size(IqRange range)
{
    return MAX(range.end - range.begin, 0);
}

/* Empty, with `end` not past `begin`, if the two do not meet. */
static inline IqRange iq_range_intersect(IqRange a, IqRange b)
{
    return (IqRange){MAX(a.begin, b.begin), MIN(a.end, b.end)};
}

static inline bool iq_range_meets(IqRange a, IqRange b)
{
    return iq_range_size(iq_range_intersect(a, b)) > 0;
}

static inline IqRange iq_range_shift(IqRange range, int shift)
{
    return (IqRange){range.begin + shift, range.end + shift};
}

GArray *iq_ranges_new(void);
/* Adding an empty range does nothing. */
void iq_ranges_add(GArray *ranges, IqRange range);
/* Adds the tokens of `more` that lie in `window`. */
void iq_ranges_add_within(GArray *ranges, const GArray *more, IqRange window);

/* These take NULL as the empty set. */
int iq_ranges_size(const GArray *ranges);
int iq_ranges_overlap(const GArray *a, const GArray *b);
bool iq_ranges_equal(const GArray *a, const GArray *b);
/* Intersection over union; 0 for two empty sets. */
double iq_ranges_similarity(const GArray *a, const GArray *b);

/* From the first token to the last. The set must not be empty. */
IqRange iq_ranges_extent(const GArray *ranges);
