/* Which quotations stand inside others. */
#pragma once

#include "data/group.h"

/* For each group, the index of the smallest other whose quote holds most of its quote, or -1. Of
 * two quotes of one size, the earlier holds the later. */
int *iq_groups_holders(const GPtrArray *groups);
