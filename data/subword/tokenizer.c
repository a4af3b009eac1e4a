#include "base/checksum.h"
#include "data/subword/json/pipeline.h"
#include "data/subword/subword_model.h"

static const char config_file[] = "tokenizer_config.json";

static bool find_special(const IqTokenizer *tokenizer, const char *piece, int *id, GError **error)
{
    return !piece || (*id = iq_tokenizer_find(tokenizer, piece)) >= 0 ||
           iq_fail_input(error, "the vocabulary lacks %s", piece);
}

static bool load(IqTokenizer *tokenizer, const char *folder, GError **error)
{
    const IqTokenizerFormat *format = tokenizer->format =
        iq_tokenizer_format_find(folder, tokenizer->config, error);
    if (!format || !format->load(tokenizer, folder, error))
        return false;
    tokenizer->first_added = MIN(tokenizer->first_added, iq_len(tokenizer->pieces));
    return (find_special(tokenizer, format->begin, &tokenizer->begin, error) &&
            find_special(tokenizer, format->end, &tokenizer->end, error) &&
            find_special(tokenizer, format->pad, &tokenizer->pad, error) &&
            find_special(tokenizer, format->unknown, &tokenizer->unknown, error)) ||
           iq_fail_at(error, "%s/%s: ", folder, format->file);
}

IqTokenizer *iq_tokenizer_load(const char *folder, GError **error)
{
    g_autoptr(IqTokenizer) tokenizer = g_new0(IqTokenizer, 1);
    tokenizer->first_added = G_MAXINT;
    tokenizer->begin = tokenizer->end = tokenizer->pad = tokenizer->unknown = -1;
    tokenizer->pieces = g_ptr_array_new_with_free_func(g_free);
    tokenizer->ids = g_hash_table_new(g_str_hash, g_str_equal);
    tokenizer->config = iq_json_load_optional(folder, config_file, error);
    return tokenizer->config && load(tokenizer, folder, error) ? g_steal_pointer(&tokenizer) : NULL;
}

bool iq_tokenizer_save(const IqTokenizer *tokenizer, const bool *keep, const char *folder,
                       GError **error)
{
    g_autofree bool *all = g_new(bool, tokenizer->pieces->len);
    memset(all, true, tokenizer->pieces->len);
    keep = keep ? keep : all;
    g_autoptr(cJSON) config = cJSON_Duplicate(tokenizer->config, true);
    if (tokenizer->pipeline) /* its own file lists them */
        cJSON_DeleteItemFromObjectCaseSensitive(config, "added_tokens_decoder");
    else
        iq_json_set(config, "added_tokens_decoder", iq_added_tokens_to_json(tokenizer, keep));
    return tokenizer->format->save(tokenizer, keep, folder, error) &&
           iq_json_save(config, folder, config_file, error);
}

void iq_tokenizer_free(IqTokenizer *tokenizer)
{
    if (!tokenizer)
        return;
    if (tokenizer->state)
        tokenizer->model->free(tokenizer->state);
    iq_pipeline_free(tokenizer->pipeline);
    g_hash_table_unref(tokenizer->ids);
    g_ptr_array_unref(tokenizer->pieces);
    cJSON_Delete(tokenizer->config);
    g_free(tokenizer);
}

void iq_tokenizer_encode(const IqTokenizer *tokenizer, const char *word, GArray *ids)
{
    if (tokenizer->pipeline)
        iq_pipeline_encode(tokenizer, word, ids);
    else
        tokenizer->model->encode(tokenizer, word, ids);
}

int iq_tokenizer_find(const IqTokenizer *tokenizer, const char *piece)
{
    return GPOINTER_TO_INT(g_hash_table_lookup(tokenizer->ids, piece)) - 1;
}

void iq_tokenizer_append(IqTokenizer *tokenizer, const char *piece)
{
    char *copy = g_strdup(piece);
    g_ptr_array_add(tokenizer->pieces, copy);
    g_hash_table_insert(tokenizer->ids, copy, GINT_TO_POINTER(iq_len(tokenizer->pieces)));
}

int iq_tokenizer_add(IqTokenizer *tokenizer, const char *piece)
{
    if (iq_tokenizer_find(tokenizer, piece) < 0)
        iq_tokenizer_append(tokenizer, piece);
    return iq_tokenizer_find(tokenizer, piece);
}

int iq_model_size(const IqTokenizer *tokenizer)
{
    return tokenizer->pipeline ? tokenizer->pipeline->model_size : iq_len(tokenizer->pieces);
}

bool iq_vocabulary_from_json(IqTokenizer *tokenizer, const cJSON *vocabulary, GError **error)
{
    if (!cJSON_IsObject(vocabulary))
        return iq_fail_input(error, "expected an object from pieces to ids");
    int count = cJSON_GetArraySize(vocabulary), id;
    g_autofree const char **pieces = g_new0(const char *, count + 1);
    const cJSON *item;
    cJSON_ArrayForEach (item, vocabulary) {
        if (!iq_json_to_index(item, &id) || id >= count || pieces[id])
            return iq_fail_input(error, "\"%s\" needs an id of its own below %d", item->string,
                                 count);
        pieces[id] = item->string;
    }
    for (id = 0; id < count; id++)
        iq_tokenizer_append(tokenizer, pieces[id]);
    return true;
}

cJSON *iq_vocabulary_to_json(const IqTokenizer *tokenizer, const bool *keep)
{
    cJSON *vocabulary = cJSON_CreateObject();
    for (int id = 0, kept = 0; id < iq_model_size(tokenizer); id++)
        if (keep[id])
            cJSON_AddNumberToObject(vocabulary, tokenizer->pieces->pdata[id], kept++);
    return vocabulary;
}

static bool is_added(const IqTokenizer *tokenizer, int id)
{
    return id >= tokenizer->first_added ||
           (tokenizer->pipeline &&
            g_hash_table_contains(tokenizer->pipeline->added, GINT_TO_POINTER(id)));
}

void iq_tokenizer_complete(const IqTokenizer *tokenizer, bool *keep)
{
    /* Configurations and position numbers refer to the special tokens by id, so only those that
     * follow the whole vocabulary may move. */
    const int specials[] = {tokenizer->begin, tokenizer->end, tokenizer->pad, tokenizer->unknown};
    int last_fixed = -1;
    for (size_t i = 0; i < G_N_ELEMENTS(specials); i++)
        if (specials[i] < tokenizer->first_added)
            last_fixed = MAX(last_fixed, specials[i]);
    for (int id = 0; id < iq_len(tokenizer->pieces); id++)
        keep[id] |= id <= last_fixed || is_added(tokenizer, id);
    tokenizer->model->complete(tokenizer, keep);
}

int iq_tokenizer_kept_id(const bool *keep, int id)
{
    int kept = 0;
    for (int earlier = 0; earlier < id; earlier++)
        kept += keep[earlier];
    return kept;
}

bool iq_piece_is_character(const char *piece, const char *prefix)
{
    return g_utf8_strlen(piece + (g_str_has_prefix(piece, prefix) ? strlen(prefix) : 0), -1) <= 1;
}

void iq_tokenizer_checksum(const IqTokenizer *tokenizer, GChecksum *checksum)
{
    g_autofree char *config = iq_json_line(tokenizer->config);
    iq_checksum_string(checksum, config);
    if (tokenizer->pipeline) {
        g_autofree char *description = iq_json_line(tokenizer->pipeline->description);
        iq_checksum_string(checksum, description);
    }
    for (int id = 0; id < iq_len(tokenizer->pieces); id++)
        iq_checksum_string(checksum, tokenizer->pieces->pdata[id]);
}
