/* The unigram model of a tokenizer.json: mark the start of each word, then find the pieces whose
 * scores have the highest sum. */
#include "data/subword/characters.h"
#include "data/subword/json/pipeline.h"
#include "data/subword/json/steps.h"
#include "data/subword/subword_model.h"

#include <math.h>

#define WORD_START "▁"

enum {
    UNKNOWN_PENALTY = 10 /* below the lowest score */
};

typedef struct {
    GArray *scores; /* double, by id */
    double lowest_score;
    int longest; /* bytes */
    bool splits_at_white_space;
} Unigram;

static void unigram_free(void *state)
{
    Unigram *unigram = state;
    g_array_unref(unigram->scores);
    g_free(unigram);
}

static bool read_pre_tokenizer(Unigram *unigram, const cJSON *stage, GError **error)
{
    static const char *const types[] = {"WhitespaceSplit", "Metaspace", NULL};
    g_autoptr(GPtrArray) steps = iq_steps_list(stage);
    unigram->splits_at_white_space = steps->len > 1;
    return iq_pre_tokenizer_require(steps, types + !unigram->splits_at_white_space, error) &&
           iq_step_require(steps->pdata[steps->len - 1],
                           "{'replacement': '" WORD_START "', 'prepend_scheme': 'always', "
                           "'add_prefix_space': true, 'split': true}",
                           error);
}

static bool add_piece(IqTokenizer *tokenizer, const cJSON *pair)
{
    Unigram *unigram = tokenizer->state;
    const char *piece = cJSON_GetStringValue(cJSON_GetArrayItem(pair, 0));
    double score = cJSON_GetNumberValue(cJSON_GetArrayItem(pair, 1));
    if (!piece || strlen(piece) > IQ_LONGEST_PIECE || !isfinite(score))
        return false;
    iq_tokenizer_append(tokenizer, piece);
    g_array_append_val(unigram->scores, score);
    unigram->lowest_score = MIN(unigram->lowest_score, score);
    unigram->longest = MAX(unigram->longest, (int)strlen(piece));
    return true;
}

static bool from_json(IqTokenizer *tokenizer, const cJSON *model, const cJSON *pre_tokenizer,
                      GError **error)
{
    Unigram *unigram = tokenizer->state = g_new(Unigram, 1);
    *unigram = (Unigram){g_array_new(FALSE, FALSE, sizeof(double)), INFINITY};
    if (!read_pre_tokenizer(unigram, pre_tokenizer, error) ||
        !iq_step_require(model, "{'byte_fallback': false}", error))
        return false;
    const cJSON *vocabulary = iq_json_get(model, "vocab"), *pair;
    cJSON_ArrayForEach (pair, vocabulary)
        if (!add_piece(tokenizer, pair))
            return iq_fail_input(error, "piece %d must be a text of at most %d bytes and a score",
                                 iq_len(tokenizer->pieces), IQ_LONGEST_PIECE);
    tokenizer->unknown = iq_json_index(model, "unk_id", G_MAXINT);
    return tokenizer->unknown < iq_len(tokenizer->pieces) ||
           iq_fail_input(error, "\"unk_id\" must be the id of a piece");
}

static void to_json(const IqTokenizer *tokenizer, const bool *keep, cJSON *model)
{
    const Unigram *unigram = tokenizer->state;
    cJSON *vocabulary = cJSON_AddArrayToObject(model, "vocab");
    for (int id = 0; id < iq_len(unigram->scores); id++) {
        if (!keep[id])
            continue;
        char score[G_ASCII_DTOSTR_BUF_SIZE]; /* cJSON would round it, and so break ties */
        g_ascii_dtostr(score, sizeof score, g_array_index(unigram->scores, double, id));
        cJSON *pair = cJSON_CreateArray();
        cJSON_AddItemToArray(pair, cJSON_CreateString(tokenizer->pieces->pdata[id]));
        cJSON_AddItemToArray(pair, cJSON_CreateRaw(score));
        cJSON_AddItemToArray(vocabulary, pair);
    }
}

/* Pieces in angle brackets are bytes and sentinels. */
void iq_unigram_complete(const IqTokenizer *tokenizer, bool *keep)
{
    for (int id = 0; id < iq_len(tokenizer->pieces); id++) {
        const char *piece = tokenizer->pieces->pdata[id];
        keep[id] |= iq_piece_is_character(piece, "") ||
                    (strchr(piece, '<') && g_str_has_suffix(piece, ">"));
    }
}

/* The best way to some byte of a word, by its last piece. */
typedef struct {
    double score;
    int id, size; /* the size is 0 until there is a way */
} Path;

/* Of equal ways the first stays, whose last piece is the longest. */
static void offer(Path *from, int id, int size, double score)
{
    Path path = {from->score + score, id, size};
    if (from[size].size == 0 || path.score > from[size].score)
        from[size] = path;
}

/* Extends the way to `text` by each piece that starts there. */
static void extend(const IqTokenizer *tokenizer, char *text, Path *from)
{
    const Unigram *unigram = tokenizer->state;
    int character = (int)(g_utf8_next_char(text) - text);
    bool is_known = false;
    for (char *end = text; *end && end - text < unigram->longest;) {
        end = g_utf8_next_char(end);
        int id = iq_find_slice(tokenizer->ids, text, end);
        if (id < 0 || id >= iq_len(unigram->scores) || iq_pipeline_reserves(tokenizer, id))
            continue;
        offer(from, id, (int)(end - text), g_array_index(unigram->scores, double, id));
        is_known |= end - text == character;
    }
    if (!is_known)
        offer(from, tokenizer->unknown, character, unigram->lowest_score - UNKNOWN_PENALTY);
}

/* Encodes and empties `word`. Unknown characters in a row become one piece. */
static void flush(const IqTokenizer *tokenizer, GString *word, GArray *ids)
{
    g_autofree Path *paths = g_new0(Path, word->len + 1);
    for (char *at = word->str; *at; at = g_utf8_next_char(at))
        extend(tokenizer, at, &paths[at - word->str]);
    g_autoptr(GArray) backwards = iq_ints_new();
    int later = -1;
    for (const Path *path = paths + word->len; path > paths; later = path->id, path -= path->size)
        if (path->id != tokenizer->unknown || later != tokenizer->unknown)
            iq_ints_push(backwards, path->id);
    for (int i = iq_len(backwards) - 1; i >= 0; i--)
        iq_ints_push(ids, iq_ints(backwards)[i]);
    g_string_truncate(word, 0);
}

static void encode(const IqTokenizer *tokenizer, const char *text, GArray *ids)
{
    const Unigram *unigram = tokenizer->state;
    const gunichar word_start = g_utf8_get_char(WORD_START);
    g_autoptr(GString) word = g_string_new(NULL);
    for (; *text; text = g_utf8_next_char(text)) {
        gunichar c = g_utf8_get_char(text);
        bool is_dropped = unigram->splits_at_white_space && iq_is_white_space(c);
        bool is_start = c == ' ' || c == word_start;
        if (is_dropped || is_start)
            flush(tokenizer, word, ids);
        if (!is_dropped && word->len == 0)
            g_string_append(word, WORD_START);
        if (!is_dropped && !is_start)
            g_string_append_unichar(word, c);
    }
    flush(tokenizer, word, ids);
}

const IqSubwordModel iq_unigram = {
    .type = "Unigram",
    .from_json = from_json,
    .to_json = to_json,
    .complete = iq_unigram_complete,
    .encode = encode,
    .free = unigram_free,
};
