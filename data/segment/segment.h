/* Cuts raw text into words and sentences, as the German news corpus is cut. */
#pragma once

#include "data/document.h"

typedef struct {
    GHashTable *abbreviations; /* with their last full stop */
    GHashTable *openers;       /* words that, in this spelling, nearly always open a sentence */
} IqSegmenter;

/* With the lists in this folder. */
IqSegmenter *iq_segmenter_new(void);
/* Adds the abbreviations in a file; see abbreviations.txt for its form. */
bool iq_segmenter_load(IqSegmenter *segmenter, const char *path, GError **error);
void iq_segmenter_free(IqSegmenter *segmenter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(IqSegmenter, iq_segmenter_free)

/* Gives tokens to a document that has only its text. No token reaches across any of `cuts`, which
 * are sorted offsets, or NULL. */
void iq_segment_words(const IqSegmenter *segmenter, IqDocument *document, const GArray *cuts);
/* Gives sentences to a document that has tokens. */
void iq_segment_sentences(const IqSegmenter *segmenter, IqDocument *document);
