/* Finds a model's files: in a folder, among the bundled models, or on the Hugging Face Hub through
 * the standard cache. */
#pragma once

#include "base/error.h"

typedef struct {
    char *folder;
    char *pinned; /* NAME@COMMIT for a model from the Hub, else NULL */
} IqModelFiles;

/* `name` is a model's folder, a run folder, a bundled model, or a Hub name with an optional
 * @REVISION. Downloads what the cache lacks, the weights only if they are wanted. */
IqModelFiles *iq_model_files_find(const char *name, bool with_weights, GError **error);
void iq_model_files_free(IqModelFiles *files);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(IqModelFiles, iq_model_files_free)

/* The folder of the bundled model `name`, if it holds `file`; else NULL. */
char *iq_bundled_folder(const char *name, const char *file);
