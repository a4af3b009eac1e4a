/* BERT, RoBERTa and XLM-RoBERTa.
 *
 * Word, position and segment embeddings are added and normalised. Each layer is attention and a
 * GELU feed-forward network, both added to their input and then normalised. The three differ only
 * in where positions start.
 *
 * The input is windows of pieces, one after another: P pieces in all, of width D. */
#pragma once

#include "model/blocks.h"

typedef struct {
    Tensor weight, bias;
} IqBertNorm;

typedef struct {
    AtLinear projections[3]; /* query, key and value */
    AtLinear output, expand, contract;
    IqBertNorm attention_norm, output_norm;
} IqBertLayer;

typedef struct {
    cJSON *config; /* describes the layers that were kept */
    int width, heads;
    int depth, frozen; /* layers, and how many of them do not learn */
    int first_position, longest_window;
    double epsilon;
    Tensor words, positions, segments;
    IqBertNorm norm;
    IqBertLayer *layers;
} IqBert;

typedef struct {
    int layers, frozen_layers; /* negative for all */
    bool train_embeddings;
    int vocabulary; /* the tokenizer's size */
} IqBertOptions;

/* `config` is config.json. */
bool iq_bert_check_family(const cJSON *config, GError **error);
IqBert *iq_bert_new(const cJSON *config, IqLoader *loader, IqBertOptions options, GError **error);
void iq_bert_free(IqBert *bert);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(IqBert, iq_bert_free)

/* The input [P,D] of the first layer, for windows of these `lengths`. */
Tensor iq_bert_embed(Scope *outer, const IqBert *bert, const IqPass *pass, const GArray *pieces,
                     const GArray *lengths);
/* Runs layers `first` to `end` - 1 on `x` [P,D]. */
Tensor iq_bert_run(Scope *outer, const IqBert *bert, const IqPass *pass, const GArray *lengths,
                   Tensor x, int first, int end);
/* All layers on one window, for the `wanted` rows only, which spares part of the last layer. */
Tensor iq_bert_predict(Scope *outer, const IqBert *bert, const IqPass *pass, const GArray *pieces,
                       const GArray *wanted);
