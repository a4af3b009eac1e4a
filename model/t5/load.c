/* From config.json and Transformers' tensor names to an IqT5. */
#include "model/t5/layers.h"

#include <math.h>

enum {
    MAX_DEPTH = 1024,
    MAX_SIZE = 1 << 22
};

static const IqInit ones = {1, 0};

static bool read_activation(IqT5 *t5, GError **error)
{
    static const char *const names[] = {
        [T5_RELU] = "relu", [T5_GELU] = "gelu", [T5_GELU_TANH] = "gelu_new", [T5_SILU] = "silu"};
    const char *kind = iq_json_string(t5->config, "feed_forward_proj", "relu");
    bool gated = g_str_has_prefix(kind, "gated-");
    const char *name = g_str_equal(kind, "gated-gelu") ? names[T5_GELU_TANH]
                       : gated                         ? kind + strlen("gated-")
                                                       : kind;
    name = iq_json_string(t5->config, "dense_act_fn", name);
    t5->gated = iq_json_bool(t5->config, "is_gated_act", gated);
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (g_str_equal(name, names[i])) {
            t5->activation = (T5Activation)i;
            return true;
        }
    return iq_fail_input(error, "the activation \"%s\" is not supported", name);
}

bool iq_t5_check_family(const cJSON *config, GError **error)
{
    const char *family = iq_json_string(config, "model_type", "");
    return g_str_equal(family, "t5") || g_str_equal(family, "mt5") ||
           iq_fail_input(error, "this method needs the model type t5 or mt5, not \"%s\"", family);
}

static bool read_config(IqT5 *t5, int *rows, GError **error)
{
    const cJSON *config = t5->config;
    if (!iq_t5_check_family(config, error))
        return false;
    int depth = iq_json_index(config, "num_layers", 0);
    const IqDimension dimensions[] = {
        {"vocab_size", rows, 0, 1, MAX_SIZE},
        {"d_model", &t5->width, 0, 1, MAX_SIZE},
        {"d_ff", &t5->inner_width, 0, 1, MAX_SIZE},
        {"d_kv", &t5->head_width, 0, 1, MAX_DEPTH},
        {"num_heads", &t5->heads, 0, 1, MAX_DEPTH},
        {"num_layers", &t5->encoder.depth, 0, 1, MAX_DEPTH},
        {"num_decoder_layers", &t5->decoder.depth, depth, 1, MAX_DEPTH},
        {"relative_attention_num_buckets", &t5->buckets, 32, 4, MAX_DEPTH},
        {"relative_attention_max_distance", &t5->max_distance, 128,
         iq_json_index(config, "relative_attention_num_buckets", 32) / 2 + 1, MAX_SIZE},
    };
    t5->epsilon = iq_json_number(config, "layer_norm_epsilon", 1e-6);
    t5->scales_output = g_str_equal(iq_json_string(config, "model_type", ""), "t5") &&
                        iq_json_bool(config, "scale_decoder_outputs",
                                     iq_json_bool(config, "tie_word_embeddings", true));
    return iq_read_dimensions(config, dimensions, G_N_ELEMENTS(dimensions), error) &&
           read_activation(t5, error);
}

/* A random matrix keeps the variance of its input. */
static Tensor load_matrix(IqLoader *loader, const char *prefix, const char *name, int rows,
                          int columns)
{
    return iq_load(loader, prefix, name, (IqInit){0, 1 / sqrt(columns)}, DIMS(rows, columns));
}

static T5Attention load_attention(const IqT5 *t5, IqLoader *loader, const char *block, int index,
                                  const char *kind)
{
    g_autofree char *sublayer = g_strdup_printf("%slayer.%d.", block, index);
    g_autofree char *prefix = g_strconcat(sublayer, kind, NULL);
    int inner = t5->heads * t5->head_width;
    /* The queries' size makes up for the missing scale in the attention. */
    IqInit small = {0, 1 / sqrt((double)t5->width * t5->head_width)};
    T5Attention attention;
    attention.norm = iq_load(loader, sublayer, "layer_norm.weight", ones, DIMS(t5->width));
    attention.query = iq_load(loader, prefix, ".q.weight", small, DIMS(inner, t5->width));
    attention.key = load_matrix(loader, prefix, ".k.weight", inner, t5->width);
    attention.value = load_matrix(loader, prefix, ".v.weight", inner, t5->width);
    attention.output = load_matrix(loader, prefix, ".o.weight", t5->width, inner);
    return attention;
}

static T5FeedForward load_feed_forward(const IqT5 *t5, IqLoader *loader, const char *block,
                                       int index)
{
    g_autofree char *prefix = g_strdup_printf("%slayer.%d.", block, index);
    int width = t5->width, inner = t5->inner_width;
    T5FeedForward forward = {0};
    forward.norm = iq_load(loader, prefix, "layer_norm.weight", ones, DIMS(width));
    if (t5->gated)
        forward.gate = load_matrix(loader, prefix, "DenseReluDense.wi_0.weight", inner, width);
    forward.up = load_matrix(loader, prefix,
                             t5->gated ? "DenseReluDense.wi_1.weight" : "DenseReluDense.wi.weight",
                             inner, width);
    forward.down = load_matrix(loader, prefix, "DenseReluDense.wo.weight", width, inner);
    return forward;
}

static void load_stack(const IqT5 *t5, IqLoader *loader, T5Stack *stack, const char *name)
{
    stack->layers = g_new0(T5Layer, stack->depth);
    for (int i = 0; i < stack->depth; i++) {
        g_autofree char *block = g_strdup_printf("%s.block.%d.", name, i);
        T5Layer *layer = &stack->layers[i];
        layer->self = load_attention(t5, loader, block, 0, "SelfAttention");
        if (stack->is_decoder)
            layer->cross = load_attention(t5, loader, block, 1, "EncDecAttention");
        layer->feed_forward = load_feed_forward(t5, loader, block, stack->is_decoder ? 2 : 1);
    }
    stack->position_bias =
        load_matrix(loader, name, ".block.0.layer.0.SelfAttention.relative_attention_bias.weight",
                    t5->buckets, t5->heads);
    stack->norm = iq_load(loader, name, ".final_layer_norm.weight", ones, DIMS(t5->width));
}

/* New rows follow the mean and spread of the old ones, so that they start out as ordinary tokens.
 */
static Tensor with_rows(Scope *outer, Tensor table, int rows)
{
    SCOPE(s);
    if (rows <= at_size(table, 0))
        return at_keep(outer, table);
    Tensor noise = atg_randn(s, DIMS(rows - at_size(table, 0), at_size(table, 1)));
    Tensor more = atg_add(s, atg_mul(s, noise, atg_std(s, table, 0)), atg_mean(s, table, 0));
    return atg_cat(outer, TENSORS(table, more), 0);
}

/* A file that stores tied tensors once may have kept any of their names. */
static const char *embedding_name(const IqWeights *weights)
{
    static const char *const names[] = {"shared.weight", "encoder.embed_tokens.weight",
                                        "decoder.embed_tokens.weight"};
    for (size_t i = 0; weights && i < G_N_ELEMENTS(names); i++)
        if (iq_weights_find(weights, names[i]))
            return names[i];
    return names[0];
}

static void load_embeddings(IqT5 *t5, IqLoader *loader, int stored_rows, int rows)
{
    SCOPE(s);
    const char *output_name = "lm_head.weight";
    Tensor input = iq_loader_read(loader, s, embedding_name(loader->weights), (IqInit){0, 1},
                                  DIMS(stored_rows, t5->width));
    Tensor output = input;
    if (!iq_json_bool(t5->config, "tie_word_embeddings", true) ||
        (loader->weights && iq_weights_find(loader->weights, output_name)))
        output = iq_loader_read(loader, s, output_name, (IqInit){0, 1 / sqrt(t5->width)},
                                DIMS(stored_rows, t5->width));
    bool tied = at_equal(input, output);
    t5->embeddings = iq_loader_add(loader, "shared.weight", with_rows(s, input, rows));
    t5->output_rows =
        tied ? t5->embeddings : iq_loader_add(loader, output_name, with_rows(s, output, rows));
    iq_json_set(t5->config, "vocab_size", cJSON_CreateNumber(MAX(stored_rows, rows)));
    iq_json_set(t5->config, "tie_word_embeddings", cJSON_CreateBool(tied));
    iq_json_set(t5->config, "scale_decoder_outputs", cJSON_CreateBool(t5->scales_output));
}

IqT5 *iq_t5_new(const cJSON *config, IqLoader *loader, int vocabulary, GError **error)
{
    g_autoptr(IqT5) t5 = g_new0(IqT5, 1);
    t5->config = cJSON_Duplicate(config, true);
    t5->decoder.is_decoder = true;
    int rows = 0;
    if (!read_config(t5, &rows, error)) {
        g_prefix_error(error, "%s: ", loader->config_path);
        return NULL;
    }
    load_embeddings(t5, loader, rows, vocabulary);
    load_stack(t5, loader, &t5->encoder, "encoder");
    load_stack(t5, loader, &t5->decoder, "decoder");
    return iq_loader_finish(loader, error) ? g_steal_pointer(&t5) : NULL;
}

void iq_t5_free(IqT5 *t5)
{
    if (!t5)
        return;
    cJSON_Delete(t5->config);
    g_free(t5->encoder.layers);
    g_free(t5->decoder.layers);
    g_free(t5);
}

const cJSON *iq_t5_config(const IqT5 *t5)
{
    return t5->config;
}

int iq_t5_start_token(const IqT5 *t5)
{
    return iq_json_index(t5->config, "decoder_start_token_id", 0);
}

Tensor iq_t5_output_rows(const IqT5 *t5)
{
    return t5->output_rows;
}

Tensor iq_t5_embeddings(const IqT5 *t5)
{
    return t5->embeddings;
}
