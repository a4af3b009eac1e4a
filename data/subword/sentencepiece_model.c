/* SentencePiece models, numbered as Transformers numbers them. T5 keeps the model's own ids. XLM-R
 * replaces its first three pieces with four, CamemBERT its first with five, and both append a mask.
 */
#include "base/file.h"
#include "data/subword/sentencepiece.h"
#include "data/subword/subword_model.h"

typedef struct {
    GBytes *file;
    IqSentencePiece *processor;
    int shift; /* from the model's ids to ours */
} Unigram;

static void unigram_free(void *state)
{
    Unigram *unigram = state;
    iq_sentencepiece_free(unigram->processor);
    g_bytes_unref(unigram->file);
    g_free(unigram);
}

static bool belong_swapped(const char *first, const char *second)
{
    if (*first != *second || strlen(first) <= strlen(second))
        return false;
    g_autofree char *given = g_strconcat(first, second, NULL),
                    *swapped = g_strconcat(second, first, NULL);
    return g_str_equal(given, swapped);
}

/* "--" + "-" and "-" + "--" score the same. SentencePiece leaves the choice to rounding, and
 * Transformers puts the longer piece last. */
static void break_ties(const IqTokenizer *tokenizer, int *ids, int count)
{
    for (int i = 1; i < count; i++) {
        int id = ids[i], place = i;
        for (; place > 0 && belong_swapped(tokenizer->pieces->pdata[ids[place - 1]],
                                           tokenizer->pieces->pdata[id]);
             place--)
            ids[place] = ids[place - 1];
        ids[place] = id;
    }
}

static void encode(const IqTokenizer *tokenizer, const char *word, GArray *ids)
{
    const Unigram *unigram = tokenizer->state;
    int first = iq_len(ids);
    iq_sentencepiece_encode(unigram->processor, word, ids);
    for (int *id = iq_ints(ids), i = first; unigram->shift && i < iq_len(ids); i++)
        id[i] = id[i] == 0 ? tokenizer->unknown : id[i] + unigram->shift;
    break_ties(tokenizer, iq_ints(ids) + first, iq_len(ids) - first);
}

static const IqSubwordModel model = {
    .complete = iq_unigram_complete,
    .encode = encode,
    .free = unigram_free,
};

/* Appends the model's pieces from `first` on. */
static bool load_pieces(IqTokenizer *tokenizer, const char *folder, int first, GError **error)
{
    g_autofree char *path = g_build_filename(folder, tokenizer->format->file, NULL);
    tokenizer->model = &model;
    Unigram *unigram = tokenizer->state = g_new0(Unigram, 1);
    if (!(unigram->file = iq_map_file(path, error)))
        return false;
    unigram->processor = iq_sentencepiece_new(g_bytes_get_data(unigram->file, NULL),
                                              g_bytes_get_size(unigram->file));
    if (!unigram->processor)
        return iq_fail_input(error, "%s: not a SentencePiece model, or truncated", path);
    unigram->shift = iq_len(tokenizer->pieces) - first;
    for (int id = first; id < iq_sentencepiece_size(unigram->processor); id++)
        iq_tokenizer_append(tokenizer, iq_sentencepiece_piece(unigram->processor, id));
    tokenizer->first_added = iq_len(tokenizer->pieces);
    return true;
}

static bool load_t5(IqTokenizer *tokenizer, const char *folder, GError **error)
{
    return load_pieces(tokenizer, folder, 0, error) &&
           iq_added_tokens_load(tokenizer, folder, error);
}

/* `specials` take the place of the model's `first` pieces, and end with NULL. */
static bool load_masked(IqTokenizer *tokenizer, const char *folder, const char *const *specials,
                        int first, GError **error)
{
    for (; *specials; specials++)
        iq_tokenizer_append(tokenizer, *specials);
    if (!load_pieces(tokenizer, folder, first, error))
        return false;
    iq_tokenizer_append(tokenizer, "<mask>");
    return true;
}

static bool load_xlmr(IqTokenizer *tokenizer, const char *folder, GError **error)
{
    static const char *const specials[] = {"<s>", "<pad>", "</s>", "<unk>", NULL};
    return load_masked(tokenizer, folder, specials, 3, error);
}

static bool load_camembert(IqTokenizer *tokenizer, const char *folder, GError **error)
{
    static const char *const specials[] = {"<s>NOTUSED", "<pad>",        "</s>NOTUSED",
                                           "<unk>",      "<unk>NOTUSED", NULL};
    return load_masked(tokenizer, folder, specials, 1, error);
}

static guint64 read_varint(const guint8 **cursor, const guint8 *end)
{
    guint64 value = 0;
    for (int shift = 0; *cursor < end && shift < 64; shift += 7) {
        value |= (guint64)(**cursor & 0x7F) << shift;
        if (*(*cursor)++ < 0x80)
            break;
    }
    return value;
}

/* The file is a protocol buffer whose fields are all messages, each with its length, and whose
 * field 1 lists the pieces. The library offers no way to edit it. */
static GByteArray *filter_pieces(const Unigram *unigram, const bool *keep)
{
    enum {
        PIECE_KEY = 1 << 3 | 2
    };
    gsize size;
    const guint8 *cursor = g_bytes_get_data(unigram->file, &size), *end = cursor + size;
    GByteArray *kept = g_byte_array_new();
    for (int id = unigram->shift; cursor < end;) {
        const guint8 *field = cursor;
        guint64 key = read_varint(&cursor, end);
        guint64 length = read_varint(&cursor, end);
        cursor += MIN(length, (guint64)(end - cursor));
        if (key != PIECE_KEY || keep[id++])
            g_byte_array_append(kept, field, cursor - field);
    }
    return kept;
}

static bool save(const IqTokenizer *tokenizer, const bool *keep, const char *folder, GError **error)
{
    g_autoptr(GByteArray) file = filter_pieces(tokenizer->state, keep);
    g_autofree char *path = g_build_filename(folder, tokenizer->format->file, NULL);
    return iq_write_file(path, file->data, file->len, error);
}

const IqTokenizerFormat iq_t5_format = {
    .file = "spiece.model",
    .classes = (const char *const[]){"T5", "MT5", NULL},
    .end = "</s>",
    .pad = "<pad>",
    .unknown = "<unk>",
    .load = load_t5,
    .save = save,
};

const IqTokenizerFormat iq_xlmr_format = {
    .file = "sentencepiece.bpe.model",
    .classes = (const char *const[]){"XLMRoberta", NULL},
    .begin = "<s>",
    .end = "</s>",
    .pad = "<pad>",
    .unknown = "<unk>",
    .load = load_xlmr,
    .save = save,
};

const IqTokenizerFormat iq_camembert_format = {
    .file = "sentencepiece.bpe.model",
    .classes = (const char *const[]){"Camembert", NULL},
    .begin = "<s>",
    .end = "</s>",
    .pad = "<pad>",
    .unknown = "<unk>",
    .load = load_camembert,
    .save = save,
};
