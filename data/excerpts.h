/* Cuts a long document into shorter ones. */
#pragma once

#include "data/document.h"

/* Appends excerpts named NAME#1, NAME#2, … to `corpus`. Each ends at the first sentence end that no
 * group crosses once it has `tokens` tokens. */
void iq_document_cut(const IqDocument *document, int tokens, GPtrArray *corpus);
