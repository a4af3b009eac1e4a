/* The key `corpora` of a configuration. */
#pragma once

#include "data/split.h"

#define IQ_CORPORA_PREFIX "corpora."

typedef enum {
    IQ_TEACHES_ALL,
    IQ_TEACHES_NAMES,
    IQ_TEACHES_QUOTATIONS
} IqTeaches;

extern const char *const iq_teaches_names[];

/* All strings are interned. */
typedef struct {
    const char *name; /* NULL for the corpus of the keys `data` */
    const char *splits[IQ_SPLITS];
    const char *labels, *language, *outputs, *teacher;
    double weight, augment;
    int excerpts;
    IqTeaches teaches;
} IqCorpusConfig;

/* From the key's JSON text, or NULL, to an array of IqCorpusConfig; and back, with every value. */
GArray *iq_corpora_parse(const char *text, GError **error);
const char *iq_corpora_print(const GArray *corpora);
/* Applies "corpora.NAME.KEY=VALUE" to that text. A new name adds a corpus. */
bool iq_corpora_assign(const char **text, const char *assignment, GError **error);
/* A corpus's keys, as Markdown. */
char *iq_corpus_keys_describe(void);

/* Fails unless it is NULL, or looks like a code. */
bool iq_language_check(const char *language, GError **error);
