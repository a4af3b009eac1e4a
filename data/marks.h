/* Quotation marks differ by country and publisher, and must not change what a model finds. */
#pragma once

#include "data/document.h"

/* The spelling of each token, with every double quotation mark replaced by the first or the second
 * character of `pair`, as it opens or closes. So are a dash that opens speech, ‘…’ outside
 * double marks, and other pairs of single marks in a text that has no double ones outside them.
 * A NULL `pair` replaces nothing. */
GPtrArray *iq_words_with_marks(const IqDocument *document, const char *pair);

/* Whether there is white space between a token and the one before it. The first has some. */
bool iq_token_follows_space(const IqDocument *document, int token);
/* The line breaks there; a paragraph separator counts as two. */
int iq_token_follows_breaks(const IqDocument *document, int token);

static inline bool iq_token_starts_line(const IqDocument *document, int token)
{
    return token == 0 || iq_token_follows_breaks(document, token) > 0;
}

static inline bool iq_token_starts_paragraph(const IqDocument *document, int token)
{
    return token == 0 || iq_token_follows_breaks(document, token) > 1;
}
