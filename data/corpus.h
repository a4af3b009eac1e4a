/* A corpus is a GPtrArray that owns its IqDocument. */
#pragma once

#include "data/import/import.h"
#include "data/scheme.h"

/* The field that is the same in all annotators' versions of one text. */
#define IQ_VERSION_KEY "version_of"

GPtrArray *iq_corpus_new(void);
/* Reads JSON files, folders of them, and what annotation tools export, and checks the corpus. It
 * may be empty. `paths` ends with NULL. The label map and the annotators concern only the tools. */
GPtrArray *iq_corpus_read(const char *const *paths, IqImportOptions options, GError **error);
/* The same with a label map or NULL, and no other option. */
GPtrArray *iq_corpus_load_all(const char *const *paths, const cJSON *labels, GError **error);
GPtrArray *iq_corpus_load(const char *path, GError **error);
/* Reads whatever `predict` takes, without any groups. `language` may be NULL. */
GPtrArray *iq_corpus_read_texts(const char *path, const char *language, GError **error);
/* Each document must have a name of its own, and be annotated or at least have entities. */
bool iq_corpus_check(const GPtrArray *corpus, GError **error);
gint64 iq_corpus_tokens(const GPtrArray *corpus);
gint64 iq_corpus_groups(const GPtrArray *corpus);
/* Lends each document under its name. */
GHashTable *iq_corpus_by_name(const GPtrArray *corpus);
/* Writes JSON Lines. `scheme` may be NULL. */
bool iq_corpus_save(const GPtrArray *corpus, const IqScheme *scheme, const char *path,
                    GError **error);

/* Adds everything that a model can learn from: text, words, sentences and groups. */
void iq_corpus_checksum(const GPtrArray *corpus, GChecksum *checksum);
