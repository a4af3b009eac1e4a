/* From floats to the two sides of a product. A row that holds NaN or infinity gets such a scale. */
#pragma once

#include "cpu/kernels/functions.h"

#include <float.h>

enum {
    ROTATED_VECTORS = CPU_ROTATION / LANES
};

INLINE float largest_magnitude(Ints x)
{
    UNROLLED
    for (int distance = 1; distance < LANES; distance *= 2)
        x = larger_ints(x, (Ints)exchanged((Floats)x, distance));
    return ((Floats)x)[0];
}

/* The fast Walsh-Hadamard transform, which leaves the values 8 times as large. */
INLINE void rotate(Floats x[ROTATED_VECTORS])
{
    UNROLLED
    for (int distance = 1; distance < LANES; distance *= 2) {
        Floats signs = to_floats(((lane_numbers() & distance) != 0) | 1);
        UNROLLED
        for (int v = 0; v < ROTATED_VECTORS; v++)
            x[v] = fused(x[v], signs, exchanged(x[v], distance));
    }
    UNROLLED
    for (int distance = 1; distance < ROTATED_VECTORS; distance *= 2) {
        UNROLLED
        for (int v = 0; v < ROTATED_VECTORS; v++)
            if (v & distance) {
                Floats first = x[v - distance], second = x[v];
                x[v - distance] = first + second;
                x[v] = first - second;
            }
    }
}

/* What leads from values of this size to integers up to `peak`. */
#define FACTOR(peak, largest) ((float)(peak) / ((largest) + 1e-30F))

/* Fills `rotated` up to a whole rotation, and returns the largest magnitude there. */
INLINE float rotate_row(const float *x, int size, bool with_gelu, float *rotated)
{
    Ints largest = {0};
    for (ptrdiff_t first = 0; first < size; first += CPU_ROTATION) {
        Floats block[ROTATED_VECTORS];
        float last[CPU_ROTATION];
        const float *source = x + first;
        if (size - first < CPU_ROTATION)
            source = memcpy(memset(last, 0, sizeof last), source, (size - first) * sizeof(float));
        UNROLLED
        for (ptrdiff_t v = 0; v < ROTATED_VECTORS; v++)
            block[v] = with_gelu ? gelu(load(source + v * LANES)) : load(source + v * LANES);
        rotate(block);
        UNROLLED
        for (ptrdiff_t v = 0; v < ROTATED_VECTORS; v++) {
            largest = larger_ints(largest, magnitudes(block[v]));
            store_ints(rotated + first + v * LANES, (Ints)block[v]);
        }
    }
    return largest_magnitude(largest);
}

static void to_bytes(CpuBlock x, bool with_gelu, float *scratch, CpuRows rows)
{
    const int32_t plus_128 = UNSIGNED_BYTES ? (int32_t)0x80808080 : 0;
    for (ptrdiff_t r = 0; r < rows.count; r++) {
        const float *row = x.values + r * x.stride;
        float largest = with_gelu ? rotate_row(row, x.columns, true, scratch)
                                  : rotate_row(row, x.columns, false, scratch);
        float factor = FACTOR(CPU_BYTE_PEAK, largest);
        rows.scales[r] = largest * (1.0F / (8 * CPU_BYTE_PEAK));
        for (ptrdiff_t g = 0; g < rows.depth; g += LANES) {
            Ints parts[4];
            UNROLLED
            for (ptrdiff_t v = 0; v < 4; v++)
                parts[v] = rounded(load(scratch + 4 * g + v * LANES) * factor);
            store_ints(rows.groups + r * rows.depth + g, as_bytes(parts) ^ plus_128);
        }
    }
}

static void to_shorts(CpuBlock x, bool with_gelu, int peak, float *scratch, CpuRows rows)
{
    for (ptrdiff_t r = 0; r < rows.count; r++) {
        Ints sizes = {0};
        for (int i = 0; i < 2 * rows.depth; i += LANES) {
            Floats values = load_some(x.values + r * x.stride + i, x.columns - i);
            values = with_gelu ? gelu(values) : values;
            sizes = larger_ints(sizes, magnitudes(values));
            store_ints(scratch + i, (Ints)values);
        }
        float largest = largest_magnitude(sizes), factor = FACTOR(peak, largest);
        rows.scales[r] = largest / (float)peak;
        for (ptrdiff_t g = 0; g < rows.depth; g += LANES) {
            Ints parts[2] = {rounded(load(scratch + 2 * g) * factor),
                             rounded(load(scratch + 2 * g + LANES) * factor)};
            store_ints(rows.groups + r * rows.depth + g, as_shorts(parts));
        }
    }
}

static void columns_to_shorts(CpuBlock x, int count, CpuColumns columns)
{
    for (int c = 0; c < cpu_round_up(x.columns, CPU_STRIP); c += LANES) {
        const float *column = x.values + c;
        Ints largest = {0};
        for (int r = 0; r < count; r++)
            largest =
                larger_ints(largest, magnitudes(load_some(column + r * x.stride, x.columns - c)));
        Floats factors = FACTOR(CPU_VALUE_PEAK, (Floats)largest);
        store_ints(columns.scales + c, (Ints)((Floats)largest / CPU_VALUE_PEAK));
        int32_t *group = columns.groups + (ptrdiff_t)(c - c % CPU_STRIP) * columns.depth;
        for (int r = 0; r < 2 * columns.depth; r += 2, group += CPU_STRIP) {
            Bits pair[2] = {{0}, {0}};
            UNROLLED
            for (int i = 0; i < 2; i++)
                if (r + i < count)
                    pair[i] = (Bits)rounded(load_some(column + (r + i) * x.stride, x.columns - c) *
                                            factors);
            store_ints(group + c % CPU_STRIP, (Ints)((pair[0] & 0xFFFF) | pair[1] << 16));
        }
    }
}

/* `size` is a multiple of two vectors. */
INLINE float largest_of(const float *x, int size)
{
    Floats largest = all(-FLT_MAX);
    for (int i = 0; i < size; i += 2 * LANES)
        largest = larger(largest, larger(load(x + i), load(x + i + LANES)));
    UNROLLED
    for (int distance = 1; distance < LANES; distance *= 2)
        largest = larger(largest, exchanged(largest, distance));
    return largest[0];
}

/* The weights are divided by their sum only through the row's scale, so that sum is exact. */
static void softmax(CpuBlock x, int peak_bits, CpuRows rows)
{
    const Ints ones = 0x10001 + (Ints){0};
    for (ptrdiff_t r = 0; r < rows.count; r++)
        rows.scales[r] = largest_of(x.values + r * x.stride, x.columns);
    for (ptrdiff_t r = 0; r < rows.count; r++) {
        const float *row = x.values + r * x.stride;
        int32_t *groups = rows.groups + r * rows.depth;
        Floats largest = all(rows.scales[r]);
        Ints sums = {0};
        for (ptrdiff_t g = 0; g < rows.depth; g += LANES) {
            Ints weights = as_shorts(
                (Ints[]){whole_power_of_two(load(row + 2 * g) - largest, peak_bits),
                         whole_power_of_two(load(row + 2 * g + LANES) - largest, peak_bits)});
            sums = dot_shorts(sums, ones, weights);
            store_ints(groups + g, weights);
        }
        UNROLLED
        for (int distance = 1; distance < LANES; distance *= 2)
            sums += (Ints)exchanged((Floats)sums, distance);
        rows.scales[r] = 1 / (float)sums[0];
    }
}
