/* The target, time and style of any model's groups. */
#pragma once

#include "statements/lexicon.h"
#include "statements/time/time.h"

/* `groups` count in the parse's words, and are in reading order. `today` may be invalid. */
void iq_statements_describe(GPtrArray *groups, const IqParse *parse, const IqLexicon *lexicon,
                            const IqTimeWords *words, const GDate *today);
