/* One way of splitting words. For the files of this folder only. */
#pragma once

#include "data/subword/tokenizer.h"

struct IqSubwordModel {
    const char *file; /* a folder with this file holds such a model */
    const char *begin, *end, *pad, *unknown;
    /* Sets `state` and appends the pieces. */
    bool (*load)(IqTokenizer *tokenizer, const char *folder, GError **error);
    /* Writes the pieces that `keep` marks. */
    bool (*save)(const IqTokenizer *tokenizer, const bool *keep, const char *folder,
                 GError **error);
    /* Marks what the marked pieces need, and the pieces that any other text falls back on. */
    void (*complete)(const IqTokenizer *tokenizer, bool *keep);
    void (*encode)(const IqTokenizer *tokenizer, const char *word, GArray *ids);
    GDestroyNotify free;
};

extern const IqSubwordModel iq_t5_unigram, iq_xlmr_unigram, iq_wordpiece, iq_byte_bpe;

/* Gives `piece` the next id, even if it has one already. */
void iq_tokenizer_append(IqTokenizer *tokenizer, const char *piece);

/* Whether a piece is at most one character, after any `prefix`. */
bool iq_piece_is_character(const char *piece, const char *prefix);

/* Appends T5's sentinels and the tokens that a folder lists as added. */
bool iq_added_tokens_load(IqTokenizer *tokenizer, const char *folder, GError **error);
/* The value of "added_tokens_decoder". */
cJSON *iq_added_tokens_to_json(const IqTokenizer *tokenizer, const bool *keep);
