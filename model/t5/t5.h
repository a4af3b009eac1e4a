/* T5, T5 v1.1, Flan-T5 and mT5.
 *
 * An encoder and a decoder of pre-norm layers, with RMS norms, no biases and unscaled attention.
 * Position enters as a bias on the attention scores, learned per head for buckets of distances and
 * shared by a stack's layers. The original has a ReLU feed-forward layer and scores its output with
 * the embeddings; the later ones gate that layer and have an output matrix of their own.
 *
 * Shapes: N sequences, S source and T target positions, D model width, H heads of width d. */
#pragma once

#include "model/parameters.h"

typedef struct IqT5 IqT5;

/* `config` is config.json. */
bool iq_t5_check_family(const cJSON *config, GError **error);
/* Embeddings grow to `vocabulary` rows if they have fewer. */
IqT5 *iq_t5_new(const cJSON *config, IqLoader *loader, int vocabulary, GError **error);
/* The configuration that describes the weights as they now are. */
const cJSON *iq_t5_config(const IqT5 *t5);
void iq_t5_free(IqT5 *t5);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(IqT5, iq_t5_free)

/* The token that a decoder's input starts with. */
int iq_t5_start_token(const IqT5 *t5);
/* [V,D]; the same handle as the output rows, if the two are tied. */
Tensor iq_t5_embeddings(const IqT5 *t5);
/* [V,D]: a decoder state times a row is that token's logit. */
Tensor iq_t5_output_rows(const IqT5 *t5);

/* [N,S,D] */
Tensor iq_t5_encode(Scope *outer, const IqT5 *t5, const IqPass *pass, IqPadded source);
/* Decoder states [N,T,D] for whole inputs `ids` [N,T], as in training. */
Tensor iq_t5_decode(Scope *outer, const IqT5 *t5, const IqPass *pass, Tensor memory,
                    Tensor memory_mask, Tensor ids);

/* The plain decoder: a padded batch of N sources with B beams each, one token at a time. */
typedef struct IqT5Decoder IqT5Decoder;

IqT5Decoder *iq_t5_decoder_new(const IqT5 *t5, const IqPass *pass, IqPadded source, int beams);
/* Beam b of source n continues that source's beam `parents[n*B+b]` with `tokens[n*B+b]`.
 * Returns the states [N,B,D]. */
Tensor iq_t5_decoder_step(Scope *outer, IqT5Decoder *decoder, const int *parents,
                          const int *tokens);
/* Goes on with only these sources. */
void iq_t5_decoder_keep(IqT5Decoder *decoder, Tensor sources);
void iq_t5_decoder_free(IqT5Decoder *decoder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(IqT5Decoder, iq_t5_decoder_free)

/* The fast decoder: the same, for sources that come and go between steps. */
typedef struct IqT5Pool IqT5Pool;

IqT5Pool *iq_t5_pool_new(const IqT5 *t5, const IqPass *pass, int beams);
/* Encodes a source, which becomes the last. */
void iq_t5_pool_add(IqT5Pool *pool, const GArray *pieces);
/* Those behind it move up. */
void iq_t5_pool_remove(IqT5Pool *pool, int index);
Tensor iq_t5_pool_step(Scope *outer, IqT5Pool *pool, const int *parents, const int *tokens);
void iq_t5_pool_free(IqT5Pool *pool);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(IqT5Pool, iq_t5_pool_free)
