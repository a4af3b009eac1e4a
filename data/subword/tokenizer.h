/* Splits words into a pretrained model's pieces. Reads and writes Hugging Face's files. */
#pragma once

#include "base/array.h"
#include "base/json.h"

typedef struct IqTokenizerFormat IqTokenizerFormat;
typedef struct IqPipeline IqPipeline;
typedef struct IqSubwordModel IqSubwordModel;

typedef struct {
    GPtrArray *pieces; /* strings, by id */
    GHashTable *ids;
    int first_added; /* pieces from here on were added; for T5, text never yields them */
    int begin, end;  /* what frames a sequence; `begin` is -1 for the T5 family */
    int pad, unknown;
    cJSON *config; /* tokenizer_config.json */
    const IqTokenizerFormat *format;
    IqPipeline *pipeline; /* of a tokenizer.json, else NULL */
    const IqSubwordModel *model;
    void *state;
} IqTokenizer;

IqTokenizer *iq_tokenizer_load(const char *folder, GError **error);
/* `keep` is NULL for all pieces, or has an entry for each and has passed iq_tokenizer_complete. */
bool iq_tokenizer_save(const IqTokenizer *tokenizer, const bool *keep, const char *folder,
                       GError **error);
void iq_tokenizer_free(IqTokenizer *tokenizer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(IqTokenizer, iq_tokenizer_free)

/* Appends the ids of one word, as it is split after a space. There may be none. */
void iq_tokenizer_encode(const IqTokenizer *tokenizer, const char *word, GArray *ids);

/* The id of a piece, or -1. */
int iq_tokenizer_find(const IqTokenizer *tokenizer, const char *piece);
/* The id of a piece, which is appended to the vocabulary if it is new. */
int iq_tokenizer_add(IqTokenizer *tokenizer, const char *piece);

/* Marks further pieces, so that a vocabulary of the marked ones splits the words that use only them
 * as before, and any other word into smaller pieces. */
void iq_tokenizer_complete(const IqTokenizer *tokenizer, bool *keep);
/* What a marked piece's id becomes in that vocabulary. */
int iq_tokenizer_kept_id(const bool *keep, int id);

void iq_tokenizer_checksum(const IqTokenizer *tokenizer, GChecksum *checksum);
