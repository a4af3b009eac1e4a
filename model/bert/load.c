/* From config.json and Transformers' tensor names to an IqBert. */
#include "model/bert/bert.h"

enum {
    MAX_DEPTH = 1024,
    MAX_SIZE = 1 << 22,
    FEWEST_POSITIONS = 16
};

typedef struct {
    int vocabulary, positions, segments, inner_width;
} Sizes;

/* Early checkpoints name only their class. */
static const char *read_family(const cJSON *config)
{
    const char *class =
        cJSON_GetStringValue(cJSON_GetArrayItem(iq_json_get(config, "architectures"), 0));
    return iq_json_string(config, "model_type",
                          class && g_str_has_prefix(class, "Bert") ? "bert" : "");
}

static bool require(const cJSON *config, const char *key, const char *value, GError **error)
{
    const char *found = iq_json_string(config, key, value);
    return g_str_equal(found, value) ||
           iq_fail_input(error, "\"%s\" must be \"%s\", not \"%s\"", key, value, found);
}

bool iq_bert_check_family(const cJSON *config, GError **error)
{
    const char *family = read_family(config);
    return g_strv_contains((const char *[]){"bert", "roberta", "xlm-roberta", NULL}, family) ||
           iq_fail_input(
               error, "this method needs the model type bert, roberta or xlm-roberta, not \"%s\"",
               family);
}

static bool read_config(IqBert *bert, Sizes *sizes, int vocabulary, GError **error)
{
    const cJSON *config = bert->config;
    const char *family = read_family(config);
    if (!iq_bert_check_family(config, error))
        return false;
    if (!g_str_equal(family, "bert"))
        bert->first_position = MIN(iq_json_index(config, "pad_token_id", 1), MAX_SIZE) + 1;
    iq_json_set(bert->config, "model_type", cJSON_CreateString(family));
    bert->epsilon = iq_json_number(config, "layer_norm_eps", 1e-12);
    const IqDimension dimensions[] = {
        {"vocab_size", &sizes->vocabulary, 0, vocabulary, MAX_SIZE},
        {"max_position_embeddings", &sizes->positions, 512, bert->first_position + FEWEST_POSITIONS,
         MAX_SIZE},
        {"type_vocab_size", &sizes->segments, 2, 1, MAX_SIZE},
        {"intermediate_size", &sizes->inner_width, 0, 1, MAX_SIZE},
        {"hidden_size", &bert->width, 0, 1, MAX_SIZE},
        {"num_attention_heads", &bert->heads, 0, 1, MAX_DEPTH},
        {"num_hidden_layers", &bert->depth, 0, 1, MAX_DEPTH},
    };
    if (!iq_read_dimensions(config, dimensions, G_N_ELEMENTS(dimensions), error))
        return false;
    bert->longest_window = sizes->positions - bert->first_position;
    if (bert->width % bert->heads != 0)
        return iq_fail_input(error, "\"num_attention_heads\" must divide \"hidden_size\"");
    return require(config, "hidden_act", "gelu", error) &&
           require(config, "position_embedding_type", "absolute", error);
}

static bool choose_layers(IqBert *bert, IqBertOptions options, GError **error)
{
    if (options.layers > bert->depth)
        return iq_fail_input(error, "\"encoder.layers\" is %d, but the model has %d",
                             options.layers, bert->depth);
    bert->depth = options.layers < 0 ? bert->depth : options.layers;
    bert->frozen = options.frozen_layers < 0 ? bert->depth : options.frozen_layers;
    iq_json_set(bert->config, "num_hidden_layers", cJSON_CreateNumber(bert->depth));
    if (bert->frozen > bert->depth)
        return iq_fail_input(error, "\"encoder.frozen_layers\" is %d, but only %d layers are kept",
                             bert->frozen, bert->depth);
    return !options.train_embeddings || bert->frozen == 0 ||
           iq_fail_input(error, "\"encoder.train_embeddings\" needs \"encoder.frozen_layers\" 0");
}

static bool is_stored(const IqLoader *loader, const char *prefix, const char *name)
{
    g_autofree char *path = g_strconcat(prefix, name, NULL);
    return loader->weights && iq_weights_find(loader->weights, path);
}

/* A checkpoint with a task's head keeps the encoder under the family's name. */
static const char *find_root(const IqLoader *loader)
{
    const char *words = "embeddings.word_embeddings.weight";
    return is_stored(loader, "bert.", words)      ? "bert."
           : is_stored(loader, "roberta.", words) ? "roberta."
                                                  : "";
}

static IqBertNorm load_norm(const IqBert *bert, IqLoader *loader, const char *prefix,
                            const char *name)
{
    g_autofree char *path = g_strconcat(prefix, name, "LayerNorm.", NULL);
    bool old_names = is_stored(loader, path, "gamma");
    IqBertNorm norm;
    norm.weight =
        iq_load(loader, path, old_names ? "gamma" : "weight", (IqInit){1, 0}, DIMS(bert->width));
    norm.bias =
        iq_load(loader, path, old_names ? "beta" : "bias", (IqInit){0, 0}, DIMS(bert->width));
    return norm;
}

static void load_embeddings(IqBert *bert, IqLoader *loader, const char *root, Sizes sizes)
{
    const IqInit small = {0, 0.02};
    g_autofree char *prefix = g_strconcat(root, "embeddings.", NULL);
    bert->words = iq_load(loader, prefix, "word_embeddings.weight", small,
                          DIMS(sizes.vocabulary, bert->width));
    bert->positions = iq_load(loader, prefix, "position_embeddings.weight", small,
                              DIMS(sizes.positions, bert->width));
    bert->segments = iq_load(loader, prefix, "token_type_embeddings.weight", small,
                             DIMS(sizes.segments, bert->width));
    bert->norm = load_norm(bert, loader, prefix, "");
}

static IqBertLayer load_layer(const IqBert *bert, IqLoader *loader, const char *prefix, int inner)
{
    int width = bert->width;
    IqBertLayer layer;
    layer.projections[0] = iq_linear_load(loader, prefix, "attention.self.query", width, width, 0);
    layer.projections[1] = iq_linear_load(loader, prefix, "attention.self.key", width, width, 0);
    layer.projections[2] = iq_linear_load(loader, prefix, "attention.self.value", width, width, 0);
    layer.output = iq_linear_load(loader, prefix, "attention.output.dense", width, width, 0);
    layer.attention_norm = load_norm(bert, loader, prefix, "attention.output.");
    layer.expand = iq_linear_load(loader, prefix, "intermediate.dense", width, inner, 0);
    layer.contract = iq_linear_load(loader, prefix, "output.dense", inner, width, 0);
    layer.output_norm = load_norm(bert, loader, prefix, "output.");
    return layer;
}

IqBert *iq_bert_new(const cJSON *config, IqLoader *loader, IqBertOptions options, GError **error)
{
    g_autoptr(IqBert) bert = g_new0(IqBert, 1);
    bert->config = cJSON_Duplicate(config, true);
    Sizes sizes = {0};
    if (!read_config(bert, &sizes, options.vocabulary, error)) {
        g_prefix_error(error, "%s: ", loader->config_path);
        return NULL;
    }
    if (!choose_layers(bert, options, error))
        return NULL;
    const char *root = find_root(loader);
    loader->learning = options.train_embeddings ? IQ_LEARNS_SLOWLY : IQ_FROZEN;
    load_embeddings(bert, loader, root, sizes);
    bert->layers = g_new(IqBertLayer, bert->depth);
    for (int i = 0; i < bert->depth; i++) {
        g_autofree char *prefix = g_strdup_printf("%sencoder.layer.%d.", root, i);
        loader->learning = i < bert->frozen ? IQ_FROZEN : IQ_LEARNS_SLOWLY;
        bert->layers[i] = load_layer(bert, loader, prefix, sizes.inner_width);
    }
    return iq_loader_finish(loader, error) ? g_steal_pointer(&bert) : NULL;
}

void iq_bert_free(IqBert *bert)
{
    if (!bert)
        return;
    cJSON_Delete(bert->config);
    g_free(bert->layers);
    g_free(bert);
}
