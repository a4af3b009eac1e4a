/* Transformers has stored added tokens in three places. Each is read into one table from id to
 * text, in Transformers' order of precedence. */
#include "data/subword/subword_model.h"

enum {
    DEFAULT_SENTINELS = 100,
    MAX_SENTINELS = 10000
};

static void list_token(GHashTable *listed, gint64 id, const char *text)
{
    if (text && id >= 0 && id < G_MAXINT)
        g_hash_table_insert(listed, GINT_TO_POINTER(id), g_strdup(text));
}

static bool list_tokens(const IqTokenizer *tokenizer, const char *folder, GHashTable *listed,
                        GError **error)
{
    const cJSON *decoder = iq_json_get(tokenizer->config, "added_tokens_decoder"), *item;
    cJSON_ArrayForEach (item, decoder)
        list_token(listed, item->string ? g_ascii_strtoll(item->string, NULL, 10) : -1,
                   iq_json_string(item, "content", NULL));
    if (decoder)
        return true;
    g_autoptr(cJSON) plain = iq_json_load_optional(folder, "added_tokens.json", error);
    g_autoptr(cJSON) fast = plain ? iq_json_load_optional(folder, "tokenizer.json", error) : NULL;
    if (!fast)
        return false;
    cJSON_ArrayForEach (item, plain)
        list_token(listed, iq_json_index(plain, item->string, -1), item->string);
    const cJSON *added = iq_json_get(fast, "added_tokens");
    cJSON_ArrayForEach (item, added)
        list_token(listed, iq_json_index(item, "id", -1), iq_json_string(item, "content", NULL));
    return true;
}

static void append_sentinels(IqTokenizer *tokenizer)
{
    int count = iq_json_index(tokenizer->config, "extra_ids", DEFAULT_SENTINELS);
    for (int i = MIN(count, MAX_SENTINELS) - 1; i >= 0; i--) {
        g_autofree char *sentinel = g_strdup_printf("<extra_id_%d>", i);
        iq_tokenizer_append(tokenizer, sentinel);
    }
}

bool iq_added_tokens_load(IqTokenizer *tokenizer, const char *folder, GError **error)
{
    g_autoptr(GHashTable) listed = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    if (!list_tokens(tokenizer, folder, listed, error))
        return false;
    if (!g_hash_table_contains(listed, GINT_TO_POINTER(tokenizer->first_added)))
        append_sentinels(tokenizer);
    const char *text;
    while ((text = g_hash_table_lookup(listed, GINT_TO_POINTER(iq_len(tokenizer->pieces)))))
        iq_tokenizer_append(tokenizer, text);
    return true;
}

cJSON *iq_added_tokens_to_json(const IqTokenizer *tokenizer, const bool *keep)
{
    cJSON *decoder = cJSON_CreateObject();
    for (int id = 0, kept = 0; id < iq_len(tokenizer->pieces); kept += keep[id++]) {
        if (id < tokenizer->first_added)
            continue;
        g_autofree char *key = g_strdup_printf("%d", kept);
        cJSON *token = cJSON_AddObjectToObject(decoder, key);
        cJSON_AddStringToObject(token, "content", tokenizer->pieces->pdata[id]);
        cJSON_AddFalseToObject(token, "normalized");
        cJSON_AddTrueToObject(token, "special");
    }
    return decoder;
}
