/* Documents as the JSON of the German news corpus; docs/data.md lists the keys. */
#pragma once

#include "data/scheme.h"

#include <stdio.h>

/* `origin` is the file and line, and starts every message. */
IqDocument *iq_document_from_json(const cJSON *json, const char *origin, GError **error);

/* Like the corpus, lists each of the scheme's roles in every group, empty where the group lacks it.
 * `scheme` may be NULL. */
cJSON *iq_document_to_json(const IqDocument *document, const IqScheme *scheme);
/* Writes one line of JSON Lines. The caller checks the stream. */
void iq_document_write_line(const IqDocument *document, const IqScheme *scheme, FILE *stream);
