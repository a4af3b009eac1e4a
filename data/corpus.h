/* A corpus is a GPtrArray that owns its IqDocument. */
#pragma once

#include "data/scheme.h"

GPtrArray *iq_corpus_new(void);
/* Reads a JSON file, a folder of them, or a brat folder, and checks it. It may be empty. */
GPtrArray *iq_corpus_load(const char *path, GError **error);
/* The same for a list that ends with NULL. `labels` is a label map for brat, or NULL. */
GPtrArray *iq_corpus_load_all(const char *const *paths, const cJSON *labels, GError **error);
/* Each document must be annotated and have a name of its own. */
bool iq_corpus_check(const GPtrArray *corpus, GError **error);
/* Lends each document under its name. */
GHashTable *iq_corpus_by_name(const GPtrArray *corpus);
/* Writes JSON Lines. `scheme` may be NULL. */
bool iq_corpus_save(const GPtrArray *corpus, const IqScheme *scheme, const char *path,
                    GError **error);

/* Adds everything that a model can learn from: text, words, sentences and groups. */
void iq_corpus_checksum(const GPtrArray *corpus, GChecksum *checksum);
