/* The ways of splitting words, and the files that hold them. For the files of this folder only. */
#pragma once

#include "data/subword/tokenizer.h"

struct IqSubwordModel {
    /* These three are NULL for a model that no tokenizer.json holds. */
    const char *type;
    /* Sets `state` and appends the pieces. */
    bool (*from_json)(IqTokenizer *tokenizer, const cJSON *model, const cJSON *pre_tokenizer,
                      GError **error);
    /* Adds the pieces that `keep` marks to `model`. */
    void (*to_json)(const IqTokenizer *tokenizer, const bool *keep, cJSON *model);

    /* Marks what the marked pieces need, and the pieces that any other text falls back on. */
    void (*complete)(const IqTokenizer *tokenizer, bool *keep);
    void (*encode)(const IqTokenizer *tokenizer, const char *text, GArray *ids);
    GDestroyNotify free;
};

extern const IqSubwordModel iq_unigram, iq_wordpiece, iq_byte_bpe;

struct IqTokenizerFormat {
    const char *file;
    /* Transformers' classes that read the file as we do, without "Tokenizer". Ends with NULL. */
    const char *const *classes;
    const char *begin, *end, *pad, *unknown; /* NULL where there is none, or `load` finds it */
    /* Sets `model` and `state`, and appends the pieces. */
    bool (*load)(IqTokenizer *tokenizer, const char *folder, GError **error);
    /* Writes the pieces that `keep` marks. */
    bool (*save)(const IqTokenizer *tokenizer, const bool *keep, const char *folder,
                 GError **error);
};

extern const IqTokenizerFormat iq_t5_format, iq_xlmr_format, iq_camembert_format, iq_bert_format,
    iq_roberta_format, iq_json_format;

/* `config` is the folder's tokenizer_config.json. */
const IqTokenizerFormat *iq_tokenizer_format_find(const char *folder, const cJSON *config,
                                                  GError **error);

/* Gives `piece` the next id, even if it has one already. */
void iq_tokenizer_append(IqTokenizer *tokenizer, const char *piece);
/* How many pieces the model itself has. */
int iq_model_size(const IqTokenizer *tokenizer);
/* From and to an object that maps pieces to ids. */
bool iq_vocabulary_from_json(IqTokenizer *tokenizer, const cJSON *vocabulary, GError **error);
cJSON *iq_vocabulary_to_json(const IqTokenizer *tokenizer, const bool *keep);

static inline char *iq_after_space(const char *word)
{
    return g_strconcat(*word && *word != ' ' ? " " : "", word, NULL);
}

/* Whether a piece is at most one character, after any `prefix`. */
bool iq_piece_is_character(const char *piece, const char *prefix);
/* An IqSubwordModel's `complete`, for both kinds of unigram model. */
void iq_unigram_complete(const IqTokenizer *tokenizer, bool *keep);

/* Looks up the text from `begin` to `end`, which is changed for the time of the call. -1 if `ids`,
 * which holds each id plus one, lacks it. */
static inline int iq_find_slice(GHashTable *ids, const char *begin, char *end)
{
    char following = *end;
    *end = '\0';
    int id = GPOINTER_TO_INT(g_hash_table_lookup(ids, begin)) - 1;
    *end = following;
    return id;
}

/* Appends T5's sentinels and the tokens that a folder lists as added. */
bool iq_added_tokens_load(IqTokenizer *tokenizer, const char *folder, GError **error);
/* The value of "added_tokens_decoder". */
cJSON *iq_added_tokens_to_json(const IqTokenizer *tokenizer, const bool *keep);
