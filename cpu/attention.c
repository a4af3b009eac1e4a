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
} Room;

static int depth_for(int length)
{
    return cpu_round_up(length, 2 * CPU_STRIP) / 2;
}

static Room make_room(Scope *s, int width, ptrdiff_t stride, int longest)
{
    size_t padded = (size_t)2 * depth_for(longest);
    Room room = {width, stride, cpu_input(s, cpu_short_coding(width), CPU_STRIP)};
    room.keys = cpu_scratch(s, cpu_columns_size(longest, room.input.coding.depth));
    room.values = cpu_scratch(s, cpu_columns_size(width, depth_for(longest)));
    room.mask = cpu_scratch(s, sizeof(float) * padded);
    room.scores = cpu_scratch(s, sizeof(float) * QUERIES_AT_ONCE * padded);
    room.weights.groups = cpu_scratch(s, sizeof(int32_t) * QUERIES_AT_ONCE * depth_for(longest));
    room.weights.scales = cpu_scratch(s, sizeof(float) * QUERIES_AT_ONCE);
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

Tensor cpu_atg_self_attention(Scope *outer, Tensor x, const AtLinear projections[3],
                              Tensor sequences, int heads, double dropout)
{
    SCOPE(s);
    const CpuValue *input = cpu_get(x, CPU_FLOATS);
    const CpuValue *lengths = input ? cpu_get_lengths(sequences, input->rows) : NULL;
    if (!lengths)
        return NO_TENSOR;
    int width = input->columns, longest = 0;
    CpuLinear layers[3];
    for (int i = 0; i < 3; i++) {
        layers[i] = cpu_get_linear(projections[i], width);
        if (!cpu_require(layers[i].weight.count == width && width % heads == 0 && dropout == 0,
                         "attention that keeps its width, without dropout"))
            return NO_TENSOR;
    }
    for (int n = 0; n < lengths->columns; n++)
        longest = lengths->ints[n] > longest ? lengths->ints[n] : longest;
    int band = band_for(width, heads);
    Room room = make_room(s, width / heads, (ptrdiff_t)3 * band, longest);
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
