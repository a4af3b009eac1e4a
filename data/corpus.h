/* A corpus is a GPtrArray that owns its IqDocument. */
#pragma once

#include "data/scheme.h"

GPtrArray *iq_corpus_new(void);
/* Reads all of a path that iq_reader_new takes. Each document must be annotated and have a name of
 * its own. The corpus may be empty. */
GPtrArray *iq_corpus_load(const char *path, GError **error);
/* The same for a list that ends with NULL. */
GPtrArray *iq_corpus_load_all(const char *const *paths, GError **error);
/* Writes JSON Lines. `scheme` may be NULL. */
bool iq_corpus_save(const GPtrArray *corpus, const IqScheme *scheme, const char *path,
                    GError **error);

/* Adds everything that a model can learn from: text, words, sentences and groups. */
void iq_corpus_checksum(const GPtrArray *corpus, GChecksum *checksum);
