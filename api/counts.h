/* What became of a stream of documents. */
#pragma once

#include "data/skipped.h"

typedef struct {
    long inputs, failed; /* `inputs` counts the failures too */
} IqCounts;

/* Says how many were read, written, failed and skipped, and which files were passed over. Fails if
 * any document did, or if there were none. */
bool iq_counts_report(IqCounts counts, const IqSkipped *skipped, GError **error);
