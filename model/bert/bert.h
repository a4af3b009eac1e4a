/* BERT, RoBERTa, XLM-RoBERTa, CamemBERT, ELECTRA and ModernBERT.
 *
 * Word, position and segment embeddings are added and normalised. Each layer is attention and a
 * GELU feed-forward network, both added to their input and then normalised. The RoBERTa kin start
 * their positions later, and ELECTRA may widen its embeddings with a linear layer.
 *
 * ModernBERT embeds only words, and rotates queries and keys by their position instead. It
 * normalises before attention and before its gated feed-forward network, and once more at the end.
 * Most of its layers attend only to near pieces, and none has a bias.
 *
 * The input is windows of pieces, one after another: P pieces in all, of width D. */
#pragma once

#include "model/blocks.h"

typedef struct {
    Tensor weight, bias;
} IqBertNorm;

typedef struct {
    AtAttention attention;
    AtLinear output, expand, contract;
    IqBertNorm attention_norm, feed_forward_norm;
} IqBertLayer;

typedef struct {
    cJSON *config; /* describes the layers that were kept */
    bool is_modern;
    int width, embedding_width, heads;
    int depth, frozen; /* layers, and how many of them do not learn */
    int first_position, longest_window;
    double epsilon;
    Tensor words, positions, segments;
    IqBertNorm norm;
    AtLinear widen; /* where the two widths differ */
    IqBertLayer *layers;
    IqBertNorm final_norm; /* if there is one, it counts as part of the last layer */
} IqBert;

typedef struct {
    int layers, frozen_layers; /* negative for all */
    bool train_embeddings;
    int vocabulary;     /* the tokenizer's size */
    bool is_lower_part; /* its output goes on to further layers, not to a head */
} IqBertOptions;

/* `config` is config.json. */
bool iq_bert_check_family(const cJSON *config, GError **error);
/* Whether the network's positions depend on the padding's id. */
bool iq_bert_counts_from_padding(const cJSON *config);
IqBert *iq_bert_new(const cJSON *config, IqLoader *loader, IqBertOptions options, GError **error);
void iq_bert_free(IqBert *bert);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(IqBert, iq_bert_free)

/* Adds the frozen layers' patterns of attention, which their weights do not show. */
void iq_bert_checksum(const IqBert *bert, GChecksum *checksum);

/* The input [P,D] of the first layer, for windows of these `lengths`. */
Tensor iq_bert_embed(Scope *outer, const IqBert *bert, const IqPass *pass, const GArray *pieces,
                     const GArray *lengths);
/* [P,embedding_width]: the pieces alone, without a position. */
Tensor iq_bert_look_up(Scope *outer, const IqBert *bert, const GArray *pieces, int device);
/* Runs layers `first` to `end` - 1 on `x` [P,D]. */
Tensor iq_bert_run(Scope *outer, const IqBert *bert, const IqPass *pass, const GArray *lengths,
                   Tensor x, int first, int end);
/* All layers on one window, for the `wanted` rows only, which spares part of the last layer. */
Tensor iq_bert_predict(Scope *outer, const IqBert *bert, const IqPass *pass, const GArray *pieces,
                       const GArray *wanted);
