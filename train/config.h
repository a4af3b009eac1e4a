/* The configuration of a run; docs/configuration.md is printed from its keys. */
#pragma once

#include "infer/settings.h"
#include "train/corpus_config.h"

typedef enum {
    IQ_WARMUP_LINEAR,
    IQ_WARMUP_LOG
} IqWarmup;

typedef enum {
    IQ_SELECT_JOINT,
    IQ_SELECT_LOSS
} IqSelect;

typedef struct {
    const char *model, *output, *cache, *scheme, *labels;
    const char *data[IQ_SPLITS], *language;
    double augment;
    IqTeaches teaches;
    int folds;
    const char *corpora; /* JSON */
    int method;          /* an index into iq_methods */
    bool pretrained, inherit;
    struct {
        int epochs, batch_size, batch_pieces, seed;
        double learning_rate, warmup, weight_decay, clip, dropout;
        double encoder_learning_rate, encoder_dropout, average;
        IqWarmup warmup_shape;
        IqSelect select;
        bool gradient_checkpointing;
        int evaluate_every, patience;
        double checkpoint_minutes;
    } train;
    IqSettings settings;
} IqConfig;

/* Defaults, then the method's own, then an inherited model's settings, then the file, then
 * `assignments`: KEY=VALUE, ended by NULL. */
bool iq_config_load(IqConfig *config, const char *path, const char *const *assignments,
                    GError **error);
/* The same from JSON that was read from `path`. */
bool iq_config_read(IqConfig *config, const cJSON *json, const char *path,
                    const char *const *assignments, GError **error);
/* IqCorpusConfig: the corpus of `data`, if there is one, then the named ones. Each has outputs. */
GArray *iq_config_corpora(const IqConfig *config);
/* Chooses the steps and rates that a run which inherits has left open, for an epoch of this size.
 */
void iq_config_plan(IqConfig *config, double documents, double tokens);
cJSON *iq_config_to_json(const IqConfig *config);
/* Fails, naming the key, if the two would not train alike. */
bool iq_config_check_resumes(const IqConfig *config, const IqConfig *stored, GError **error);
/* Every key, as Markdown. */
char *iq_config_describe(void);
