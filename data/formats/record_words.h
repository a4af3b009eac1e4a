/* The words that a caller brings with a record. */
#pragma once

#include "data/document.h"

/* The member that lists them, or NULL: "tokens" as strings or with "start" and "end", or
 * "sentences" as lists of strings. */
const cJSON *iq_record_find_words(const cJSON *record);
/* Gives tokens to a document, and a text too if it has none. */
bool iq_record_read_words(IqDocument *document, const cJSON *list, GError **error);
/* Whether the tokens say more than the document keeps, as spaCy's do. */
bool iq_record_words_have_more(const cJSON *list);
/* Makes a group of each run of ones. */
bool iq_record_read_labels(IqDocument *document, const cJSON *labels, GError **error);
