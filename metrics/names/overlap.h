/* Which of other sets of tokens each set overlaps best. */
#pragma once

#include "data/ranges.h"

/* For each of `sets`, the index of the most similar of `others`, the first among equals, or -1 if
 * it overlaps none. Both hold sets of IqRange that are not empty. Only sets whose extents meet are
 * compared. */
int *iq_best_overlaps(const GPtrArray *sets, const GPtrArray *others);
