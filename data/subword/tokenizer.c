#include "base/checksum.h"
#include "base/file.h"
#include "data/subword/subword_model.h"

static const IqSubwordModel *const models[] = {&iq_t5_unigram, &iq_xlmr_unigram, &iq_wordpiece,
                                               &iq_byte_bpe};
static const char config_file[] = "tokenizer_config.json";

static const IqSubwordModel *find_model(const char *folder, GError **error)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(models); i++) {
        if (iq_file_exists(folder, models[i]->file))
            return models[i];
        g_string_append_printf(names, "%s%s", i ? ", " : "", models[i]->file);
    }
    iq_fail(error, IQ_ERROR_NOT_FOUND,
            "%s: no tokenizer; copy the pretrained model's file here (%s)", folder, names->str);
    return NULL;
}

static bool find_special(const IqTokenizer *tokenizer, const char *piece, int *id, GError **error)
{
    *id = piece ? iq_tokenizer_find(tokenizer, piece) : -1;
    return !piece || *id >= 0 || iq_fail_input(error, "the vocabulary lacks %s", piece);
}

IqTokenizer *iq_tokenizer_load(const char *folder, GError **error)
{
    const IqSubwordModel *model = find_model(folder, error);
    if (!model)
        return NULL;
    g_autoptr(IqTokenizer) tokenizer = g_new0(IqTokenizer, 1);
    tokenizer->model = model;
    tokenizer->first_added = G_MAXINT;
    tokenizer->pieces = g_ptr_array_new_with_free_func(g_free);
    tokenizer->ids = g_hash_table_new(g_str_hash, g_str_equal);
    tokenizer->config = iq_json_load_optional(folder, config_file, error);
    if (!tokenizer->config || !model->load(tokenizer, folder, error))
        return NULL;
    tokenizer->first_added = MIN(tokenizer->first_added, iq_len(tokenizer->pieces));
    if (!find_special(tokenizer, model->begin, &tokenizer->begin, error) ||
        !find_special(tokenizer, model->end, &tokenizer->end, error) ||
        !find_special(tokenizer, model->pad, &tokenizer->pad, error) ||
        !find_special(tokenizer, model->unknown, &tokenizer->unknown, error)) {
        g_prefix_error(error, "%s/%s: ", folder, model->file);
        return NULL;
    }
    return g_steal_pointer(&tokenizer);
}

bool iq_tokenizer_save(const IqTokenizer *tokenizer, const bool *keep, const char *folder,
                       GError **error)
{
    g_autofree bool *all = g_new(bool, tokenizer->pieces->len);
    memset(all, true, tokenizer->pieces->len);
    keep = keep ? keep : all;
    g_autoptr(cJSON) config = cJSON_Duplicate(tokenizer->config, true);
    iq_json_set(config, "added_tokens_decoder", iq_added_tokens_to_json(tokenizer, keep));
    return tokenizer->model->save(tokenizer, keep, folder, error) &&
           iq_json_save(config, folder, config_file, error);
}

void iq_tokenizer_free(IqTokenizer *tokenizer)
{
    if (!tokenizer)
        return;
    if (tokenizer->state)
        tokenizer->model->free(tokenizer->state);
    g_hash_table_unref(tokenizer->ids);
    g_ptr_array_unref(tokenizer->pieces);
    cJSON_Delete(tokenizer->config);
    g_free(tokenizer);
}

void iq_tokenizer_encode(const IqTokenizer *tokenizer, const char *word, GArray *ids)
{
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

void iq_tokenizer_complete(const IqTokenizer *tokenizer, bool *keep)
{
    /* Configurations and position numbers refer to the special tokens by id, so none may move. */
    int last_special =
        MAX(MAX(tokenizer->begin, tokenizer->end), MAX(tokenizer->pad, tokenizer->unknown));
    for (int id = 0; id < iq_len(tokenizer->pieces); id++)
        keep[id] |= id <= last_special || id >= tokenizer->first_added;
    tokenizer->model->complete(tokenizer, keep);
}

bool iq_piece_is_character(const char *piece, const char *prefix)
{
    return g_utf8_strlen(piece + (g_str_has_prefix(piece, prefix) ? strlen(prefix) : 0), -1) <= 1;
}

void iq_tokenizer_checksum(const IqTokenizer *tokenizer, GChecksum *checksum)
{
    g_autofree char *config = iq_json_line(tokenizer->config);
    iq_checksum_string(checksum, config);
    for (int id = 0; id < iq_len(tokenizer->pieces); id++)
        iq_checksum_string(checksum, tokenizer->pieces->pdata[id]);
}
