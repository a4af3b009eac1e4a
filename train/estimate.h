/* A rough figure for the memory that a run needs, from its model's config.json alone. */
#pragma once

#include "train/config.h"

/* GiB on each of `ranks` devices. */
bool iq_estimate_memory(const IqConfig *config, int ranks, bool on_cuda, double *gib,
                        GError **error);
