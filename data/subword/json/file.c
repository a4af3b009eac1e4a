/* Reads and writes tokenizer.json. Its padding, truncation and decoder have no bearing on ids. */
#include "data/subword/json/pipeline.h"
#include "data/subword/json/steps.h"
#include "data/subword/subword_model.h"

static const char file_name[] = "tokenizer.json";

/* Early files give their model no type. */
static const char *model_type(const cJSON *model)
{
    const char *implied = iq_json_get(model, "merges")                     ? "BPE"
                          : cJSON_IsArray(iq_json_get(model, "vocab"))     ? "Unigram"
                          : iq_json_get(model, "max_input_chars_per_word") ? "WordPiece"
                                                                           : "WordLevel";
    return iq_json_string(model, "type", implied);
}

static bool read_model(IqTokenizer *tokenizer, const cJSON *file, GError **error)
{
    static const IqSubwordModel *const models[] = {&iq_unigram, &iq_wordpiece, &iq_byte_bpe};
    cJSON *model = iq_json_get(file, "model");
    if (!cJSON_IsObject(model))
        return iq_fail_input(error, "\"model\" must be an object");
    const char *type = model_type(model);
    for (size_t i = 0; i < G_N_ELEMENTS(models); i++)
        if (g_str_equal(type, models[i]->type))
            tokenizer->model = models[i];
    if (!tokenizer->model)
        return iq_fail_input(error, "inquit does not implement the model \"%s\"", type);
    if (!tokenizer->model->from_json(tokenizer, model, iq_json_get(file, "pre_tokenizer"), error))
        return iq_fail_at(error, "the model \"%s\": ", type);
    tokenizer->pipeline->model_size = iq_len(tokenizer->pieces);
    cJSON_DeleteItemFromObjectCaseSensitive(model, "vocab");
    cJSON_DeleteItemFromObjectCaseSensitive(model, "merges");
    return true;
}

static bool read_added_tokens(IqTokenizer *tokenizer, const cJSON *tokens, GError **error)
{
    GHashTable *added = tokenizer->pipeline->added;
    const cJSON *token;
    cJSON_ArrayForEach (token, tokens) {
        const char *content = iq_json_string(token, "content", "");
        int id = iq_tokenizer_add(tokenizer, content);
        if (!*content || iq_json_index(token, "id", -1) != id)
            return iq_fail_input(error, "the added token \"%s\" must have a text, and the id %d",
                                 content, id);
        g_hash_table_insert(added, GINT_TO_POINTER(id), (void *)token);
    }
    tokenizer->first_added = iq_len(tokenizer->pieces);
    while (g_hash_table_contains(added, GINT_TO_POINTER(tokenizer->first_added - 1)))
        tokenizer->first_added--;
    return true;
}

static bool match_added_tokens(IqTokenizer *tokenizer, const cJSON *tokens, GError **error)
{
    const cJSON *token;
    cJSON_ArrayForEach (token, tokens) {
        int id = iq_json_index(token, "id", -1);
        if (!iq_pipeline_reserves(tokenizer, id) &&
            !iq_pipeline_match(tokenizer->pipeline, token, id, error))
            return iq_fail_at(error,
                              "the added token \"%s\": ", iq_json_string(token, "content", ""));
    }
    return true;
}

/* The items of a post-processor that hold an id. */
typedef struct {
    cJSON *begin, *end;
} Frame;

static cJSON *template_id(const cJSON *processor, const cJSON *part)
{
    const cJSON *special = iq_json_get(part, "SpecialToken");
    const cJSON *token =
        iq_json_get(iq_json_get(processor, "special_tokens"), iq_json_string(special, "id", ""));
    cJSON *ids = iq_json_get(token, "ids");
    bool is_plain = cJSON_GetArraySize(ids) == 1 && iq_json_index(special, "type_id", 0) == 0;
    return is_plain ? ids->child : NULL;
}

/* Without an end, unless the template is the text between at most one token and exactly one. */
static Frame template_frame(const cJSON *processor)
{
    const cJSON *single = iq_json_get(processor, "single");
    const cJSON *part = cJSON_GetArrayItem(single, 0);
    cJSON *begin = template_id(processor, part);
    part = begin ? part->next : part;
    if (cJSON_GetArraySize(single) != (begin ? 3 : 2) ||
        iq_json_index(iq_json_get(part, "Sequence"), "type_id", -1) != 0)
        return (Frame){0};
    return (Frame){begin, template_id(processor, part->next)};
}

static bool find_frame(const cJSON *file, Frame *frame, GError **error)
{
    g_autoptr(GPtrArray) steps = iq_steps_list(iq_json_get(file, "post_processor"));
    int framing = 0;
    for (int i = 0; i < iq_len(steps); i++) {
        const cJSON *step = steps->pdata[i];
        const char *type = iq_step_type(step);
        if (g_str_equal(type, "ByteLevel")) /* it only moves offsets */
            continue;
        framing++;
        if (g_str_equal(type, "TemplateProcessing"))
            *frame = template_frame(step);
        else if (g_str_equal(type, "BertProcessing") || g_str_equal(type, "RobertaProcessing"))
            *frame = (Frame){cJSON_GetArrayItem(iq_json_get(step, "cls"), 1),
                             cJSON_GetArrayItem(iq_json_get(step, "sep"), 1)};
        else
            return iq_step_refuse("post-processor", step, error);
    }
    return (framing == 1 && frame->end) ||
           iq_fail_input(error, "inquit implements only a \"post_processor\" that puts one token "
                                "after a text, and at most one before it");
}

static bool read_frame(IqTokenizer *tokenizer, const cJSON *file, GError **error)
{
    Frame frame = {0};
    if (!find_frame(file, &frame, error))
        return false;
    return ((!frame.begin || iq_json_to_index(frame.begin, &tokenizer->begin)) &&
            iq_json_to_index(frame.end, &tokenizer->end) &&
            MAX(tokenizer->begin, tokenizer->end) < iq_len(tokenizer->pieces)) ||
           iq_fail_input(error, "\"post_processor\" names an id that no piece has");
}

/* The token that tokenizer_config.json has under `key`, or else one of the usual names. */
static bool find_named(const IqTokenizer *tokenizer, const char *key, const char *const usual[2],
                       int *id, GError **error)
{
    const char *name = iq_json_string(iq_json_get(tokenizer->config, key), "content",
                                      iq_json_string(tokenizer->config, key, NULL));
    for (int i = 0; i < 2 && *id < 0; i++)
        *id = iq_tokenizer_find(tokenizer, name ? name : usual[i]);
    return *id >= 0 ||
           iq_fail_input(error, "the vocabulary lacks the \"%s\" %s", key, name ? name : usual[0]);
}

static bool read_description(IqTokenizer *tokenizer, GError **error)
{
    IqPipeline *pipeline = tokenizer->pipeline;
    const cJSON *file = pipeline->description, *added = iq_json_get(file, "added_tokens");
    pipeline->normalizer =
        iq_normalizer_new(iq_json_get(file, "normalizer"), tokenizer->config, error);
    return pipeline->normalizer && read_model(tokenizer, file, error) &&
           read_added_tokens(tokenizer, added, error) && read_frame(tokenizer, file, error) &&
           match_added_tokens(tokenizer, added, error) &&
           find_named(tokenizer, "pad_token", (const char *[]){"<pad>", "[PAD]"}, &tokenizer->pad,
                      error) &&
           find_named(tokenizer, "unk_token", (const char *[]){"<unk>", "[UNK]"},
                      &tokenizer->unknown, error);
}

static bool load(IqTokenizer *tokenizer, const char *folder, GError **error)
{
    g_autofree char *path = g_build_filename(folder, file_name, NULL);
    tokenizer->pipeline = iq_pipeline_new();
    return (tokenizer->pipeline->description = iq_json_load_object(path, error)) &&
           (read_description(tokenizer, error) || iq_fail_at(error, "%s: ", path));
}

/* For a token that we have added. */
static cJSON *new_special_token(const char *content)
{
    static const char *const options[] = {"single_word", "lstrip", "rstrip", "normalized"};
    cJSON *token = cJSON_CreateObject();
    cJSON_AddStringToObject(token, "content", content);
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++)
        cJSON_AddFalseToObject(token, options[i]);
    cJSON_AddTrueToObject(token, "special");
    return token;
}

static cJSON *added_tokens_to_json(const IqTokenizer *tokenizer, const bool *keep)
{
    cJSON *tokens = cJSON_CreateArray();
    for (int id = 0, kept = 0; id < iq_len(tokenizer->pieces); kept += keep[id++]) {
        const cJSON *read = g_hash_table_lookup(tokenizer->pipeline->added, GINT_TO_POINTER(id));
        if (!read && id < tokenizer->first_added)
            continue;
        cJSON *token =
            read ? cJSON_Duplicate(read, true) : new_special_token(tokenizer->pieces->pdata[id]);
        iq_json_set(token, "id", cJSON_CreateNumber(kept));
        cJSON_AddItemToArray(tokens, token);
    }
    return tokens;
}

static void renumber(const IqTokenizer *tokenizer, const bool *keep, cJSON *item)
{
    int id = 0;
    if (iq_json_to_index(item, &id) && id < iq_len(tokenizer->pieces))
        cJSON_SetNumberHelper(item, iq_tokenizer_kept_id(keep, id));
}

static void renumber_post_processor(const IqTokenizer *tokenizer, const bool *keep, cJSON *stage)
{
    g_autoptr(GPtrArray) steps = iq_steps_list(stage);
    for (int i = 0; i < iq_len(steps); i++) {
        const cJSON *step = steps->pdata[i], *tokens = iq_json_get(step, "special_tokens");
        cJSON *token, *id;
        renumber(tokenizer, keep, cJSON_GetArrayItem(iq_json_get(step, "cls"), 1));
        renumber(tokenizer, keep, cJSON_GetArrayItem(iq_json_get(step, "sep"), 1));
        cJSON_ArrayForEach (token, tokens)
            for (id = cJSON_GetArrayItem(iq_json_get(token, "ids"), 0); id; id = id->next)
                renumber(tokenizer, keep, id);
    }
}

static bool save(const IqTokenizer *tokenizer, const bool *keep, const char *folder, GError **error)
{
    g_autoptr(cJSON) file = cJSON_Duplicate(tokenizer->pipeline->description, true);
    cJSON *model = iq_json_get(file, "model");
    tokenizer->model->to_json(tokenizer, keep, model);
    iq_json_set(file, "added_tokens", added_tokens_to_json(tokenizer, keep));
    renumber(tokenizer, keep, iq_json_get(model, "unk_id"));
    renumber(tokenizer, keep, iq_json_get(iq_json_get(file, "padding"), "pad_id"));
    renumber_post_processor(tokenizer, keep, iq_json_get(file, "post_processor"));
    return iq_json_save(file, folder, file_name, error);
}

const IqTokenizerFormat iq_json_format = {
    .file = file_name,
    .classes = (const char *const[]){"PreTrained", "Tokenizers", NULL},
    .load = load,
    .save = save,
};
