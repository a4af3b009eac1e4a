/* One head of one sequence at a time, all in shorts: bytes would lose the many small weights. The
 * scores exist only for a few queries at a time. */
#include "cpu/linear.h"

#include <math.h>
#include <string.h>

enum {
    QUERIES_AT_ONCE = 12, /* at most a strip, whose room they share with the keys */
    TILE_COLUMNS = 64     /* of the widest kernels */
};

typedef struct {
    int width;        /* of a head */
    ptrdiff_t stride; /* from a row of queries, keys or values to the next */
    CpuInput input;
    void *keys, *values;
    float *mask, *scores;
    CpuRows weights;
    int reach;
    float *turns; /* for each position, half a head of cosines and as many sines; or NULL */
} Room;

_Static_assert(AT_JOINT_MULTIPLE % CPU_STRIP == 0, "keys and values must start a strip");

static int depth_for(int length)
{
    return cpu_round_up(length, 2 * CPU_STRIP) / 2;
}

/* In double, so that no mathematical library's last bit shows. */
static float *list_turns(Scope *s, double base, int width, int longest)
{
    float *turns = cpu_scratch(s, sizeof(float) * longest * width);
    for (int i = 0, half = width / 2; turns && i < half; i++) {
        double rate = pow(base, -(double)i / half);
        for (int t = 0; t < longest; t++) {
            float *row = turns + (ptrdiff_t)t * width;
            row[i] = (float)cos(t * rate);
            row[half + i] = (float)sin(t * rate);
        }
    }
    return turns;
}

static Room make_room(Scope *s, const AtAttention *attention, int width, ptrdiff_t stride,
                      int longest)
{
    size_t padded = (size_t)2 * depth_for(longest);
    Room room = {width, stride, cpu_input(s, cpu_short_coding(width), CPU_STRIP)};
    room.keys = cpu_scratch(s, cpu_columns_size(longest, room.input.coding.depth));
    room.values = cpu_scratch(s, cpu_columns_size(width, depth_for(longest)));
    room.mask = cpu_scratch(s, sizeof(float) * padded);
    room.scores = cpu_scratch(s, sizeof(float) * QUERIES_AT_ONCE * padded);
    room.weights.groups = cpu_scratch(s, sizeof(int32_t) * QUERIES_AT_ONCE * depth_for(longest));
    room.weights.scales = cpu_scratch(s, sizeof(float) * QUERIES_AT_ONCE);
    room.reach = attention->reach;
    room.turns =
        attention->rotary_base != 0 ? list_turns(s, attention->rotary_base, width, longest) : NULL;
    return room;
}

/* Products cover the keys' last strip, and the softmax may read one more. */
static void mask_padding(const Room *room, int length)
{
    int padded = 2 * depth_for(length);
    for (int key = 0; key < padded; key++)
        room->mask[key] = key < length ? 0 : -INFINITY;
    for (ptrdiff_t query = 0; query < QUERIES_AT_ONCE; query++)
        memcpy(room->scores + query * padded, room->mask, padded * sizeof(float));
}

/* For `count` queries from `first`. */
static void mask_far_keys(const Room *room, CpuBlock scores, int first, int count, int length)
{
    for (int query = first; query < first + count; query++, scores.values += scores.stride) {
        for (int key = 0; key < query - room->reach; key++)
            scores.values[key] = -INFINITY;
        for (int key = query + room->reach + 1; key < length; key++)
            scores.values[key] = -INFINITY;
    }
}

static void rotate(const Room *room, float *x, int length)
{
    int half = room->width / 2;
    for (ptrdiff_t t = 0; t < length; t++, x += room->stride) {
        const float *cosines = room->turns + t * room->width, *sines = cosines + half;
        for (int i = 0; i < half; i++) {
            float first = x[i], second = x[half + i];
            x[i] = first * cosines[i] - second * sines[i];
            x[half + i] = second * cosines[i] + first * sines[i];
        }
    }
}

/* Their scales also hold the scores' own, and the step from base e to base 2. */
static CpuColumns encode_keys(const Room *room, const float *x, int length)
{
    CpuColumns keys = cpu_columns_in(room->keys, length, room->input.coding.depth, true);
    for (int first = 0; first < length; first += CPU_STRIP)
        cpu_set_strip(keys, first,
                      cpu_encode(&room->input, x + first * room->stride, room->stride,
                                 cpu_min(length - first, CPU_STRIP), false));
    float factor = (float)(M_LOG2E / sqrt(room->width));
    for (int key = 0; key < length; key++)
        keys.scales[key] *= factor;
    return keys;
}

/* The largest weight is 2 to this power: as much as a short, and the sum of 32 bits, can hold. */
static int peak_bits_for(int length)
{
    int bits = 14;
    while (((int64_t)length * (CPU_VALUE_PEAK + 1) << bits) > (int64_t)INT32_MAX + 1)
        bits--;
    return bits;
}

/* A row of `x` holds the head's query, and each a third of the stride later, its key and value. */
static void attend(const Room *room, float *x, int length, CpuBlock result)
{
    const CpuKernels *kernels = cpu_kernels();
    ptrdiff_t third = room->stride / 3;
    if (room->turns) {
        rotate(room, x, length);
        rotate(room, x + third, length);
    }
    CpuColumns keys = encode_keys(room, x + third, length);
    CpuColumns values = cpu_columns_in(room->values, room->width, depth_for(length), true);
    kernels->columns_to_shorts((CpuBlock){x + 2 * third, room->width, room->stride}, length,
                               values);
    int padded = 2 * values.depth;
    CpuBlock scores = {room->scores, cpu_round_up(length, CPU_STRIP), padded};
    for (int first = 0; first < length; first += QUERIES_AT_ONCE) {
        CpuRows weights = {cpu_min(length - first, QUERIES_AT_ONCE), values.depth,
                           room->weights.groups, room->weights.scales};
        CpuRows queries =
            cpu_encode(&room->input, x + first * room->stride, room->stride, weights.count, false);
        kernels->multiply(queries, keys, room->mask, scores);
        if (room->reach > 0)
            mask_far_keys(room, scores, first, weights.count, length);
        kernels->softmax((CpuBlock){room->scores, padded, padded}, peak_bits_for(length), weights);
        kernels->multiply(weights, values, NULL, result);
        result.values += weights.count * result.stride;
    }
}

/* How many columns are projected at once: whole heads and tiles, few enough to stay in cache. */
static int band_for(int width, int heads)
{
    int band = width / heads;
    while (band < width && (band % TILE_COLUMNS != 0 || width % band != 0))
        band += width / heads;
    return band;
}

static bool get_projections(const AtAttention *attention, int width, CpuLinear layers[3])
{
    bool joint = !at_defined(attention->projections[1].weight);
    for (int i = 0; i < 3; i++) {
        CpuLinear layer = cpu_get_linear(attention->projections[joint ? 0 : i], width);
        if (!cpu_require(joint ? layer.weight.count == 3 * width && width % CPU_STRIP == 0
                               : layer.weight.count == width,
                         "attention that keeps its width"))
            return false;
        layers[i] = cpu_linear_from(layer, joint ? i * width : 0);
    }
    return true;
}

Tensor cpu_atg_self_attention(Scope *outer, Tensor x, const AtAttention *attention,
                              Tensor sequences, double dropout)
{
    SCOPE(s);
    const CpuValue *input = cpu_get(x, CPU_FLOATS);
    const CpuValue *lengths = input ? cpu_get_lengths(sequences, input->rows) : NULL;
    if (!lengths)
        return NO_TENSOR;
    int width = input->columns, heads = attention->heads, longest = 0;
    CpuLinear layers[3];
    if (!get_projections(attention, width, layers) ||
        !cpu_require(width % (attention->rotary_base != 0 ? 2 * heads : heads) == 0 && dropout == 0,
                     "whole heads, and no dropout"))
        return NO_TENSOR;
    for (int n = 0; n < lengths->columns; n++)
        longest = lengths->ints[n] > longest ? lengths->ints[n] : longest;
    int band = band_for(width, heads);
    Room room = make_room(s, attention, width / heads, (ptrdiff_t)3 * band, longest);
    CpuInput encoder = cpu_input(s, layers[0].coding, longest);
    float *projected = cpu_scratch(s, sizeof(float) * longest * room.stride);
    Tensor result;
    float *output = cpu_matrix(outer, input->rows, width, &result);
    for (int n = 0, first = 0; output && n < lengths->columns; first += lengths->ints[n++]) {
        int length = lengths->ints[n];
        mask_padding(&room, length);
        CpuRows rows = cpu_encode(&encoder, cpu_row(input, first), width, length, false);
        for (int column = 0; column < width; column += room.width) {
            for (ptrdiff_t i = 0; i < 3 && column % band == 0; i++)
                cpu_multiply_from(rows, &layers[i], column,
                                  (CpuBlock){projected + i * band, band, room.stride});
            attend(&room, projected + column % band, length,
                   (CpuBlock){output + (ptrdiff_t)first * width + column, room.width, width});
        }
    }
    return result;
}
