/* A network with its tokenizer, labels and method: the one interface for predicting. */
#pragma once

#include "infer/source.h"

struct IqModel {
    IqManifest manifest;
    IqTokenizer *tokenizer;
    IqParameters *parameters;
    char *folder, *encoder_folder; /* that it was loaded from, or NULL */
    char *pinned;      /* NAME@COMMIT if the network's weights came from the Hub, else NULL */
    IqPass pass;       /* for prediction */
    bool has_bfloat16; /* its device */
    void *state;       /* the method's */
};

/* A model to be trained, which takes what `manifest` holds. Its network starts from the weights of
 * `name` if `pretrained`, else from random ones of that shape. */
IqModel *iq_model_new(const char *name, IqManifest manifest, bool pretrained, int device,
                      GError **error);
/* A trained model, by any name that iq_model_files_find takes. On AT_ENGINE it can only predict;
 * a method that the engine lacks gets AT_CPU instead. */
IqModel *iq_model_load(const char *name, int device, GError **error);
/* The same from a trained source, whose manifest and tokenizer it takes. */
IqModel *iq_model_from_source(IqSource *source, int device, GError **error);
bool iq_model_save(const IqModel *model, const char *folder, GError **error);
/* Writes a config.json that Transformers accepts. */
bool iq_network_config_save(const cJSON *config, const char *folder, GError **error);
void iq_model_free(IqModel *model);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(IqModel, iq_model_free)

/* Fails, with the document's place, if the model cannot read it. */
bool iq_model_check(const IqModel *model, const IqDocument *document, GError **error);
GPtrArray *iq_model_encode(const IqModel *model, const GPtrArray *corpus, IqPurpose purpose,
                           GError **error);
/* These two shrink their batches until they fit the device. `error` must not be NULL. */

/* Runs the method's `precompute`, if it has one. */
bool iq_model_precompute(const IqModel *model, const GPtrArray *examples, GError **error);
/* A copy of `corpus` with predicted groups. `examples` are its own for prediction, or NULL. */
GPtrArray *iq_model_predict(const IqModel *model, const GPtrArray *corpus,
                            const GPtrArray *examples, GError **error);
