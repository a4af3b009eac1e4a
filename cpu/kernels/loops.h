/* The kernels, written once. An instruction set's file includes this after its primitives, and
 * after defining TILE_ROWS, TILE_VECTORS and UNSIGNED_BYTES. */
#pragma once

#include "cpu/kernels/multiply.h"
#include "cpu/kernels/quantize.h"

#include <math.h>

INLINE Floats sum_at(const float *const *terms, int count, ptrdiff_t index, ptrdiff_t left)
{
    Floats total = load_some(terms[0] + index, left);
    for (int t = 1; t < count; t++)
        total += load_some(terms[t] + index, left);
    return total;
}

static void sum(const float *const *terms, int count, size_t size, float *result)
{
    for (ptrdiff_t i = 0, left = (ptrdiff_t)size; left > 0; i += LANES, left -= LANES)
        store_some(result + i, sum_at(terms, count, i, left), left);
}

static void sigmoid(const float *x, size_t size, float *result)
{
    for (ptrdiff_t i = 0, left = (ptrdiff_t)size; left > 0; i += LANES, left -= LANES)
        store_some(result + i, logistic(load_some(x + i, left), 1), left);
}

/* Of x - centre, or of its squares. There are CPU_STRIP partial sums whatever LANES is. */
INLINE float mean_of(const float *x, int size, float centre, bool squared)
{
    enum {
        VECTORS = CPU_STRIP / LANES
    };
    Floats sums[VECTORS] = {{0}};
    for (int first = 0; first < size; first += CPU_STRIP) {
        UNROLLED
        for (int v = 0, i = first; v < VECTORS; v++, i += LANES) {
            Floats values = load_some(x + i, size - i) - centre;
            values = (Floats)((Ints)values & (lane_numbers() < size - i));
            sums[v] += squared ? values * values : values;
        }
    }
    UNROLLED
    for (int half = VECTORS / 2; half > 0; half /= 2)
        for (int v = 0; v < half; v++)
            sums[v] += sums[v + half];
    UNROLLED
    for (int distance = LANES / 2; distance > 0; distance /= 2)
        sums[0] += exchanged(sums[0], distance);
    return sums[0][0] / (float)size;
}

static void layer_norm(const float *x, int size, const float *weight, const float *bias,
                       float epsilon, float *result)
{
    float mean = mean_of(x, size, 0, false);
    float factor = 1 / sqrtf(mean_of(x, size, mean, true) + epsilon);
    for (int i = 0, left = size; left > 0; i += LANES, left -= LANES) {
        Floats normal = (load_some(x + i, left) - mean) * factor;
        store_some(result + i,
                   fused(normal, load_some(weight + i, left), load_some(bias + i, left)), left);
    }
}

static void lstm_cell(const float *const *terms, int count, int size, float *cell, float *state)
{
    for (ptrdiff_t i = 0, left = size, gate = size; left > 0; i += LANES, left -= LANES) {
        Floats input = logistic(sum_at(terms, count, i, left), 1);
        Floats forget = logistic(sum_at(terms, count, gate + i, left), 1);
        Floats news = hyperbolic_tangent(sum_at(terms, count, 2 * gate + i, left));
        Floats output = logistic(sum_at(terms, count, 3 * gate + i, left), 1);
        Floats kept = fused(forget, load_some(cell + i, left), input * news);
        store_some(cell + i, kept, left);
        store_some(state + i, output * hyperbolic_tangent(kept), left);
    }
}

#define KERNELS(name)                                                                              \
    {                                                                                              \
        name, UNSIGNED_BYTES, to_bytes, to_shorts, softmax, columns_to_shorts, multiply, sum,      \
            sigmoid, layer_norm, lstm_cell                                                         \
    }
