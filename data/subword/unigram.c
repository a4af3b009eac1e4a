/* SentencePiece models, numbered as Transformers numbers them. */
#include "base/file.h"
#include "data/subword/sentencepiece.h"
#include "data/subword/subword_model.h"

typedef struct {
    GBytes *file;
    IqSentencePiece *processor;
} Unigram;

static void unigram_free(void *state)
{
    Unigram *unigram = state;
    iq_sentencepiece_free(unigram->processor);
    g_bytes_unref(unigram->file);
    g_free(unigram);
}

static bool load_pieces(IqTokenizer *tokenizer, const char *folder, GError **error)
{
    g_autofree char *path = g_build_filename(folder, tokenizer->model->file, NULL);
    Unigram *unigram = tokenizer->state = g_new0(Unigram, 1);
    if (!(unigram->file = iq_map_file(path, error)))
        return false;
    unigram->processor = iq_sentencepiece_new(g_bytes_get_data(unigram->file, NULL),
                                              g_bytes_get_size(unigram->file));
    if (!unigram->processor)
        return iq_fail_input(error, "%s: not a SentencePiece model, or truncated", path);
    for (int id = 0; id < iq_sentencepiece_size(unigram->processor); id++)
        iq_tokenizer_append(tokenizer, iq_sentencepiece_piece(unigram->processor, id));
    tokenizer->first_added = iq_len(tokenizer->pieces);
    return true;
}

static bool save(const IqTokenizer *tokenizer, const char *folder, GError **error)
{
    const Unigram *unigram = tokenizer->state;
    g_autofree char *path = g_build_filename(folder, tokenizer->model->file, NULL);
    return iq_write_file(path, g_bytes_get_data(unigram->file, NULL),
                         g_bytes_get_size(unigram->file), error);
}

static bool load_t5(IqTokenizer *tokenizer, const char *folder, GError **error)
{
    return load_pieces(tokenizer, folder, error) && iq_added_tokens_load(tokenizer, folder, error);
}

static void encode_t5(const IqTokenizer *tokenizer, const char *word, GArray *ids)
{
    const Unigram *unigram = tokenizer->state;
    iq_sentencepiece_encode(unigram->processor, word, ids);
}

const IqSubwordModel iq_t5_unigram = {
    .file = "spiece.model",
    .end = "</s>",
    .pad = "<pad>",
    .unknown = "<unk>",
    .load = load_t5,
    .save = save,
    .encode = encode_t5,
    .free = unigram_free,
};
