/* From groups to the sequence that the decoder learns, and back. */
#pragma once

#include "linearize/window.h"

/* Appends the annotated sequence to `tokens`, and what is predicted for each token to `labels`.
 * The two differ only in copy mode. Spans are cut to the window. Those past IQ_MAX_GROUPS or
 * IQ_MAX_DEPTH, or with a label that the scheme lacks, are left out with a warning. */
void iq_target_write(const IqLinearizer *linearizer, const IqDocument *document,
                     const IqWindow *window, GArray *tokens, GArray *labels);

/* The groups in `labels`, in the document's token indices. Skips whatever is malformed. */
GPtrArray *iq_target_read(const IqLinearizer *linearizer, const IqWindow *window,
                          const GArray *labels);

/* A document's groups after they were written in windows of `size` pieces, read back and merged. */
GPtrArray *iq_target_roundtrip(const IqLinearizer *linearizer, const IqDocument *document,
                               int size);
