/* The order in which an epoch visits the examples. */
#pragma once

#include <glib.h>

/* GPtrArray of `size` lent examples of similar length, the last perhaps fewer, in random order.
 * The result depends on the arguments alone, so a resumed run can draw it again. */
GPtrArray *iq_epoch_batches(const GPtrArray *examples, int size, int seed, int epoch);
