/* BERT's tokenizer: clean the word, cut it at punctuation, then take the longest piece each time.
 */
#include "base/file.h"
#include "data/subword/subword_model.h"

enum {
    LONGEST_WORD = 100
}; /* characters; a longer word is unknown */

static const char continuation[] = "##";

typedef struct {
    bool lower_case, strip_accents, isolate_ideographs;
} Options;

static bool load(IqTokenizer *tokenizer, const char *folder, GError **error)
{
    Options *options = tokenizer->state = g_new(Options, 1);
    options->lower_case = iq_json_bool(tokenizer->config, "do_lower_case", true);
    options->strip_accents = iq_json_bool(tokenizer->config, "strip_accents", options->lower_case);
    options->isolate_ideographs = iq_json_bool(tokenizer->config, "tokenize_chinese_chars", true);
    g_autofree char *path = g_build_filename(folder, tokenizer->model->file, NULL);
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
    return iq_write_text(folder, tokenizer->model->file, text->str, error);
}

static void complete(const IqTokenizer *tokenizer, bool *keep)
{
    for (int id = 0; id < iq_len(tokenizer->pieces); id++) {
        const char *piece = tokenizer->pieces->pdata[id];
        keep[id] |= iq_piece_is_character(piece, continuation) || g_str_equal(piece, "[MASK]");
    }
}

static bool is_space(gunichar c)
{
    return c == '\t' || c == '\n' || c == '\r' || (g_unichar_isspace(c) && !g_unichar_iscntrl(c));
}

static bool is_dropped(const Options *options, gunichar c)
{
    GUnicodeType type = g_unichar_type(c);
    return c == 0xFFFD || type == G_UNICODE_CONTROL || type == G_UNICODE_FORMAT ||
           type == G_UNICODE_PRIVATE_USE ||
           (options->strip_accents && type == G_UNICODE_NON_SPACING_MARK);
}

static bool is_ideograph(gunichar c)
{
    static const gunichar blocks[][2] = {{0x3400, 0x4DBF},   {0x4E00, 0x9FFF},   {0xF900, 0xFAFF},
                                         {0x20000, 0x2A6DF}, {0x2A700, 0x2B81F}, {0x2B920, 0x2CEAF},
                                         {0x2F800, 0x2FA1F}};
    for (size_t i = 0; i < G_N_ELEMENTS(blocks); i++)
        if (c >= blocks[i][0] && c <= blocks[i][1])
            return true;
    return false;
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
        if (id >= 0) {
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

static void encode(const IqTokenizer *tokenizer, const char *word, GArray *ids)
{
    const Options *options = tokenizer->state;
    g_autofree char *decomposed =
        options->strip_accents ? g_utf8_normalize(word, -1, G_NORMALIZE_NFD) : NULL;
    g_autoptr(GString) run = g_string_new(NULL);
    for (const char *at = decomposed ? decomposed : word; *at; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        bool alone = is_punctuation(c) || (options->isolate_ideographs && is_ideograph(c));
        if (alone || is_space(c))
            flush(tokenizer, run, ids);
        if (!is_space(c) && !is_dropped(options, c))
            g_string_append_unichar(run, options->lower_case ? g_unichar_tolower(c) : c);
        if (alone)
            flush(tokenizer, run, ids);
    }
    flush(tokenizer, run, ids);
}

const IqSubwordModel iq_wordpiece = {
    .file = "vocab.txt",
    .begin = "[CLS]",
    .end = "[SEP]",
    .pad = "[PAD]",
    .unknown = "[UNK]",
    .load = load,
    .save = save,
    .complete = complete,
    .encode = encode,
    .free = g_free,
};
