/* RoBERTa's tokenizer: cut the word into runs of letters, digits or other characters, spell each
 * byte as a printable character, then merge neighbours in the order that training found. */
#include "base/file.h"
#include "data/subword/subword_model.h"

static const char merges_file[] = "merges.txt";

/* Merging takes quadratic time, so a longer run is merged in parts. No word comes near it. */
enum {
    BYTES = 256,
    LONGEST_RUN = 256
};

typedef struct {
    int left, right, result;
} Merge;

typedef struct {
    int bytes[BYTES];  /* the id of each */
    GArray *merges;    /* Merge, the earliest first */
    GHashTable *ranks; /* a Merge's pair to that Merge */
    GRegex *runs;
} Bpe;

static guint hash_pair(const void *key)
{
    const Merge *merge = key;
    return (guint)merge->left * 65599U + (guint)merge->right;
}

static gboolean same_pair(const void *a, const void *b)
{
    const Merge *first = a, *second = b;
    return first->left == second->left && first->right == second->right;
}

static void bpe_free(void *state)
{
    Bpe *bpe = state;
    g_array_unref(bpe->merges);
    g_hash_table_unref(bpe->ranks);
    g_regex_unref(bpe->runs);
    g_free(bpe);
}

static bool load_vocabulary(IqTokenizer *tokenizer, const char *folder, GError **error)
{
    g_autofree char *path = g_build_filename(folder, tokenizer->model->file, NULL);
    g_autoptr(cJSON) json = iq_json_load_object(path, error);
    if (!json)
        return false;
    int count = cJSON_GetArraySize(json), id;
    g_autofree const char **pieces = g_new0(const char *, count + 1);
    const cJSON *item;
    cJSON_ArrayForEach (item, json) {
        if (!iq_json_to_index(item, &id) || id >= count || pieces[id])
            return iq_fail_input(error, "%s: \"%s\" needs an id of its own below %d", path,
                                 item->string, count);
        pieces[id] = item->string;
    }
    for (id = 0; id < count; id++)
        iq_tokenizer_append(tokenizer, pieces[id]);
    return true;
}

/* Printable bytes stand for themselves; the others take the code points from 256 in turn. */
static void find_bytes(const IqTokenizer *tokenizer, Bpe *bpe)
{
    for (gunichar byte = 0, spare = BYTES; byte < BYTES; byte++) {
        bool printable = (byte > ' ' && byte < 0x7F) || (byte > 0xA0 && byte != 0xAD);
        char spelling[8] = "";
        g_unichar_to_utf8(printable ? byte : spare++, spelling);
        int id = iq_tokenizer_find(tokenizer, spelling);
        bpe->bytes[byte] = id >= 0 ? id : iq_tokenizer_find(tokenizer, tokenizer->model->unknown);
    }
}

static bool add_merge(const IqTokenizer *tokenizer, Bpe *bpe, const char *line)
{
    g_auto(GStrv) halves = g_strsplit(line, " ", 2);
    if (!halves[1])
        return false;
    g_autofree char *joined = g_strjoinv("", halves);
    Merge merge = {iq_tokenizer_find(tokenizer, halves[0]), iq_tokenizer_find(tokenizer, halves[1]),
                   iq_tokenizer_find(tokenizer, joined)};
    g_array_append_val(bpe->merges, merge);
    return merge.left >= 0 && merge.right >= 0 && merge.result >= 0;
}

static bool load(IqTokenizer *tokenizer, const char *folder, GError **error)
{
    Bpe *bpe = tokenizer->state = g_new0(Bpe, 1);
    bpe->merges = g_array_new(FALSE, FALSE, sizeof(Merge));
    bpe->ranks = g_hash_table_new(hash_pair, same_pair);
    bpe->runs = g_regex_new(
        "'(?:[stmd]|re|ve|ll)| ?\\p{L}+| ?\\p{N}+| ?[^\\s\\p{L}\\p{N}]+|\\s+(?!\\S)|\\s+", 0, 0,
        NULL);
    g_autofree char *path = g_build_filename(folder, merges_file, NULL);
    g_autoptr(GPtrArray) lines = iq_read_lines(path, error);
    if (!lines || !load_vocabulary(tokenizer, folder, error))
        return false;
    find_bytes(tokenizer, bpe);
    for (int i = 0; i < iq_len(lines); i++) {
        const char *line = lines->pdata[i];
        if (*line && !g_str_has_prefix(line, "#version") && !add_merge(tokenizer, bpe, line))
            return iq_fail_input(error, "%s:%d: expected two pieces that join to a third", path,
                                 i + 1);
    }
    for (int m = 0; m < iq_len(bpe->merges); m++)
        g_hash_table_add(bpe->ranks, &g_array_index(bpe->merges, Merge, m));
    return true;
}

static bool save(const IqTokenizer *tokenizer, const bool *keep, const char *folder, GError **error)
{
    const Bpe *bpe = tokenizer->state;
    const char *const *pieces = (const char *const *)tokenizer->pieces->pdata;
    g_autoptr(cJSON) vocabulary = cJSON_CreateObject();
    for (int id = 0, kept = 0; id < iq_len(tokenizer->pieces); id++)
        if (keep[id])
            cJSON_AddNumberToObject(vocabulary, pieces[id], kept++);
    g_autoptr(GString) lines = g_string_new("#version: 0.2\n");
    for (int m = 0; m < iq_len(bpe->merges); m++) {
        Merge merge = g_array_index(bpe->merges, Merge, m);
        if (keep[merge.result])
            g_string_append_printf(lines, "%s %s\n", pieces[merge.left], pieces[merge.right]);
    }
    return iq_json_save(vocabulary, folder, tokenizer->model->file, error) &&
           iq_write_text(folder, merges_file, lines->str, error);
}

static void complete(const IqTokenizer *tokenizer, bool *keep)
{
    const Bpe *bpe = tokenizer->state;
    for (int id = 0; id < iq_len(tokenizer->pieces); id++) {
        const char *piece = tokenizer->pieces->pdata[id];
        keep[id] |= iq_piece_is_character(piece, "") || g_str_equal(piece, "<mask>");
    }
    for (bool grew = true; grew;) {
        grew = false;
        for (int m = iq_len(bpe->merges) - 1; m >= 0; m--) {
            Merge merge = g_array_index(bpe->merges, Merge, m);
            if (keep[merge.result] && !(keep[merge.left] && keep[merge.right]))
                grew = keep[merge.left] = keep[merge.right] = true;
        }
    }
}

static void merge_run(const Bpe *bpe, const char *run, int count, GArray *ids)
{
    int symbols[LONGEST_RUN];
    for (int i = 0; i < count; i++)
        symbols[i] = bpe->bytes[(guchar)run[i]];
    for (;; count--) {
        const Merge *earliest = NULL;
        int place = 0;
        for (int i = 0; i + 1 < count; i++) {
            const Merge *merge =
                g_hash_table_lookup(bpe->ranks, &(Merge){symbols[i], symbols[i + 1]});
            if (merge && (!earliest || merge < earliest)) {
                earliest = merge;
                place = i;
            }
        }
        if (!earliest)
            break;
        symbols[place] = earliest->result;
        memmove(symbols + place + 1, symbols + place + 2, (count - place - 2) * sizeof *symbols);
    }
    g_array_append_vals(ids, symbols, count);
}

static void encode(const IqTokenizer *tokenizer, const char *word, GArray *ids)
{
    const Bpe *bpe = tokenizer->state;
    g_autofree char *text = g_strconcat(*word && *word != ' ' ? " " : "", word, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(bpe->runs, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        int begin = 0, end = 0;
        g_match_info_fetch_pos(match, 0, &begin, &end);
        for (; begin < end; begin += LONGEST_RUN)
            merge_run(bpe, text + begin, MIN(end - begin, LONGEST_RUN), ids);
    }
}

const IqSubwordModel iq_byte_bpe = {
    .file = "vocab.json",
    .begin = "<s>",
    .end = "</s>",
    .pad = "<pad>",
    .unknown = "<unk>",
    .load = load,
    .save = save,
    .complete = complete,
    .encode = encode,
    .free = bpe_free,
};
