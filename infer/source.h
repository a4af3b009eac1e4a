/* All that a model's name leads to, short of reading its weights. */
#pragma once

#include "infer/manifest.h"
#include "model/files.h"

typedef struct {
    IqModelFiles *own;
    IqModelFiles *encoder; /* where the model is only a head, else NULL */
    IqManifest manifest;
    cJSON *config; /* the network's config.json, empty if there is none */
    IqTokenizer *tokenizer;
} IqSource;

/* `name` is as for iq_model_files_find. Downloads what is missing, the weights only if they are
 * wanted. */
bool iq_source_open(IqSource *source, const char *name, bool with_weights, GError **error);
/* First makes sure that `method` takes the network; NULL stands for any method. */
bool iq_source_fetch_weights(const IqSource *source, const IqMethod *method, GError **error);
void iq_source_clear(IqSource *source);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(IqSource, iq_source_clear)

/* The files with the network and its tokenizer. */
static inline const IqModelFiles *iq_source_network(const IqSource *source)
{
    return source->encoder ? source->encoder : source->own;
}
