/* The statement extractor of Bögel and Gertz (2015): a forest for direct speech, and rules over
 * dependencies for the rest. */
#pragma once

#include "data/scheme.h"
#include "statements/forest.h"
#include "statements/lexicon.h"

IqScheme *iq_statements_scheme(void);
/* The groups, in reading order and still without details. */
GPtrArray *iq_statements_find(const IqParse *parse, const IqLexicon *lexicon,
                              const IqForest *forest);
