/* One corpus of a run: its documents, and how they are dealt into splits. */
#pragma once

#include "infer/ranks.h"
#include "metrics/score.h"
#include "train/config.h"

typedef struct {
    IqCorpusConfig config;
    GPtrArray *read[IQ_SPLITS];   /* as the files have them; NULL where none is named */
    GPtrArray *splits[IQ_SPLITS]; /* as they are dealt; likewise */
    GPtrArray *variants;          /* of training documents, or NULL */
    bool holds_out;               /* dev is a part of the training documents */
    IqManifest teacher;           /* empty without one */
    IqSupervision supervision;    /* set by iq_curriculum_plan */
} IqDataset;

static inline IqDataset *iq_dataset_at(const GPtrArray *datasets, int index)
{
    return datasets->pdata[index];
}

/* Reads all corpora of a run, as a GPtrArray that owns its IqDataset. */
GPtrArray *iq_datasets_load(const IqConfig *config, GError **error);

enum {
    IQ_NO_FOLD = -1
};

/* Fills the splits. In a `fold`, that part of each annotated training split is the test split. */
bool iq_datasets_deal(const GPtrArray *datasets, const IqConfig *config, int fold, GError **error);
/* Whether any has this split. */
bool iq_datasets_have(const GPtrArray *datasets, IqSplit split);

/* Whether any training split does. */
bool iq_datasets_teach_quotations(const GPtrArray *datasets);
bool iq_datasets_teach_names(const GPtrArray *datasets);

static inline bool iq_dataset_has_only_names(const IqDataset *dataset)
{
    return dataset->config.teaches == IQ_TEACHES_NAMES;
}

/* What the best model has most of, given the `f1` of its quotations: with names, a mean. */
double iq_dataset_merit(const IqDataset *dataset, const IqScores *scores, double f1);

/* Predicts a split with the dataset's outputs, where the model has them, and leaves out what the
 * corpus does not annotate. `examples` may be NULL. */
GPtrArray *iq_dataset_predict(const IqDataset *dataset, IqSplit split, const IqModel *model,
                              const GPtrArray *examples, AtGroup *group, GError **error);

/* "dev", or for a named corpus its name, the `joint` and "dev". */
char *iq_dataset_name_split(const IqDataset *dataset, const char *split, const char *joint);
/* Where its scores go in a record: the record itself, or corpora.NAME, which is added. */
cJSON *iq_dataset_section(const IqDataset *dataset, cJSON *record);
/* Reports read a record's own splits, so the first corpus that has one stands for the run. */
void iq_dataset_promote(const IqDataset *dataset, cJSON *record, const char *split);

/* Token F1 for a tagger, else joint F1. */
static inline double iq_headline_f1(const IqScores *scores)
{
    return scores->tokens.count > 0 ? scores->tokens.f1 : iq_f1(scores->official.joint);
}
