#pragma once

#include "tests/support/models.h"
#include "tests/support/program.h"

/* 24 examples in batches of 11, 11 and 2: the last leaves a third rank without any. */
#define TRAIN                                                                                      \
    "inquit train config.json --device cpu --set train.batch_size=11 --set "                       \
    "decode.length_limit=0.3 "

/* The loss of each step and evaluation in a run folder's log, as an array of float. */
GArray *losses_of(const char *run);
void check_same_losses(const char *run, const char *other, int records);
