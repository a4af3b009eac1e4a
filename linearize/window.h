/* Cuts a document into what the encoder reads. */
#pragma once

#include "linearize/linearizer.h"

enum {
    IQ_MIN_WINDOW = 32
};

typedef struct {
    IqRange tokens; /* of the document */
    GArray *pieces; /* the encoder's input, which ends with the end token */
    GArray *words;  /* for each piece, its token in the document; -1 for markers and the end */
} IqWindow;

/* Windows of at most `size` pieces that end at sentence ends where they can, and overlap by about
 * half. A document that fits is one window; one without tokens has none. */
GPtrArray *iq_windows_cut(const IqLinearizer *linearizer, const IqDocument *document, int size);
