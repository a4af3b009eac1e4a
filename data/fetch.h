/* Downloads a published corpus at a pinned commit. */
#pragma once

#include "base/error.h"

typedef struct {
    const char *name;
    const char *repository, *commit; /* on GitHub */
    const char *files; /* a regular expression for paths in the repository; group 1 is kept */
    const char *credit;
} IqCorpusSource;

/* Ends with a NULL name. */
extern const IqCorpusSource iq_corpus_sources[];

const IqCorpusSource *iq_corpus_source_find(const char *name, GError **error);

/* Unpacks the corpus into `folder`, which must not exist and appears only when it is complete.
 * `mirror` replaces https://codeload.github.com, or is NULL. Returns the number of files, or -1. */
int iq_corpus_fetch(const IqCorpusSource *source, const char *mirror, const char *folder,
                    GError **error);
