/* inquit.json: what a model folder holds beside Hugging Face's files. */
#pragma once

#include "data/scheme.h"
#include "data/subword/tokenizer.h"
#include "infer/method.h"

enum {
    IQ_MODEL_FORMAT = 1
};

typedef struct {
    const IqMethod *method; /* NULL for a model that is only pretrained */
    IqScheme *scheme;
    IqSettings settings;
    cJSON *inventory; /* the method's, or NULL */
    char *encoder;    /* NAME@COMMIT if the folder holds only a head, else NULL */
} IqManifest;

/* A folder without the file gives default settings and no method. */
bool iq_manifest_load(IqManifest *manifest, const char *folder, GError **error);
/* Fills an empty manifest if the tokens show that the paper's authors' program saved the model. */
void iq_manifest_infer(IqManifest *manifest, const IqTokenizer *tokenizer);
bool iq_manifest_save(const IqManifest *manifest, const char *folder, GError **error);
void iq_manifest_clear(IqManifest *manifest);
