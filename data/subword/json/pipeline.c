#include "data/subword/json/pipeline.h"

#include "data/subword/json/steps.h"
#include "data/subword/subword_model.h"

IqPipeline *iq_pipeline_new(void)
{
    IqPipeline *pipeline = g_new0(IqPipeline, 1);
    pipeline->added = g_hash_table_new(NULL, NULL);
    pipeline->raw.ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    pipeline->normalized.ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return pipeline;
}

void iq_pipeline_free(IqPipeline *pipeline)
{
    if (!pipeline)
        return;
    iq_normalizer_free(pipeline->normalizer);
    g_hash_table_unref(pipeline->normalized.ids);
    g_hash_table_unref(pipeline->raw.ids);
    g_hash_table_unref(pipeline->added);
    cJSON_Delete(pipeline->description);
    g_free(pipeline);
}

/* For a T5 model all added tokens are markup, such as the tags of its targets. */
bool iq_pipeline_reserves(const IqTokenizer *tokenizer, int id)
{
    const cJSON *token = g_hash_table_lookup(tokenizer->pipeline->added, GINT_TO_POINTER(id));
    return token && (tokenizer->begin < 0 || iq_json_bool(token, "special", false));
}

bool iq_pipeline_match(IqPipeline *pipeline, const cJSON *token, int id, GError **error)
{
    const char *content = iq_json_string(token, "content", "");
    bool normalized = iq_json_bool(token, "normalized", true);
    g_autofree char *text =
        normalized ? iq_normalize(pipeline->normalizer, content) : g_strdup(content);
    if (strlen(text) > IQ_LONGEST_PIECE)
        return iq_fail_input(error, "it is longer than the limit of %d bytes", IQ_LONGEST_PIECE);
    if (!iq_step_require(token, "{'single_word': false, 'lstrip': false, 'rstrip': false}", error))
        return false;
    IqAddedTokens *tokens = normalized ? &pipeline->normalized : &pipeline->raw;
    int *longest = &tokens->longest[(guchar)*text];
    *longest = MAX(*longest, (int)strlen(text));
    g_hash_table_insert(tokens->ids, g_steal_pointer(&text), GINT_TO_POINTER(id + 1));
    return true;
}

/* The longest token that starts at `text`, with its `size`; -1 if there is none. */
static int find_token(const IqAddedTokens *tokens, char *text, size_t *size)
{
    for (*size = strnlen(text, tokens->longest[(guchar)*text]); *size > 0; --*size) {
        int id = iq_find_slice(tokens->ids, text, text + *size);
        if (id >= 0)
            return id;
    }
    return -1;
}

/* Gives what lies between the tokens to `encode`, and overwrites `text`. */
static void cut_out(const IqTokenizer *tokenizer, const IqAddedTokens *tokens, char *text,
                    void (*encode)(const IqTokenizer *, const char *, GArray *), GArray *ids)
{
    for (char *at = text; *at;) {
        size_t size = 0;
        int id = find_token(tokens, at, &size);
        if (id < 0) {
            at = g_utf8_next_char(at);
            continue;
        }
        *at = '\0';
        encode(tokenizer, text, ids);
        iq_ints_push(ids, id);
        text = at += size;
    }
    encode(tokenizer, text, ids);
}

static void encode_raw(const IqTokenizer *tokenizer, const char *text, GArray *ids)
{
    const IqPipeline *pipeline = tokenizer->pipeline;
    g_autofree char *normal = iq_normalize(pipeline->normalizer, text);
    cut_out(tokenizer, &pipeline->normalized, normal, tokenizer->model->encode, ids);
}

void iq_pipeline_encode(const IqTokenizer *tokenizer, const char *word, GArray *ids)
{
    g_autofree char *text = iq_after_space(word);
    cut_out(tokenizer, &tokenizer->pipeline->raw, text, encode_raw, ids);
}
