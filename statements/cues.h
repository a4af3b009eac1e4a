/* Reads the statement that one cue reports. */
#pragma once

#include "statements/lexicon.h"

/* The labels of the German news corpus, so that its scorer applies. */
#define IQ_DIRECT "Direct"
#define IQ_INDIRECT "Indirect"
#define IQ_CONTINUED "IndirectFreeIndirect"
#define IQ_REPORTED "Reported"
#define IQ_SPEECH "Speech"

/* NULL if the word is no cue. The quote is empty where the cue has no content of its own, as before
 * a colon that ends the sentence. `last_speaker` may be NULL. */
IqGroup *iq_cue_read(const IqParse *parse, const IqLexicon *lexicon, int word,
                     const GArray *last_speaker);
