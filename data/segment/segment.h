/* Cuts raw text into words and sentences, by the rules for the document's language. */
#pragma once

#include "data/segment/detect.h"

typedef struct {
    GHashTable *abbreviations; /* the user's, for any language; with their last full stop */
} IqSegmenter;

IqSegmenter *iq_segmenter_new(void);
/* Adds the abbreviations in a file. White space, commas or semicolons separate them, and # opens a
 * comment. */
bool iq_segmenter_load(IqSegmenter *segmenter, const char *path, GError **error);
void iq_segmenter_free(IqSegmenter *segmenter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(IqSegmenter, iq_segmenter_free)

/* Gives tokens to a document that has only its text. No token reaches across any of `cuts`, which
 * are sorted offsets, or NULL. */
void iq_segment_words(const IqSegmenter *segmenter, IqDocument *document, const GArray *cuts);
/* Gives sentences to a document that has tokens. */
void iq_segment_sentences(IqDocument *document);
