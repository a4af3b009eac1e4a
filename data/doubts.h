/* Warns of documents that can be read, but are hardly what the user meant. */
#pragma once

#include "data/document.h"

/* How often each was raised, so that an archive does not flood the terminal. All zero at first. */
typedef struct {
    int empty, replaced, left_out;
} IqDoubts;

void iq_doubts_raise(IqDoubts *doubts, const IqDocument *document);
