/* A way of finding groups. The loop, the scorer and the writers know only this table. */
#pragma once

#include "infer/example.h"
#include "infer/settings.h"
#include "model/parameters.h"

typedef struct IqModel IqModel;
/* The trained model whose head a new one takes over. */
typedef struct IqManifest IqManifest;
typedef struct IqAncestry IqAncestry;

typedef enum {
    IQ_FOR_TRAINING,
    IQ_FOR_PREDICTION
} IqPurpose;

/* Where a method's parameters come from. */
typedef struct {
    const cJSON *config; /* the network's config.json */
    IqLoader network;
    IqLoader head; /* what a method puts on top of a pretrained network */
    IqPurpose purpose;
    const IqAncestry *ancestry; /* if `head` has an ancestor's weights, else NULL */
} IqBuild;

typedef struct {
    const char *name;
    const char *defaults;   /* JSON: where its defaults differ from the keys' own */
    bool has_train_window;  /* it trains on `train.window` pieces, not on `decode.window` */
    bool loss_per_example;  /* a batch's loss is a mean over examples, not over their weights */
    bool runs_on_engine;    /* it predicts on a CPU without libtorch */
    bool inherits_labels;   /* a label that its ancestor lacks starts from its kin, not at random */
    bool heeds_supervision; /* else it learns only from corpora that annotate all its labels */
    bool learns_names;

    /* Optional: what the head's shape depends on in a training corpus, beside the scheme. */
    cJSON *(*take_inventory)(const IqSettings *settings, const GPtrArray *corpus);
    /* Optional: adds to the manifest's inventory what the `corpus` of its next `outputs` says.
     * `ancestry` may be NULL. */
    void (*note_outputs)(IqManifest *manifest, int outputs, const GPtrArray *corpus,
                         const IqAncestry *ancestry);
    /* Optional: makes room for what an ancestor or teacher with the `other` inventory knows.
     * Without it, a model keeps its ancestor's inventory. */
    void (*widen_inventory)(cJSON *inventory, const cJSON *other);
    /* Fails unless a config.json is of a network that `build` takes. */
    bool (*check_network)(const cJSON *config, GError **error);
    /* Sets the model's `state`. */
    bool (*build)(IqModel *model, IqBuild *build, GError **error);
    const cJSON *(*network_config)(const IqModel *model);
    GDestroyNotify free;

    /* Optional: fails if a document lacks something that the model reads. */
    bool (*check)(const IqModel *model, const IqDocument *document, GError **error);
    /* Appends the pieces that the model needs for a document, beside those of its words. */
    void (*list_pieces)(const IqModel *model, const IqDocument *document, GArray *ids);
    /* Adds all that examples depend on beside the corpus and the tokenizer. */
    void (*fingerprint)(const IqModel *model, IqPurpose purpose, GChecksum *checksum);
    /* Appends the examples of a corpus, in its order. */
    bool (*encode)(const IqModel *model, const GPtrArray *corpus, IqPurpose purpose,
                   GPtrArray *examples, GError **error);
    /* Optional: gives examples their `states`, which saves time if they are used more than once. */
    bool (*precompute)(const IqModel *model, const GPtrArray *examples, GError **error);
    /* Optional: appends the parameters (Tensor) that `loss` reads only through iq_embed, and the
     * ids that it may look up for these examples. */
    void (*list_tables)(const IqModel *model, const GPtrArray *examples, GArray *tables,
                        GArray *ids);
    /* The sum over a batch of training examples from `corpus`. */
    Tensor (*loss)(Scope *scope, const IqModel *model, const IqPass *pass, const GPtrArray *corpus,
                   const GPtrArray *batch);
    /* Gives each document of `corpus` the groups that its examples show. */
    bool (*predict)(const IqModel *model, const GPtrArray *examples, GPtrArray *corpus,
                    GError **error);
    /* Optional: appends a lesson for each document of `corpus`: the probabilities that `loss` then
     * teaches to another model of this method. `examples` are the corpus's, for prediction. */
    bool (*teach)(const IqModel *model, const GPtrArray *corpus, const GPtrArray *examples,
                  GPtrArray *lessons, GError **error);
} IqMethod;

/* Both lists are in the same order, and end with NULL. */
extern const IqMethod *const iq_methods[];
extern const char *const iq_method_names[];

/* NULL if there is none of that name. */
const IqMethod *iq_method_find(const char *name);
