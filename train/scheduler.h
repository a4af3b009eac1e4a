/* Runs the cells of a sweep, each as an `inquit train` of its own, so that no failure spreads. */
#pragma once

#include "train/grid.h"

#include <signal.h>

/* Runs `jobs_at_once` cells on each of `gpus` devices, or on the CPU if that is 0. Fails if any
 * cell does, once all have had their turn. A signal handler may set `stop_requested`. */
bool iq_run_cells(const GArray *cells, const char *folder, int gpus, int jobs_at_once,
                  const volatile sig_atomic_t *stop_requested, GError **error);
