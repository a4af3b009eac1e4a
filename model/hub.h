/* Finds a model's files: in a folder, among the bundled models, or on the Hugging Face Hub through
 * the standard cache. */
#pragma once

#include "base/error.h"

typedef struct {
    char *folder;
    char *pinned;      /* NAME@COMMIT for a model from the Hub, else NULL */
    bool is_published; /* bundled or from the Hub, so not one of a user's many */
} IqModelFiles;

/* `name` is a model's folder, a run folder, a bundled model, or a Hub name with an optional
 * @REVISION. Downloads what the cache lacks, the weights only if they are wanted. */
IqModelFiles *iq_model_files_find(const char *name, bool with_weights, GError **error);
void iq_model_files_free(IqModelFiles *files);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(IqModelFiles, iq_model_files_free)
