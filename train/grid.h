/* The cells of a sweep; docs/sweeps.md describes its file. */
#pragma once

#include "train/config.h"

enum {
    IQ_MAX_CELLS = 10000
};

typedef struct {
    const char *name; /* interned; its run folder, inside the sweep's */
    IqConfig config;
    int gpus;
} IqGridCell;

/* An array of IqGridCell, all checked. `assignments` win over the file's base, and lose to its
 * grid. Sets `folder` to the sweep's own. */
GArray *iq_grid_load(const char *path, const char *const *assignments, const char **folder,
                     GError **error);
