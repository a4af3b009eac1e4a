/* The engine's inner loops, once for each instruction set.
 *
 * Products are of integers, with a float scale for each row and column. They come in groups of 32
 * bits: four bytes, or two shorts where precision matters more than speed. Before a row becomes
 * bytes, each 64 values are rotated by a Hadamard matrix. That spreads an encoder's few very large
 * channels over the rest, and cancels out, since weights are rotated too.
 *
 * All sets give the same bits: integer sums are exact, and floats take the same steps in the same
 * order. Only `plain` on a processor without fused multiply-add may, rarely, round differently. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    CPU_STRIP = 16,    /* columns that are stored together; no vector has more lanes */
    CPU_ROTATION = 64, /* values that are rotated together */
    CPU_BYTE_PEAK = 127,
    /* Of the values in attention. The weights get what is left of a sum's 32 bits. */
    CPU_VALUE_PEAK = 511,
};

/* The left side of a product. */
typedef struct {
    int count, depth; /* rows, and groups in each */
    int32_t *groups;
    float *scales;
} CpuRows;

/* The right side. Its arrays are filled up to a whole strip. */
typedef struct {
    int count, depth; /* columns, and groups in each */
    bool shorts;
    int32_t *groups; /* [strips,depth,CPU_STRIP] */
    float *scales;
    int32_t *offsets; /* for bytes: -128 times each column's sum */
} CpuColumns;

/* Rows of floats. */
typedef struct {
    float *values;
    int columns;
    ptrdiff_t stride;
} CpuBlock;

typedef struct {
    const char *name;
    bool unsigned_bytes; /* its rows hold each byte plus 128 */

    /* These three fill `rows` from as many rows of `x`, with zeros after the last column. */

    /* `scratch` has room for one row of bytes, as floats. */
    void (*to_bytes)(CpuBlock x, bool gelu, float *scratch, CpuRows rows);
    void (*to_shorts)(CpuBlock x, bool gelu, int peak, float *scratch, CpuRows rows);
    /* To base 2, in shorts up to 2^peak_bits. `x` has a column for each of them. */
    void (*softmax)(CpuBlock x, int peak_bits, CpuRows rows);

    /* Fills `columns` with shorts from the columns of `x`, which has `count` rows. */
    void (*columns_to_shorts)(CpuBlock x, int count, CpuColumns columns);
    /* rows · columns + bias, which may be NULL. Writes `result.columns` of them. */
    void (*multiply)(CpuRows rows, CpuColumns columns, const float *bias, CpuBlock result);

    /* In their order. `result` may be one of them. */
    void (*sum)(const float *const *terms, int count, size_t size, float *result);
    void (*sigmoid)(const float *x, size_t size, float *result);
    /* In place. */
    void (*gated_gelu)(float *x, const float *gates, int size);
    /* In place. `bias` may be NULL. */
    void (*layer_norm)(float *x, int size, const float *weight, const float *bias, float epsilon);
    /* One step from the gates' inputs [4,size], which may be read up to a strip past their end. */
    void (*lstm_cell)(const float *gates, int size, float *cell, float *state);
} CpuKernels;

extern const CpuKernels cpu_plain, cpu_avx2, cpu_avx_vnni, cpu_avx512, cpu_avx512_vnni, cpu_neon;

/* Those in use. */
const CpuKernels *cpu_kernels(void);

static inline int cpu_round_up(int value, int multiple)
{
    return (value + multiple - 1) / multiple * multiple;
}
