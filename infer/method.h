/* A way of finding groups. The loop, the scorer and the writers know only this table. */
#pragma once

#include "infer/example.h"
#include "model/parameters.h"

typedef struct IqModel IqModel;

typedef enum {
    IQ_FOR_TRAINING,
    IQ_FOR_PREDICTION
} IqPurpose;

typedef struct {
    const char *name;
    const char *defaults; /* JSON: where its defaults differ from the keys' own */

    /* Sets the model's `state`. `config` is the network's config.json. */
    bool (*build)(IqModel *model, const cJSON *config, IqLoader *loader, GError **error);
    const cJSON *(*network_config)(const IqModel *model);
    GDestroyNotify free;

    /* Adds all that examples depend on beside the corpus and the tokenizer. */
    void (*fingerprint)(const IqModel *model, IqPurpose purpose, GChecksum *checksum);
    /* Appends the examples of a corpus, in its order. */
    bool (*encode)(const IqModel *model, const GPtrArray *corpus, IqPurpose purpose,
                   GPtrArray *examples, GError **error);
    /* The sum over a batch of training examples from `corpus`. */
    Tensor (*loss)(Scope *scope, const IqModel *model, const IqPass *pass, const GPtrArray *corpus,
                   const GPtrArray *batch);
    /* Gives each document of `corpus` the groups that its examples show. */
    bool (*predict)(const IqModel *model, const GPtrArray *examples, GPtrArray *corpus,
                    GError **error);
} IqMethod;

/* Both lists are in the same order, and end with NULL. */
extern const IqMethod *const iq_methods[];
extern const char *const iq_method_names[];

/* NULL if there is none of that name. */
const IqMethod *iq_method_find(const char *name);
