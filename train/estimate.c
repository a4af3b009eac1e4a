#include "train/estimate.h"

#include "infer/method.h"
#include "model/files.h"

#include <math.h>

typedef struct {
    double weights, learning; /* values */
    double per_piece;         /* bytes that a pass keeps for the backward pass */
} Size;

/* What all layers keep; with checkpointing, their inputs and what one keeps. */
static double activations(const IqConfig *config, double layers, double width, double one_layer)
{
    return config->train.gradient_checkpointing ? layers * 4 * width + one_layer
                                                : layers * one_layer;
}

static Size size_of_t5(const IqConfig *config, const cJSON *shape, bool on_cuda)
{
    const double reached_rows = 50000;
    double width = iq_json_number(shape, "d_model", 0),
           heads = iq_json_number(shape, "num_heads", 0);
    double inner = heads * iq_json_number(shape, "d_kv", 0),
           rows = iq_json_number(shape, "vocab_size", 0);
    double expanded = iq_json_number(shape, "d_ff", 0) *
                      (strstr(iq_json_string(shape, "feed_forward_proj", ""), "gated") ? 3 : 2);
    double encoder = iq_json_number(shape, "num_layers", 0),
           decoder = iq_json_number(shape, "num_decoder_layers", encoder);
    double body = width * ((4 * encoder + 8 * decoder) * inner + (encoder + decoder) * expanded);
    bool tied = iq_json_bool(shape, "tie_word_embeddings", true);
    bool is_full = config->settings.softmax == IQ_SOFTMAX_FULL &&
                   g_str_equal(iq_method_names[config->method], "partial");
    double learning_rows =
        (is_full ? rows : fmin(rows, reached_rows)) + (tied ? 0 : fmin(rows, reached_rows));
    /* CUDA's attention keeps no scores; the CPU's keeps three copies in each layer. */
    double scores = 4 * heads * config->settings.train_window;
    double layer =
        (on_cuda ? 2 : 4) * (10 * width + 6 * inner + 2 * expanded) + (on_cuda ? 0 : 3 * scores);
    return (Size){body + (tied ? 1 : 2) * rows * width, body + learning_rows * width,
                  activations(config, encoder + decoder, width, layer) + 2 * scores +
                      (is_full ? 12 * rows : 0)};
}

static Size size_of_encoder(const IqConfig *config, const cJSON *shape, bool on_cuda)
{
    const IqSettings *settings = &config->settings;
    double width = iq_json_number(shape, "hidden_size", 0),
           expanded = iq_json_number(shape, "intermediate_size", 0);
    double kept = settings->encoder.layers == IQ_UNSET
                      ? iq_json_number(shape, "num_hidden_layers", 0)
                      : settings->encoder.layers;
    double learning =
        settings->encoder.frozen_layers == IQ_UNSET ? 0 : kept - settings->encoder.frozen_layers;
    double table = iq_json_number(shape, "vocab_size", 0) * width,
           layer = width * (4 * width + 2 * expanded);
    double head = g_str_equal(iq_method_names[config->method], "spans") ? settings->spans.width : 0;
    double heads = settings->spans.heads * head * (2 * width + 20 * head);
    return (Size){
        table + kept * layer + heads,
        learning * layer + heads + (settings->encoder.train_embeddings ? table : 0),
        activations(config, learning, width, (on_cuda ? 2 : 4) * (14 * width + 2 * expanded)) +
            settings->spans.heads * head * 600};
}

bool iq_estimate_memory(const IqConfig *config, int ranks, bool on_cuda, double *gib,
                        GError **error)
{
    const double libraries = 1, bytes_in_gib = 1 << 30;
    g_autoptr(IqModelFiles) files = iq_model_files_find(config->model, error);
    g_autoptr(cJSON) shape =
        files ? iq_json_load_optional(files->folder, "config.json", error) : NULL;
    if (!shape)
        return false;
    bool is_t5 = iq_methods[config->method]->has_train_window;
    /* On a CPU, T5's largest pass is one whole window. */
    double pieces = is_t5 && !on_cuda ? config->settings.train_window : config->train.batch_pieces;
    Size size = (is_t5 ? size_of_t5 : size_of_encoder)(config, shape, on_cuda);
    /* A gradient, two moments, and maybe an average. */
    double states = (config->train.average > 0 ? 4 : 3) * size.learning / ranks;
    *gib = libraries + (4 * (size.weights + states) + size.per_piece * pieces) / bytes_in_gib;
    return true;
}
