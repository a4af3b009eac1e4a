/* What a tokenizer.json puts before its model. Added tokens are cut out of the text, some before
 * and some after it is normalized, and the model splits what lies between them. */
#pragma once

#include "data/subword/json/normalizer.h"
#include "data/subword/tokenizer.h"

enum {
    IQ_LONGEST_PIECE = 512 /* bytes, for pieces that are looked for at every place in a text */
};

typedef struct {
    GHashTable *ids;  /* from a text to its id plus one */
    int longest[256]; /* bytes, among those that start with this one */
} IqAddedTokens;

struct IqPipeline {
    cJSON *description;            /* the file, without its model's pieces */
    int model_size;                /* the ids after these belong to added tokens alone */
    GHashTable *added;             /* from an id to its entry in the description's "added_tokens" */
    IqAddedTokens raw, normalized; /* those that text can yield */
    IqNormalizer *normalizer;
};

IqPipeline *iq_pipeline_new(void);
void iq_pipeline_free(IqPipeline *pipeline);

/* Lets text yield an added token. */
bool iq_pipeline_match(IqPipeline *pipeline, const cJSON *token, int id, GError **error);
/* Whether `id` is an added token that text does not yield, though the model may hold it. */
bool iq_pipeline_reserves(const IqTokenizer *tokenizer, int id);

void iq_pipeline_encode(const IqTokenizer *tokenizer, const char *word, GArray *ids);
