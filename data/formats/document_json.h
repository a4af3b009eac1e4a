/* Documents as the JSON of the German news corpus; docs/data.md lists the keys. */
#pragma once

#include "data/scheme.h"

#include <stdio.h>

/* Fills a new document from an object whose text is `text`, or NULL if it has none. */
bool iq_document_read_json(IqDocument *document, const cJSON *json, const char *text,
                           GError **error);
/* Whether the format itself uses a key at the top of a document. */
bool iq_is_document_key(const char *key);

/* Like the corpus, lists each of the scheme's roles in every group, empty where the group lacks it.
 * `scheme` may be NULL. */
cJSON *iq_document_to_json(const IqDocument *document, const IqScheme *scheme);
/* Writes one line of JSON Lines. The caller checks the stream. */
void iq_document_write_line(const IqDocument *document, const IqScheme *scheme, FILE *stream);
