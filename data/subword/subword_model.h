/* One way of splitting words. For the files of this folder only. */
#pragma once

#include "data/subword/tokenizer.h"

struct IqSubwordModel {
    const char *file; /* a folder with this file holds such a model */
    const char *begin, *end, *pad, *unknown;
    /* Sets `state` and appends the pieces. */
    bool (*load)(IqTokenizer *tokenizer, const char *folder, GError **error);
    bool (*save)(const IqTokenizer *tokenizer, const char *folder, GError **error);
    void (*encode)(const IqTokenizer *tokenizer, const char *word, GArray *ids);
    GDestroyNotify free;
};

extern const IqSubwordModel iq_t5_unigram;

/* Gives `piece` the next id, even if it has one already. */
void iq_tokenizer_append(IqTokenizer *tokenizer, const char *piece);

/* Appends T5's sentinels and the tokens that a folder lists as added. */
bool iq_added_tokens_load(IqTokenizer *tokenizer, const char *folder, GError **error);
/* The value of "added_tokens_decoder". */
cJSON *iq_added_tokens_to_json(const IqTokenizer *tokenizer);
