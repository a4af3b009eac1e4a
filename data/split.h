/* Deals a corpus into train, dev and test, without tearing a section or a text's versions apart. */
#pragma once

#include "data/corpus.h"

typedef enum {
    IQ_TRAIN,
    IQ_DEV,
    IQ_TEST,
    IQ_SPLITS
} IqSplit;
extern const char *const iq_split_names[IQ_SPLITS];

typedef struct {
    double shares[IQ_SPLITS]; /* of the sections; any scale */
    const char *section_key;  /* documents that agree in it are a section; NULL for one each */
    guint32 seed;
} IqSplitOptions;

/* Appends lent documents to each of `splits`, in the corpus's order. A split with a share gets at
 * least one section. The choice does not depend on the corpus's order. */
bool iq_corpus_split(const GPtrArray *corpus, IqSplitOptions options,
                     GPtrArray *const splits[IQ_SPLITS], GError **error);
/* Deals the documents into `count` folds, likewise. Returns the fold of each, as an array of int.
 */
GArray *iq_corpus_folds(const GPtrArray *corpus, int count, guint32 seed, GError **error);
