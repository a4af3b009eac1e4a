#include "tests/cpu/cases.h"

#include "tch/engine.h"

#include <math.h>
#include <stdlib.h>

enum {
    MOST_BLOCKS = 32,
    MOST_SEQUENCES = 9
};

/* Each draw is a statement of its own, since compilers order arguments differently. */
struct Draw {
    Scope *scope;
    int device;
    uint32_t state;
    void *blocks[MOST_BLOCKS];
    int block_count;
};

static int between(Draw *draw, int least, int most)
{
    draw->state = draw->state * 1664525 + 1013904223;
    return least + (int)((draw->state >> 8) % (most - least + 1));
}

static void *allocate(Draw *draw, size_t size)
{
    return draw->blocks[draw->block_count++] = malloc(size);
}

static float *floats(Draw *draw, int count, float largest)
{
    float *values = allocate(draw, count * sizeof(float));
    for (int i = 0; i < count; i++)
        values[i] = largest * (float)between(draw, -9999, 9999) / 9999;
    return values;
}

static Tensor matrix(Draw *draw, int rows, int columns, float largest)
{
    return at_from_data(draw->scope, floats(draw, rows * columns, largest), AT_FLOAT32,
                        DIMS(rows, columns), draw->device);
}

static Tensor vector(Draw *draw, int size)
{
    return at_from_data(draw->scope, floats(draw, size, 1), AT_FLOAT32, DIMS(size), draw->device);
}

static Tensor indices(Draw *draw, int count, int limit)
{
    int *values = allocate(draw, count * sizeof(int));
    for (int i = 0; i < count; i++)
        values[i] = between(draw, 0, limit - 1);
    return at_from_data(draw->scope, values, AT_INT32, DIMS(count), draw->device);
}

static AtLinear layer(Draw *draw, int inputs, int outputs)
{
    float largest = 3 / sqrtf((float)inputs);
    Tensor bias = vector(draw, outputs);
    if (draw->device != AT_ENGINE)
        return (AtLinear){matrix(draw, outputs, inputs, largest), bias};
    const float *values = floats(draw, outputs * inputs, largest);
    void *packed = allocate(draw, ate_packed_size(outputs, inputs));
    ate_pack(&(AtStored){values, AT_FLOAT32, 2, outputs, inputs, inputs, 1}, packed);
    return (AtLinear){ate_packed(draw->scope, packed, outputs, inputs), bias};
}

static Tensor sequences(Draw *draw, int longest, int *rows)
{
    int count = between(draw, 1, MOST_SEQUENCES), lengths[MOST_SEQUENCES];
    *rows = 0;
    for (int n = 0; n < count; n++)
        *rows += lengths[n] = between(draw, 1, n == 1 ? longest : 20);
    return atg_sequences(draw->scope, lengths, count, draw->device);
}

static Tensor linear(Draw *draw, int least, int most)
{
    int rows = between(draw, 1, 140), inputs = between(draw, least, most);
    AtLinear weights = layer(draw, inputs, between(draw, least, most));
    return atg_linear(draw->scope, matrix(draw, rows, inputs, 5), weights.weight, weights.bias);
}

static Tensor linear_in_shorts(Draw *draw)
{
    return linear(draw, 1, 130);
}

static Tensor linear_in_bytes(Draw *draw)
{
    return linear(draw, 256, 340);
}

/* As XLM-R's states have it. */
static Tensor linear_with_one_huge_channel(Draw *draw)
{
    enum {
        ROWS = 7,
        WIDTH = 256
    };
    float *x = floats(draw, ROWS * WIDTH, 1), *weight = floats(draw, WIDTH * WIDTH, 1);
    for (int row = 0; row < WIDTH; row++) {
        x[row % ROWS * WIDTH + 9] = 100;
        weight[row * WIDTH + 9] = 0;
    }
    void *packed = allocate(draw, ate_packed_size(WIDTH, WIDTH));
    ate_pack(&(AtStored){weight, AT_FLOAT32, 2, WIDTH, WIDTH, WIDTH, 1}, packed);
    Scope *s = draw->scope;
    return atg_linear(s, at_from_data(s, x, AT_FLOAT32, DIMS(ROWS, WIDTH), draw->device),
                      draw->device == AT_ENGINE
                          ? ate_packed(s, packed, WIDTH, WIDTH)
                          : at_from_data(s, weight, AT_FLOAT32, DIMS(WIDTH, WIDTH), AT_CPU),
                      NO_TENSOR);
}

static Tensor feed_forward(Draw *draw, int width, int inner, bool gated)
{
    int rows = between(draw, 1, 130);
    AtLinear expand = layer(draw, width, gated ? 2 * inner : inner);
    AtLinear contract = layer(draw, inner, width);
    return atg_feed_forward(draw->scope, matrix(draw, rows, width, 3), expand, contract, gated);
}

static Tensor feed_forward_in_shorts(Draw *draw)
{
    int width = between(draw, 1, 70);
    return feed_forward(draw, width, between(draw, 1, 200), false);
}

static Tensor gated_feed_forward(Draw *draw)
{
    int width = between(draw, 1, 70);
    return feed_forward(draw, width, between(draw, 1, 200), true);
}

static Tensor feed_forward_in_bytes(Draw *draw)
{
    return feed_forward(draw, 130, between(draw, 505, 600), false);
}

static Tensor attention(Draw *draw, int heads, int head_width)
{
    int width = heads * head_width, rows;
    Tensor layout = sequences(draw, 300, &rows);
    AtAttention weights = {.heads = heads};
    for (int i = 0; i < 3; i++)
        weights.projections[i] = layer(draw, width, width);
    return atg_self_attention(draw->scope, matrix(draw, rows, width, 2), &weights, layout, 0);
}

static Tensor near_rotary_attention(Draw *draw)
{
    int width = AT_JOINT_MULTIPLE * between(draw, 1, 8), rows;
    Tensor layout = sequences(draw, 150, &rows);
    AtAttention weights = {{{layer(draw, width, 3 * width).weight}}, .rotary_base = 100};
    weights.heads = 1 << between(draw, 0, 2);
    weights.reach = between(draw, 1, 30);
    return atg_self_attention(draw->scope, matrix(draw, rows, width, 2), &weights, layout, 0);
}

static Tensor attention_of_any_width(Draw *draw)
{
    int heads = between(draw, 1, 3);
    return attention(draw, heads, between(draw, 1, 70));
}

static Tensor attention_in_two_bands(Draw *draw)
{
    int heads = 2 << between(draw, 0, 2);
    return attention(draw, heads, 128 / heads);
}

static Tensor lstm(Draw *draw)
{
    int size = between(draw, 1, 40), rows;
    Tensor layout = sequences(draw, 60, &rows);
    AtLstm directions[2];
    for (int i = 0; i < 2; i++) {
        directions[i].input = layer(draw, 2 * size, 4 * size);
        directions[i].state = layer(draw, size, 4 * size);
    }
    AtRows terms[2] = {{matrix(draw, rows, 2 * size, 1)}};
    terms[1].table = matrix(draw, 3, 2 * size, 1);
    terms[1].indices = indices(draw, rows, 3);
    return atg_residual_bilstm(draw->scope, terms, between(draw, 1, 2), directions, layout, 0);
}

static Tensor layer_norm(Draw *draw)
{
    int width = between(draw, 2, 200);
    Tensor weight = vector(draw, width), bias = vector(draw, width);
    Tensor x = matrix(draw, 5, width, 30);
    if (width % 2 == 0)
        return atg_normalize_sum(draw->scope, x, NO_TENSOR, weight, NO_TENSOR, 1e-5);
    return atg_normalize_sum(draw->scope, x, matrix(draw, 5, width, 3), weight, bias, 1e-5);
}

static Tensor small_operators(Draw *draw)
{
    Scope *s = draw->scope;
    int rows = between(draw, 2, 30), width = between(draw, 1, 50);
    Tensor x = matrix(draw, rows, width, 100), y = matrix(draw, rows, width, 3);
    x = atg_add(s, atg_sigmoid(s, x), atg_narrow(s, y, 0, 1, 1));
    x = atg_cat(s, TENSORS(atg_mul_scalar(s, x, 0.3), atg_sigmoid(s, y)), 1);
    x = atg_index_select(s, atg_cat(s, TENSORS(x, x), 0), 0, indices(draw, 8, 2 * rows));
    x = atg_segment_sum(s, atg_reshape(s, x, DIMS(-1, width)), indices(draw, 16, 5), 5);
    return atg_div(s, x, atg_sigmoid(s, matrix(draw, 5, 1, 1)));
}

const Case cases[] = {
    {"linear in shorts", linear_in_shorts, 5e-4},
    {"linear in bytes", linear_in_bytes, 0.012},
    {"linear with one huge channel", linear_with_one_huge_channel, 0.12}, /* 0.4 unrotated */
    {"feed-forward in shorts", feed_forward_in_shorts, 1e-3},
    {"feed-forward in bytes", feed_forward_in_bytes, 0.02},
    {"gated feed-forward", gated_feed_forward, 1e-3},
    {"attention of any width", attention_of_any_width, 4e-3},
    {"attention in two bands", attention_in_two_bands, 4e-3},
    {"near rotary attention", near_rotary_attention, 4e-3},
    {"LSTM", lstm, 5e-4},
    {"layer norm", layer_norm, 1e-6},
    {"small operators", small_operators, 1e-5},
    {NULL},
};

float *case_run(const Case *which, uint32_t seed, int device, size_t *count)
{
    SCOPE(s);
    Draw draw = {s, device, seed * 2654435761U};
    Tensor result = which->run(&draw);
    *count = at_count(result);
    float *values = at_failed() ? NULL : malloc(*count * sizeof(float));
    at_to_data(result, AT_FLOAT32, values, (int64_t)*count);
    while (draw.block_count > 0)
        free(draw.blocks[--draw.block_count]);
    return values;
}
