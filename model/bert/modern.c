/* ModernBERT's configuration, as Transformers 4 and 5 write it, and its tensor names. */
#include "model/bert/family.h"

#include <math.h>

static const char words[] = "embeddings.tok_embeddings.weight";

typedef struct {
    const char *name, *old_base_key;
    double default_base;
} LayerType;

static const LayerType global = {"full_attention", "global_rope_theta", 160000};
static const LayerType local = {"sliding_attention", "local_rope_theta", 10000};

static bool read_rotation(const cJSON *config, const LayerType *type, double *base, GError **error)
{
    const cJSON *parameters = iq_json_get(iq_json_get(config, "rope_parameters"), type->name);
    *base = iq_json_number(parameters, "rope_theta",
                           iq_json_number(config, type->old_base_key, type->default_base));
    if (!isfinite(*base) || *base <= 0)
        return iq_fail_input(error, "\"rope_theta\" must be above 0");
    return iq_bert_require(parameters, "rope_type", "default", error);
}

static bool read_layers(IqBert *bert, int span, int period, GError **error)
{
    const cJSON *listed = iq_json_get(bert->config, "layer_types");
    for (int i = 0; i < bert->depth; i++) {
        const char *name = listed ? cJSON_GetStringValue(cJSON_GetArrayItem(listed, i))
                                  : (i % period == 0 ? global : local).name;
        bool is_local = g_strcmp0(name, local.name) == 0;
        if (!is_local && g_strcmp0(name, global.name) != 0)
            return iq_fail_input(error, "\"layer_types\" must have \"%s\" or \"%s\" for layer %d",
                                 global.name, local.name, i);
        AtAttention *attention = &bert->layers[i].attention;
        attention->reach = is_local ? span / 2 : 0;
        if (!read_rotation(bert->config, is_local ? &local : &global, &attention->rotary_base,
                           error))
            return false;
    }
    return true;
}

static bool check_options(const IqBert *bert, GError **error)
{
    static const char *const lacking[] = {"attention_bias", "mlp_bias", "norm_bias",
                                          "rope_scaling"};
    for (size_t i = 0; i < G_N_ELEMENTS(lacking); i++) {
        const cJSON *value = iq_json_get(bert->config, lacking[i]);
        if (value && !cJSON_IsFalse(value))
            return iq_fail_input(error, "inquit does not implement \"%s\"", lacking[i]);
    }
    if (bert->width % AT_JOINT_MULTIPLE != 0 || bert->width / bert->heads % 2 != 0)
        return iq_fail_input(error,
                             "\"hidden_size\" must be a multiple of %d, and even for each head",
                             AT_JOINT_MULTIPLE);
    return iq_bert_require(bert->config, "hidden_activation", "gelu", error);
}

static bool read_config(IqBert *bert, IqBertSizes *sizes, GError **error)
{
    int span = 0, period = 0;
    const IqDimension dimensions[] = {
        {"max_position_embeddings", &sizes->positions, 8192, IQ_BERT_FEWEST_POSITIONS,
         IQ_BERT_MAX_SIZE},
        {"local_attention", &span, 128, 2, IQ_BERT_MAX_SIZE},
        {"global_attn_every_n_layers", &period, 3, 1, IQ_BERT_MAX_SIZE},
    };
    bert->is_modern = true;
    bert->epsilon = iq_json_number(bert->config, "norm_eps", 1e-5);
    return iq_read_dimensions(bert->config, dimensions, G_N_ELEMENTS(dimensions), error) &&
           check_options(bert, error) && read_layers(bert, span, period, error);
}

static IqBertNorm load_norm(const IqBert *bert, IqLoader *loader, const char *prefix,
                            const char *name)
{
    return (IqBertNorm){iq_load(loader, prefix, name, (IqInit){1, 0}, DIMS(bert->width))};
}

static void load_embeddings(IqBert *bert, IqLoader *loader, const char *root, IqBertSizes sizes)
{
    bert->words =
        iq_load(loader, root, words, (IqInit){0, 0.02}, DIMS(sizes.vocabulary, bert->width));
    bert->norm = load_norm(bert, loader, root, "embeddings.norm.weight");
}

static void load_layer(IqBert *bert, IqLoader *loader, const char *root, IqBertSizes sizes,
                       int index)
{
    g_autofree char *prefix = g_strdup_printf("%slayers.%d.", root, index);
    int width = bert->width, inner = sizes.inner_width;
    IqBertLayer *layer = &bert->layers[index];
    if (index > 0) /* the embeddings have just been normalised */
        layer->attention_norm = load_norm(bert, loader, prefix, "attn_norm.weight");
    layer->attention.projections[0] =
        iq_unbiased_load(loader, prefix, "attn.Wqkv", width, 3 * width);
    layer->output = iq_unbiased_load(loader, prefix, "attn.Wo", width, width);
    layer->feed_forward_norm = load_norm(bert, loader, prefix, "mlp_norm.weight");
    layer->expand = iq_unbiased_load(loader, prefix, "mlp.Wi", width, 2 * inner);
    layer->contract = iq_unbiased_load(loader, prefix, "mlp.Wo", inner, width);
}

const IqBertKind iq_modern_bert = {
    .words = words,
    .read_config = read_config,
    .load_embeddings = load_embeddings,
    .load_layer = load_layer,
    .final_norm = "final_norm.weight",
};
