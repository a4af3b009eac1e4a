/* All that a model's name leads to, short of reading its weights. */
#pragma once

#include "infer/manifest.h"
#include "model/hub.h"

typedef struct {
    IqModelFiles *own;
    IqModelFiles *encoder; /* where the model is only a head, else NULL */
    IqManifest manifest;
    IqTokenizer *tokenizer;
} IqSource;

/* Downloads what is missing, the weights only if they are wanted. */
bool iq_source_open(IqSource *source, const char *name, bool with_weights, GError **error);
void iq_source_clear(IqSource *source);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(IqSource, iq_source_clear)

/* The files with the network and its tokenizer. */
static inline const IqModelFiles *iq_source_network(const IqSource *source)
{
    return source->encoder ? source->encoder : source->own;
}
