/* Documents as users' own records: a text, a list of words, or both, beside fields that are carried
 * through. The Latin corpus is such a list, with a 1 in "labels" for each reported word. */
#pragma once

#include "data/segment/segment.h"

typedef struct {
    const IqSegmenter *segmenter;
    /* In any letter case, with dots between nested names. NULL is "originalText", else "text". */
    const char *text_field;
    bool without_groups;
    const char *language; /* interned; NULL leaves it to the record and its text */
} IqRecordOptions;

/* A member in any letter case, with dots between nested names; or NULL. */
const cJSON *iq_record_field(const cJSON *json, const char *path);

/* Takes the corpus's JSON too, and segments whatever comes without tokens or sentences. */
IqDocument *iq_document_from_record(const cJSON *json, const char *origin, IqRecordOptions options,
                                    GError **error);
/* `origin` is its name too. */
IqDocument *iq_document_from_text(const char *text, const char *origin,
                                  const IqSegmenter *segmenter, GError **error);
