/* RoBERTa's tokenizer: cut the word into runs of letters, digits or other characters, spell each
 * byte as a printable character, then merge neighbours in the order that training found. */
#include "base/file.h"
#include "data/subword/json/steps.h"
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
    int bytes[BYTES];  /* the id of each, or -1 for one that is left out */
    GArray *merges;    /* Merge, the earliest first */
    GHashTable *ranks; /* a Merge's pair to that Merge */
    GRegex *runs;
    bool adds_space;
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

/* `space` is a class of characters, without its brackets. */
#define RUNS(space)                                                                                \
    "'(?:[stmd]|re|ve|ll)| ?\\p{L}+| ?\\p{N}+| ?[^" space "\\p{L}\\p{N}]+|[" space "]+(?![^" space \
    "])|[" space "]+"

/* PCRE's \s also holds U+180E. It stays for vocab.json, whose ids stored models rely on. */
static const char merges_file_runs[] = RUNS("\\s"), json_runs[] = RUNS("\\t-\\r\\x{85}\\p{Z}");

static Bpe *bpe_new(const char *runs, bool adds_space)
{
    Bpe *bpe = g_new0(Bpe, 1);
    bpe->merges = g_array_new(FALSE, FALSE, sizeof(Merge));
    bpe->ranks = g_hash_table_new(hash_pair, same_pair);
    bpe->runs = g_regex_new(runs, 0, 0, NULL);
    bpe->adds_space = adds_space;
    return bpe;
}

/* Printable bytes stand for themselves; the others take the code points from 256 in turn. */
static void find_bytes(const IqTokenizer *tokenizer, Bpe *bpe, int unknown)
{
    for (gunichar byte = 0, spare = BYTES; byte < BYTES; byte++) {
        bool printable = (byte > ' ' && byte < 0x7F) || (byte > 0xA0 && byte != 0xAD);
        char spelling[8] = "";
        g_unichar_to_utf8(printable ? byte : spare++, spelling);
        int id = iq_tokenizer_find(tokenizer, spelling);
        bpe->bytes[byte] = id >= 0 ? id : unknown;
    }
}

static bool add_merge(const IqTokenizer *tokenizer, Bpe *bpe, const char *left, const char *right)
{
    if (!left || !right)
        return false;
    g_autofree char *joined = g_strconcat(left, right, NULL);
    Merge merge = {iq_tokenizer_find(tokenizer, left), iq_tokenizer_find(tokenizer, right),
                   iq_tokenizer_find(tokenizer, joined)};
    g_array_append_val(bpe->merges, merge);
    return merge.left >= 0 && merge.right >= 0 && merge.result >= 0;
}

static bool add_merge_line(const IqTokenizer *tokenizer, Bpe *bpe, const char *line)
{
    g_auto(GStrv) halves = g_strsplit(line, " ", 2);
    return halves[0] && add_merge(tokenizer, bpe, halves[0], halves[1]);
}

static void rank_merges(Bpe *bpe)
{
    for (int m = 0; m < iq_len(bpe->merges); m++)
        g_hash_table_add(bpe->ranks, &g_array_index(bpe->merges, Merge, m));
}

/* BPE over characters comes in files of the same names. */
static bool check_byte_level(const IqTokenizer *tokenizer, GError **error)
{
    for (int id = 0; id < iq_len(tokenizer->pieces); id++)
        if (g_str_has_suffix(tokenizer->pieces->pdata[id], "</w>"))
            return iq_fail_input(error, "inquit does not implement BPE with the suffix \"</w>\"");
    return iq_tokenizer_find(tokenizer, "Ġ") >= 0 ||
           iq_fail_input(error, "inquit implements only byte-level BPE, which has the piece \"Ġ\"");
}

static bool load_vocabulary(IqTokenizer *tokenizer, const char *folder, GError **error)
{
    g_autofree char *path = g_build_filename(folder, tokenizer->format->file, NULL);
    g_autoptr(cJSON) json = iq_json_load_object(path, error);
    return json && ((iq_vocabulary_from_json(tokenizer, json, error) &&
                     check_byte_level(tokenizer, error)) ||
                    iq_fail_at(error, "%s: ", path));
}

static bool load(IqTokenizer *tokenizer, const char *folder, GError **error)
{
    tokenizer->model = &iq_byte_bpe;
    Bpe *bpe = tokenizer->state = bpe_new(merges_file_runs, true);
    g_autofree char *path = g_build_filename(folder, merges_file, NULL);
    g_autoptr(GPtrArray) lines = iq_read_lines(path, error);
    if (!lines || !load_vocabulary(tokenizer, folder, error))
        return false;
    find_bytes(tokenizer, bpe, iq_tokenizer_find(tokenizer, tokenizer->format->unknown));
    for (int i = 0; i < iq_len(lines); i++) {
        const char *line = lines->pdata[i];
        if (*line && !g_str_has_prefix(line, "#version") && !add_merge_line(tokenizer, bpe, line))
            return iq_fail_input(error, "%s:%d: expected two pieces that join to a third", path,
                                 i + 1);
    }
    rank_merges(bpe);
    return true;
}

static bool save(const IqTokenizer *tokenizer, const bool *keep, const char *folder, GError **error)
{
    const Bpe *bpe = tokenizer->state;
    const char *const *pieces = (const char *const *)tokenizer->pieces->pdata;
    g_autoptr(cJSON) vocabulary = iq_vocabulary_to_json(tokenizer, keep);
    g_autoptr(GString) lines = g_string_new("#version: 0.2\n");
    for (int m = 0; m < iq_len(bpe->merges); m++) {
        Merge merge = g_array_index(bpe->merges, Merge, m);
        if (keep[merge.result])
            g_string_append_printf(lines, "%s %s\n", pieces[merge.left], pieces[merge.right]);
    }
    return iq_json_save(vocabulary, folder, tokenizer->format->file, error) &&
           iq_write_text(folder, merges_file, lines->str, error);
}

/* Each is a pair, or in older files a line as in merges.txt. */
static bool merges_from_json(const IqTokenizer *tokenizer, Bpe *bpe, const cJSON *merges,
                             GError **error)
{
    const cJSON *merge;
    int number = 1;
    cJSON_ArrayForEach (merge, merges) {
        if (cJSON_IsString(merge)
                ? !add_merge_line(tokenizer, bpe, merge->valuestring)
                : !add_merge(tokenizer, bpe, cJSON_GetStringValue(cJSON_GetArrayItem(merge, 0)),
                             cJSON_GetStringValue(cJSON_GetArrayItem(merge, 1))))
            return iq_fail_input(error, "merge %d must be two pieces that join to a third", number);
        number++;
    }
    rank_merges(bpe);
    return true;
}

static bool from_json(IqTokenizer *tokenizer, const cJSON *model, const cJSON *pre_tokenizer,
                      GError **error)
{
    static const char options[] =
        "{'dropout': 0, 'continuing_subword_prefix': '', 'end_of_word_suffix': '', "
        "'fuse_unk': false, 'byte_fallback': false, 'ignore_merges': false}";
    g_autoptr(GPtrArray) steps = iq_steps_list(pre_tokenizer);
    if (!iq_step_require(model, options, error) ||
        !iq_pre_tokenizer_require(steps, (const char *[]){"ByteLevel", NULL}, error) ||
        !iq_step_require(steps->pdata[0], "{'use_regex': true}", error) ||
        !iq_vocabulary_from_json(tokenizer, iq_json_get(model, "vocab"), error))
        return false;
    Bpe *bpe = tokenizer->state =
        bpe_new(json_runs, iq_json_bool(steps->pdata[0], "add_prefix_space", true));
    const char *unknown = iq_json_string(model, "unk_token", NULL);
    tokenizer->unknown = unknown ? iq_tokenizer_find(tokenizer, unknown) : -1;
    find_bytes(tokenizer, bpe, tokenizer->unknown);
    return merges_from_json(tokenizer, bpe, iq_json_get(model, "merges"), error);
}

static void to_json(const IqTokenizer *tokenizer, const bool *keep, cJSON *model)
{
    const Bpe *bpe = tokenizer->state;
    const char *const *pieces = (const char *const *)tokenizer->pieces->pdata;
    iq_json_set(model, "vocab", iq_vocabulary_to_json(tokenizer, keep));
    cJSON *merges = cJSON_AddArrayToObject(model, "merges");
    for (int m = 0; m < iq_len(bpe->merges); m++) {
        Merge merge = g_array_index(bpe->merges, Merge, m);
        const char *pair[] = {pieces[merge.left], pieces[merge.right]};
        if (keep[merge.result])
            cJSON_AddItemToArray(merges, cJSON_CreateStringArray(pair, 2));
    }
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

static void merge_run(const Bpe *bpe, const char *run, int size, GArray *ids)
{
    int symbols[LONGEST_RUN], count = 0;
    for (int i = 0; i < size; i++)
        if (bpe->bytes[(guchar)run[i]] >= 0)
            symbols[count++] = bpe->bytes[(guchar)run[i]];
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
    g_autofree char *text = bpe->adds_space ? iq_after_space(word) : g_strdup(word);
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
    .type = "BPE",
    .from_json = from_json,
    .to_json = to_json,
    .complete = complete,
    .encode = encode,
    .free = bpe_free,
};

const IqTokenizerFormat iq_roberta_format = {
    .file = "vocab.json",
    .classes = (const char *const[]){"Roberta", "Bart", "GPT2", "Longformer", NULL},
    .begin = "<s>",
    .end = "</s>",
    .pad = "<pad>",
    .unknown = "<unk>",
    .load = load,
    .save = save,
};
