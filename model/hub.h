/* Finds a model's files: in a folder, or on the Hugging Face Hub through the standard cache. */
#pragma once

#include "base/error.h"

typedef struct {
    char *folder;
    char *name; /* finds the same files again: an absolute path, or NAME@COMMIT */
} IqModelFiles;

/* `name` is a folder, or a Hub name with an optional @REVISION. Downloads what the cache lacks, the
 * weights only if they are wanted. */
IqModelFiles *iq_model_files_find(const char *name, bool with_weights, GError **error);
void iq_model_files_free(IqModelFiles *files);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(IqModelFiles, iq_model_files_free)
