/* Variants of annotated documents, with what a corpus of one source seldom shows. */
#pragma once

#include "data/document.h"

typedef enum {
    IQ_NESTED,   /* another sentence's quotation inside a direct one, in single marks */
    IQ_ADJACENT, /* one that opens right behind a closing mark */
    IQ_SYMBOLS,  /* emoji, bullets and addresses between sentences */
    IQ_STRIPPED, /* no quotation marks, as some archives store their texts */
    IQ_AUGMENTATIONS
} IqAugmentation;

/* NULL if the document offers no place for it. What is put in comes from `corpus`. */
IqDocument *iq_augment(const IqDocument *document, IqAugmentation kind, const GPtrArray *corpus,
                       GRand *random);
/* A new corpus, with a variant of about this `share` of the documents. */
GPtrArray *iq_corpus_variants(const GPtrArray *corpus, double share, guint32 seed);
