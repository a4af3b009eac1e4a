/* The kernels, written once. An instruction set's file includes this after its primitives, and
 * after defining TILE_ROWS, TILE_VECTORS and UNSIGNED_BYTES. */
#pragma once

#include "cpu/kernels/multiply.h"
#include "cpu/kernels/quantize.h"

#include <math.h>

static void sum(const float *const *terms, int count, size_t size, float *result)
{
    enum {
        VECTORS = 4,
        STEP = VECTORS * LANES
    };
    ptrdiff_t i = 0, left = (ptrdiff_t)size;
    for (; left >= STEP; i += STEP, left -= STEP) {
        Floats totals[VECTORS];
        UNROLLED
        for (ptrdiff_t v = 0; v < VECTORS; v++)
            totals[v] = load(terms[0] + i + v * LANES);
        for (int t = 1; t < count; t++) {
            UNROLLED
            for (ptrdiff_t v = 0; v < VECTORS; v++)
                totals[v] += load(terms[t] + i + v * LANES);
        }
        UNROLLED
        for (ptrdiff_t v = 0; v < VECTORS; v++)
            store_ints(result + i + v * LANES, (Ints)totals[v]);
    }
    for (; left > 0; i += LANES, left -= LANES) {
        Floats total = load_some(terms[0] + i, left);
        for (int t = 1; t < count; t++)
            total += load_some(terms[t] + i, left);
        store_some(result + i, total, left);
    }
}

static void sigmoid(const float *x, size_t size, float *result)
{
    for (ptrdiff_t i = 0, left = (ptrdiff_t)size; left > 0; i += LANES, left -= LANES)
        store_some(result + i, logistic(load_some(x + i, left)), left);
}

static void gated_gelu(float *x, const float *gates, int size)
{
    for (int i = 0, left = size; left > 0; i += LANES, left -= LANES)
        store_some(x + i, gelu(load_some(x + i, left)) * load_some(gates + i, left), left);
}

/* Of x - centre, or of its squares. There are as many partial sums whatever LANES is. */
INLINE float mean_of(const float *x, int size, float centre, bool squared)
{
    enum {
        PARTS = 2 * CPU_STRIP,
        VECTORS = PARTS / LANES
    };
    Floats sums[VECTORS] = {{0}};
    int first = 0;
    for (; first + PARTS <= size; first += PARTS) {
        UNROLLED
        for (int v = 0, i = first; v < VECTORS; v++, i += LANES) {
            Floats values = load(x + i) - centre;
            sums[v] += squared ? values * values : values;
        }
    }
    float rest = 0;
    for (; first < size; first++)
        rest += squared ? (x[first] - centre) * (x[first] - centre) : x[first] - centre;
    UNROLLED
    for (int half = VECTORS / 2; half > 0; half /= 2)
        for (int v = 0; v < half; v++)
            sums[v] += sums[v + half];
    UNROLLED
    for (int distance = LANES / 2; distance > 0; distance /= 2)
        sums[0] += exchanged(sums[0], distance);
    return (sums[0][0] + rest) / (float)size;
}

static void layer_norm(float *x, int size, const float *weight, const float *bias, float epsilon)
{
    float mean = mean_of(x, size, 0, false);
    float factor = 1 / sqrtf(mean_of(x, size, mean, true) + epsilon);
    for (int i = 0, left = size; left > 0; i += LANES, left -= LANES) {
        Floats normal = (load_some(x + i, left) - mean) * factor;
        Floats offsets = bias ? load_some(bias + i, left) : all(0);
        store_some(x + i, fused(normal, load_some(weight + i, left), offsets), left);
    }
}

static void lstm_cell(const float *gates, int size, float *cell, float *state)
{
    const float *input = gates, *forget = input + size, *news = forget + size,
                *output = news + size;
    for (ptrdiff_t i = 0; i < size; i += LANES) {
        Floats added = gated_tangent(load(input + i), load(news + i));
        store_some(cell + i,
                   fused(logistic(load(forget + i)), load_some(cell + i, size - i), added),
                   size - i);
    }
    for (ptrdiff_t i = 0; i < size; i += LANES)
        store_some(state + i, gated_tangent(load(output + i), load_some(cell + i, size - i)),
                   size - i);
}

#define KERNELS(name)                                                                              \
    {                                                                                              \
        name, UNSIGNED_BYTES, to_bytes, to_shorts, softmax, columns_to_shorts, multiply, sum,      \
            sigmoid, gated_gelu, layer_norm, lstm_cell                                             \
    }
