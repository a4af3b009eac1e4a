/* The configuration and tensor names of BERT, its RoBERTa kin and ELECTRA. */
#include "model/bert/family.h"

enum {
    ELECTRA_EMBEDDING_WIDTH = 128
};

static bool read_config(IqBert *bert, IqBertSizes *sizes, GError **error)
{
    const cJSON *config = bert->config;
    bool is_electra = g_str_equal(iq_json_string(config, "model_type", ""), "electra");
    bert->epsilon = iq_json_number(config, "layer_norm_eps", 1e-12);
    const IqDimension dimensions[] = {
        {"max_position_embeddings", &sizes->positions, 512,
         bert->first_position + IQ_BERT_FEWEST_POSITIONS, IQ_BERT_MAX_SIZE},
        {"type_vocab_size", &sizes->segments, 2, 1, IQ_BERT_MAX_SIZE},
    };
    const IqDimension narrow = {"embedding_size", &bert->embedding_width, ELECTRA_EMBEDDING_WIDTH,
                                1, IQ_BERT_MAX_SIZE};
    return iq_read_dimensions(config, dimensions, G_N_ELEMENTS(dimensions), error) &&
           (!is_electra || iq_read_dimensions(config, &narrow, 1, error)) &&
           iq_bert_require(config, "hidden_act", "gelu", error) &&
           iq_bert_require(config, "position_embedding_type", "absolute", error);
}

static IqBertNorm load_norm(IqLoader *loader, const char *prefix, const char *name, int width)
{
    g_autofree char *path = g_strconcat(prefix, name, "LayerNorm.", NULL);
    bool old_names = iq_bert_is_stored(loader, path, "gamma");
    IqBertNorm norm;
    norm.weight =
        iq_load(loader, path, old_names ? "gamma" : "weight", (IqInit){1, 0}, DIMS(width));
    norm.bias = iq_load(loader, path, old_names ? "beta" : "bias", (IqInit){0, 0}, DIMS(width));
    return norm;
}

static void load_embeddings(IqBert *bert, IqLoader *loader, const char *root, IqBertSizes sizes)
{
    const IqInit small = {0, 0.02};
    int width = bert->embedding_width;
    g_autofree char *prefix = g_strconcat(root, "embeddings.", NULL);
    bert->words =
        iq_load(loader, prefix, "word_embeddings.weight", small, DIMS(sizes.vocabulary, width));
    bert->positions =
        iq_load(loader, prefix, "position_embeddings.weight", small, DIMS(sizes.positions, width));
    bert->segments =
        iq_load(loader, prefix, "token_type_embeddings.weight", small, DIMS(sizes.segments, width));
    bert->norm = load_norm(loader, prefix, "", width);
    if (width != bert->width)
        bert->widen = iq_linear_load(loader, root, "embeddings_project", width, bert->width, 0);
}

static void load_layer(IqBert *bert, IqLoader *loader, const char *root, IqBertSizes sizes,
                       int index)
{
    g_autofree char *prefix = g_strdup_printf("%sencoder.layer.%d.", root, index);
    int width = bert->width, inner = sizes.inner_width;
    IqBertLayer *layer = &bert->layers[index];
    AtLinear *projections = layer->attention.projections;
    projections[0] = iq_linear_load(loader, prefix, "attention.self.query", width, width, 0);
    projections[1] = iq_linear_load(loader, prefix, "attention.self.key", width, width, 0);
    projections[2] = iq_linear_load(loader, prefix, "attention.self.value", width, width, 0);
    layer->output = iq_linear_load(loader, prefix, "attention.output.dense", width, width, 0);
    layer->attention_norm = load_norm(loader, prefix, "attention.output.", width);
    layer->expand = iq_linear_load(loader, prefix, "intermediate.dense", width, inner, 0);
    layer->contract = iq_linear_load(loader, prefix, "output.dense", inner, width, 0);
    layer->feed_forward_norm = load_norm(loader, prefix, "output.", width);
}

const IqBertKind iq_classic_bert = {
    .words = "embeddings.word_embeddings.weight",
    .read_config = read_config,
    .load_embeddings = load_embeddings,
    .load_layer = load_layer,
};
