/* Tells a document's language. */
#pragma once

#include "data/document.h"

/* Unless it has one, gives a document the language that its own field names, or else the one that
 * its text shows. That of a short or mixed text, or of one in a language without rules, stays
 * unknown. */
void iq_document_find_language(IqDocument *document);
