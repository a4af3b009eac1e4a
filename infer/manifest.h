/* inquit.json: what a model folder holds beside Hugging Face's files. */
#pragma once

#include "data/scheme.h"
#include "data/subword/tokenizer.h"
#include "infer/method.h"
#include "infer/settings.h"

enum {
    IQ_MODEL_FORMAT = 1
};

typedef struct {
    const IqMethod *method;
    IqScheme *scheme;
    IqSettings settings;
} IqManifest;

/* Reads a folder's manifest, or infers one if the paper's authors' program saved the model. For a
 * model that is only pretrained, succeeds and leaves `manifest` empty. */
bool iq_manifest_load(IqManifest *manifest, const char *folder, const IqTokenizer *tokenizer,
                      GError **error);
bool iq_manifest_save(const IqManifest *manifest, const char *folder, GError **error);
void iq_manifest_clear(IqManifest *manifest);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(IqManifest, iq_manifest_clear)
