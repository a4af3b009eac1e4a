/* What differs between the kinds of encoder when they are loaded. For the files of this folder
 * only. */
#pragma once

#include "model/bert/bert.h"

enum {
    IQ_BERT_MAX_DEPTH = 1024,
    IQ_BERT_MAX_SIZE = 1 << 22,
    IQ_BERT_FEWEST_POSITIONS = 16
};

typedef struct {
    int vocabulary, positions, segments, inner_width;
} IqBertSizes;

/* `root` precedes each tensor's name. */
typedef struct {
    const char *words; /* the name of the embeddings, by which `root` is found */
    /* Finds the sizes that all kinds have already read, and `layers` allocated. */
    bool (*read_config)(IqBert *bert, IqBertSizes *sizes, GError **error);
    void (*load_embeddings)(IqBert *bert, IqLoader *loader, const char *root, IqBertSizes sizes);
    void (*load_layer)(IqBert *bert, IqLoader *loader, const char *root, IqBertSizes sizes,
                       int index);
    /* The name of the weight that normalises the last layer's output, or NULL. */
    const char *final_norm;
} IqBertKind;

extern const IqBertKind iq_classic_bert, iq_modern_bert;

/* Fails if `object` has another text than `value` under `key`. */
bool iq_bert_require(const cJSON *object, const char *key, const char *value, GError **error);
bool iq_bert_is_stored(const IqLoader *loader, const char *prefix, const char *name);
