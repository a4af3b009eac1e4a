/* From config.json and Transformers' tensors to an IqBert. */
#include "base/checksum.h"
#include "model/bert/family.h"

typedef struct {
    const char *type;
    const char *root; /* of the encoder, in a checkpoint with a task's head */
    const IqBertKind *kind;
    bool counts_from_padding; /* whether positions start after the padding's id */
} Family;

static const Family families[] = {
    {"bert", "bert.", &iq_classic_bert},
    {"roberta", "roberta.", &iq_classic_bert, true},
    {"xlm-roberta", "roberta.", &iq_classic_bert, true},
    {"camembert", "roberta.", &iq_classic_bert, true},
    {"electra", "electra.", &iq_classic_bert},
    {"modernbert", "model.", &iq_modern_bert},
};

/* Early checkpoints name only their class. */
static const char *read_type(const cJSON *config)
{
    const char *class =
        cJSON_GetStringValue(cJSON_GetArrayItem(iq_json_get(config, "architectures"), 0));
    return iq_json_string(config, "model_type",
                          class && g_str_has_prefix(class, "Bert") ? "bert" : "");
}

static const Family *find_family(const cJSON *config, GError **error)
{
    g_autoptr(GString) types = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(families); i++) {
        if (g_str_equal(read_type(config), families[i].type))
            return &families[i];
        const char *separator = i + 1 < G_N_ELEMENTS(families) ? ", " : " or ";
        g_string_append_printf(types, "%s%s", i ? separator : "", families[i].type);
    }
    iq_fail_input(error, "this method needs the model type %s, not \"%s\"", types->str,
                  read_type(config));
    return NULL;
}

bool iq_bert_check_family(const cJSON *config, GError **error)
{
    return find_family(config, error) != NULL;
}

bool iq_bert_counts_from_padding(const cJSON *config)
{
    const Family *family = find_family(config, NULL);
    return family && family->counts_from_padding;
}

bool iq_bert_require(const cJSON *object, const char *key, const char *value, GError **error)
{
    const char *found = iq_json_string(object, key, value);
    return g_str_equal(found, value) ||
           iq_fail_input(error, "\"%s\" must be \"%s\", not \"%s\"", key, value, found);
}

static bool read_config(IqBert *bert, const Family *family, IqBertSizes *sizes, int vocabulary,
                        GError **error)
{
    const cJSON *config = bert->config;
    if (family->counts_from_padding)
        bert->first_position = MIN(iq_json_index(config, "pad_token_id", 1), IQ_BERT_MAX_SIZE) + 1;
    iq_json_set(bert->config, "model_type", cJSON_CreateString(family->type));
    const IqDimension dimensions[] = {
        {"vocab_size", &sizes->vocabulary, 0, vocabulary, IQ_BERT_MAX_SIZE},
        {"intermediate_size", &sizes->inner_width, 0, 1, IQ_BERT_MAX_SIZE},
        {"hidden_size", &bert->width, 0, 1, IQ_BERT_MAX_SIZE},
        {"num_attention_heads", &bert->heads, 0, 1, IQ_BERT_MAX_DEPTH},
        {"num_hidden_layers", &bert->depth, 0, 1, IQ_BERT_MAX_DEPTH},
    };
    if (!iq_read_dimensions(config, dimensions, G_N_ELEMENTS(dimensions), error))
        return false;
    if (bert->width % bert->heads != 0)
        return iq_fail_input(error, "\"num_attention_heads\" must divide \"hidden_size\"");
    bert->embedding_width = bert->width;
    bert->layers = g_new0(IqBertLayer, bert->depth);
    if (!family->kind->read_config(bert, sizes, error))
        return false;
    bert->longest_window = sizes->positions - bert->first_position;
    return true;
}

static void describe_depth(cJSON *config, int depth)
{
    iq_json_set(config, "num_hidden_layers", cJSON_CreateNumber(depth));
    cJSON *types = iq_json_get(config, "layer_types");
    while (cJSON_GetArrayItem(types, depth))
        cJSON_DeleteItemFromArray(types, depth);
}

static bool choose_layers(IqBert *bert, IqBertOptions options, GError **error)
{
    if (options.layers > bert->depth)
        return iq_fail_input(error, "\"encoder.layers\" is %d, but the model has %d",
                             options.layers, bert->depth);
    bert->depth = options.layers < 0 ? bert->depth : options.layers;
    bert->frozen = options.frozen_layers < 0 ? bert->depth : options.frozen_layers;
    describe_depth(bert->config, bert->depth);
    if (bert->frozen > bert->depth)
        return iq_fail_input(error, "\"encoder.frozen_layers\" is %d, but only %d layers are kept",
                             bert->frozen, bert->depth);
    return !options.train_embeddings || bert->frozen == 0 ||
           iq_fail_input(error, "\"encoder.train_embeddings\" needs \"encoder.frozen_layers\" 0");
}

bool iq_bert_is_stored(const IqLoader *loader, const char *prefix, const char *name)
{
    g_autofree char *path = g_strconcat(prefix, name, NULL);
    return loader->weights && iq_weights_find(loader->weights, path);
}

/* Some checkpoints use another family's. */
static const char *find_root(const IqLoader *loader, const IqBertKind *kind)
{
    for (size_t i = 0; i < G_N_ELEMENTS(families); i++)
        if (iq_bert_is_stored(loader, families[i].root, kind->words))
            return families[i].root;
    return "";
}

static void load_tensors(IqBert *bert, const IqBertKind *kind, IqLoader *loader, IqBertSizes sizes,
                         IqBertOptions options)
{
    const char *root = find_root(loader, kind);
    loader->learning = options.train_embeddings ? IQ_LEARNS_SLOWLY : IQ_FROZEN;
    kind->load_embeddings(bert, loader, root, sizes);
    for (int i = 0; i < bert->depth; i++) {
        loader->learning = i < bert->frozen ? IQ_FROZEN : IQ_LEARNS_SLOWLY;
        bert->layers[i].attention.heads = bert->heads;
        kind->load_layer(bert, loader, root, sizes, i);
    }
    if (kind->final_norm && !options.is_lower_part)
        bert->final_norm.weight =
            iq_load(loader, root, kind->final_norm, (IqInit){1, 0}, DIMS(bert->width));
}

IqBert *iq_bert_new(const cJSON *config, IqLoader *loader, IqBertOptions options, GError **error)
{
    g_autoptr(IqBert) bert = g_new0(IqBert, 1);
    bert->config = cJSON_Duplicate(config, true);
    IqBertSizes sizes = {0};
    const Family *family = find_family(config, error);
    if (!family || !read_config(bert, family, &sizes, options.vocabulary, error)) {
        g_prefix_error(error, "%s: ", loader->config_path);
        return NULL;
    }
    if (!choose_layers(bert, options, error))
        return NULL;
    load_tensors(bert, family->kind, loader, sizes, options);
    return iq_loader_finish(loader, error) ? g_steal_pointer(&bert) : NULL;
}

void iq_bert_checksum(const IqBert *bert, GChecksum *checksum)
{
    for (int i = 0; bert->is_modern && i < bert->frozen; i++) {
        const AtAttention *attention = &bert->layers[i].attention;
        const double facts[] = {attention->reach, attention->rotary_base};
        iq_checksum_data(checksum, facts, sizeof facts);
    }
}

void iq_bert_free(IqBert *bert)
{
    if (!bert)
        return;
    cJSON_Delete(bert->config);
    g_free(bert->layers);
    g_free(bert);
}
