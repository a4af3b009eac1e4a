/* Brings the trees of different parsers into the one shape that parse.h describes. */
#pragma once

#include "data/parse/parse.h"

/* The label schemes of labels.json. */
cJSON *iq_label_schemes_load(void);

/* Takes the scheme that knows most of the words' labels, and fails if it knows too few. */
bool iq_tree_read_labels(IqParse *parse, const cJSON *schemes, GError **error);
/* For a sentence of phrase-structure brackets, such as "(S(NP-SB*" and "*))", one for each word:
 * sets heads and relations. */
bool iq_tree_read_brackets(IqParse *parse, IqRange sentence, const char *const *brackets,
                           GError **error);
/* Sets each word's children, once the heads are final. */
void iq_tree_link(IqParse *parse);
