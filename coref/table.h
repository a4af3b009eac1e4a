/* Table 3 of Rösiger and Riester (2015): what each prosodic feature adds to the resolver. */
#pragma once

#include "base/error.h"

/* Markdown. Both corpora hold IqParse; without `test`, `train` is cross-validated in `folds`. */
char *iq_prosody_table(const GPtrArray *train, const GPtrArray *test, int folds, GError **error);
