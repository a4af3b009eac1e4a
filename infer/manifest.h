/* inquit.json: what a model folder holds beside Hugging Face's files. */
#pragma once

#include "data/scheme.h"
#include "data/subword/tokenizer.h"
#include "infer/method.h"

enum {
    IQ_MODEL_FORMAT = 2, /* 1 had no outputs, languages or names */
    IQ_MAX_OUTPUTS = 32
};

/* The name of a model's outputs, unless its corpora give others. */
#define IQ_MAIN_OUTPUTS "main"

struct IqManifest {
    const IqMethod *method; /* NULL for a model that is only pretrained */
    IqScheme *scheme;
    IqSettings settings;
    cJSON *inventory; /* the method's, or NULL */
    char *encoder;    /* NAME@COMMIT if the folder holds only a head, else NULL */
    /* Interned names. Either list may be NULL: for the main outputs alone, and for unknown. */
    GPtrArray *outputs, *languages;
    bool has_names;
};

struct IqAncestry {
    const IqManifest *manifest;
    IqCounterparts kin;                 /* the ancestor's label that each new one starts from */
    bool keeps_quotations, keeps_names; /* no corpus teaches those heads */
};

/* A folder without the file gives default settings and no method. */
bool iq_manifest_load(IqManifest *manifest, const char *folder, GError **error);
/* Fills an empty manifest if the tokens show that the paper's authors' program saved the model. */
void iq_manifest_infer(IqManifest *manifest, const IqTokenizer *tokenizer);
bool iq_manifest_save(const IqManifest *manifest, const char *folder, GError **error);
void iq_manifest_clear(IqManifest *manifest);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(IqManifest, iq_manifest_clear)

static inline int iq_manifest_output_count(const IqManifest *manifest)
{
    return manifest->outputs ? iq_len(manifest->outputs) : 1;
}

/* The index of the outputs with this interned name, or -1. NULL stands for the first. */
int iq_manifest_find_outputs(const IqManifest *manifest, const char *name);
/* The index of those that predict. */
static inline int iq_manifest_chosen_outputs(const IqManifest *manifest)
{
    return iq_manifest_find_outputs(manifest, manifest->settings.decode.outputs);
}
/* The ancestor's that these `outputs` start from: their namesakes, or else its chosen ones. */
int iq_inherited_outputs(const IqManifest *manifest, int outputs, const IqAncestry *ancestry);
/* Fails unless the chosen outputs exist. */
bool iq_manifest_check_outputs(const IqManifest *manifest, GError **error);
