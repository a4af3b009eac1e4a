/* BERT's tokenizer: clean the word, cut it at punctuation, then take the longest piece each time.
 */
#include "base/file.h"
#include "data/subword/characters.h"
#include "data/subword/json/steps.h"
#include "data/subword/subword_model.h"

enum {
    LONGEST_WORD = 100
}; /* characters; a longer word is unknown */

static const char continuation[] = "##";

/* The state is how to clean a word. A tokenizer.json has none, since its normalizer does that. */
static bool load(IqTokenizer *tokenizer, const char *folder, GError **error)
{
    tokenizer->model = &iq_wordpiece;
    IqBertCleaning *options = tokenizer->state = g_new0(IqBertCleaning, 1);
    options->lower_case = iq_json_bool(tokenizer->config, "do_lower_case", true);
    options->strip_accents = iq_json_bool(tokenizer->config, "strip_accents", options->lower_case);
    options->isolate_ideographs = iq_json_bool(tokenizer->config, "tokenize_chinese_chars", true);
    g_autofree char *path = g_build_filename(folder, tokenizer->format->file, NULL);
    g_autoptr(GPtrArray) lines = iq_read_lines(path, error);
    for (int i = 0; lines && i < iq_len(lines); i++)
        iq_tokenizer_append(tokenizer, lines->pdata[i]);
    return lines != NULL;
}

static bool save(const IqTokenizer *tokenizer, const bool *keep, const char *folder, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (int id = 0; id < iq_len(tokenizer->pieces); id++)
        if (keep[id])
            g_string_append_printf(text, "%s\n", (const char *)tokenizer->pieces->pdata[id]);
    return iq_write_text(folder, tokenizer->format->file, text->str, error);
}

static bool from_json(IqTokenizer *tokenizer, const cJSON *model, const cJSON *pre_tokenizer,
                      GError **error)
{
    g_autoptr(GPtrArray) steps = iq_steps_list(pre_tokenizer);
    if (!iq_pre_tokenizer_require(steps, (const char *[]){"BertPreTokenizer", NULL}, error) ||
        !iq_step_require(
            model, "{'continuing_subword_prefix': '##', 'max_input_chars_per_word': 100}", error) ||
        !iq_vocabulary_from_json(tokenizer, iq_json_get(model, "vocab"), error))
        return false;
    tokenizer->unknown = iq_tokenizer_find(tokenizer, iq_json_string(model, "unk_token", "[UNK]"));
    return tokenizer->unknown >= 0 || iq_fail_input(error, "\"unk_token\" must be a piece");
}

static void to_json(const IqTokenizer *tokenizer, const bool *keep, cJSON *model)
{
    iq_json_set(model, "vocab", iq_vocabulary_to_json(tokenizer, keep));
}

static void complete(const IqTokenizer *tokenizer, bool *keep)
{
    for (int id = 0; id < iq_len(tokenizer->pieces); id++) {
        const char *piece = tokenizer->pieces->pdata[id];
        keep[id] |= iq_piece_is_character(piece, continuation) || g_str_equal(piece, "[MASK]");
    }
}

/* Beyond ASCII, symbols count as letters. */
static bool is_punctuation(gunichar c)
{
    GUnicodeType type = g_unichar_type(c);
    return c < 0x80 ? g_ascii_ispunct(c)
                    : type >= G_UNICODE_CONNECT_PUNCTUATION && type <= G_UNICODE_OPEN_PUNCTUATION;
}

/* The longest piece that starts at `*start`, which moves behind it; -1 if there is none. */
static int take_piece(const IqTokenizer *tokenizer, const GString *run, const char **start)
{
    g_autoptr(GString) piece = g_string_new(*start == run->str ? "" : continuation);
    size_t prefix = piece->len;
    g_string_append(piece, *start);
    while (piece->len > prefix) {
        int id = iq_tokenizer_find(tokenizer, piece->str);
        if (id >= 0 && id < iq_model_size(tokenizer)) {
            *start += piece->len - prefix;
            return id;
        }
        g_string_truncate(piece, g_utf8_prev_char(piece->str + piece->len) - piece->str);
    }
    return -1;
}

/* Encodes and empties `run`. */
static void flush(const IqTokenizer *tokenizer, GString *run, GArray *ids)
{
    guint before = ids->len;
    bool known = g_utf8_strlen(run->str, -1) <= LONGEST_WORD;
    for (const char *start = run->str; known && *start;) {
        int id = take_piece(tokenizer, run, &start);
        iq_ints_push(ids, id);
        known = id >= 0;
    }
    if (!known)
        iq_ints_push(g_array_set_size(ids, before), tokenizer->unknown);
    g_string_truncate(run, 0);
}

static void encode(const IqTokenizer *tokenizer, const char *text, GArray *ids)
{
    const IqBertCleaning *options = tokenizer->state;
    g_autofree char *clean = options ? iq_bert_clean(*options, text) : NULL;
    g_autoptr(GString) run = g_string_new(NULL);
    for (const char *at = clean ? clean : text; *at; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        bool alone = is_punctuation(c), is_space = iq_is_white_space(c);
        if (alone || is_space)
            flush(tokenizer, run, ids);
        if (!is_space)
            g_string_append_unichar(run, c);
        if (alone)
            flush(tokenizer, run, ids);
    }
    flush(tokenizer, run, ids);
}

const IqSubwordModel iq_wordpiece = {
    .type = "WordPiece",
    .from_json = from_json,
    .to_json = to_json,
    .complete = complete,
    .encode = encode,
    .free = g_free,
};

const IqTokenizerFormat iq_bert_format = {
    .file = "vocab.txt",
    .classes = (const char *const[]){"Bert", "ConvBert", "DistilBert", "DPRContextEncoder",
                                     "DPRQuestionEncoder", "Electra", "LayoutLM", "MobileBert",
                                     "SqueezeBert", NULL},
    .begin = "[CLS]",
    .end = "[SEP]",
    .pad = "[PAD]",
    .unknown = "[UNK]",
    .load = load,
    .save = save,
};
