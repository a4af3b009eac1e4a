/* Documents as parallel lists, as in the Latin corpus: "tokens" holds strings, and "labels" a 1 for
 * each token of reported speech. */
#pragma once

#include "data/document.h"

bool iq_is_token_list(const cJSON *json);
/* The tokens, joined by spaces, are one sentence, and each run of ones is a group. Other keys are
 * kept. */
IqDocument *iq_document_from_token_list(const cJSON *json, const char *origin, GError **error);
