/* The operators that both back ends have, on shapes and values drawn from a seed. Without GLib, so
 * that it also builds for other processors. */
#pragma once

#include "tch/tch.h"

enum {
    CASE_SEEDS = 12
};

typedef struct Draw Draw;

typedef struct {
    const char *name;
    Tensor (*run)(Draw *draw);
    double tolerance; /* of the engine's error, against the size of the result */
} Case;

/* Ends with a case that has no name. */
extern const Case cases[];

/* The result's values, which the caller frees; NULL after a failure. */
float *case_run(const Case *which, uint32_t seed, int device, size_t *count);
