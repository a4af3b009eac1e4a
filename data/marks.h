/* Quotation marks differ by country and publisher, and must not change what a model finds. */
#pragma once

#include "data/document.h"

/* The text of each token, with every double quotation mark replaced by the first or the second
 * character of `pair`, as it opens or closes. A NULL `pair` replaces nothing. */
GPtrArray *iq_words_with_marks(const IqDocument *document, const char *pair);
