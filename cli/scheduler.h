/* Runs the cells of a sweep, each as an `inquit train` of its own, so that no failure spreads. */
#pragma once

#include "train/grid.h"

/* Runs `jobs` cells at once on each of `gpus` devices, or on the CPU if that is 0. Fails if any
 * cell does, once all have had their turn. */
bool run_cells(const GArray *cells, const char *folder, int gpus, int jobs, GError **error);
