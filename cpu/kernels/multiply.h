/* The matrix product. A tile of TILE_ROWS by TILE_VECTORS sums stays in registers. */
#pragma once

#include "cpu/kernels/vector.h"

typedef struct {
    CpuRows rows;
    CpuColumns columns;
    const float *bias;
    CpuBlock result;
} Product;

typedef Ints Tile[TILE_ROWS][TILE_VECTORS];

/* The sizes and `shorts` are constants wherever this is inlined. A whole tile of bytes also fetches
 * the strip at `ahead`. */
INLINE void sum_tile(const Product *p, ptrdiff_t row, ptrdiff_t column, const int32_t *ahead,
                     Tile result, int height, int vectors, bool shorts)
{
    ptrdiff_t depth = p->rows.depth, strip = depth * CPU_STRIP;
    const int32_t *left = p->rows.groups + row * depth, *end = left + depth;
    const int32_t *right = p->columns.groups + column * depth;
    Tile sums;
    UNROLLED
    for (ptrdiff_t v = 0; v < vectors; v++) {
        Ints start = UNSIGNED_BYTES && !shorts ? load_ints(p->columns.offsets + column + v * LANES)
                                               : (Ints){0};
        UNROLLED
        for (int r = 0; r < height; r++)
            sums[r][v] = start;
    }
    do {
        Ints groups[TILE_VECTORS];
        UNROLLED
        for (ptrdiff_t v = 0; v < vectors; v++)
            groups[v] = load_ints(right + v * LANES / CPU_STRIP * strip + v * LANES % CPU_STRIP);
        if (!shorts && height == TILE_ROWS)
            __builtin_prefetch(ahead, 0, 2);
        UNROLLED
        for (int r = 0; r < height; r++) {
            Ints group = left[r * depth] + (Ints){0};
            UNROLLED
            for (int v = 0; v < vectors; v++)
                sums[r][v] = shorts ? dot_shorts(sums[r][v], group, groups[v])
                                    : dot_bytes(sums[r][v], group, groups[v]);
        }
        right += CPU_STRIP;
        ahead += CPU_STRIP;
    } while (++left < end);
    UNROLLED
    for (int r = 0; r < height; r++) {
        UNROLLED
        for (int v = 0; v < vectors; v++)
            result[r][v] = sums[r][v];
    }
}

INLINE void store_tile(const Product *p, ptrdiff_t row, ptrdiff_t column, Tile sums, int height,
                       int vectors)
{
    ptrdiff_t left = p->result.columns - column, stride = p->result.stride;
    float *target = p->result.values + row * stride + column;
    const float *row_scales = p->rows.scales + row;
    Floats scales[TILE_VECTORS], biases[TILE_VECTORS];
    UNROLLED
    for (ptrdiff_t v = 0; v < vectors; v++) {
        scales[v] = load(p->columns.scales + column + v * LANES);
        biases[v] = p->bias ? load(p->bias + column + v * LANES) : all(0);
    }
    for (int r = 0; r < height; r++, target += stride) {
        Floats values[TILE_VECTORS];
        UNROLLED
        for (int v = 0; v < vectors; v++)
            values[v] = fused(to_floats(sums[r][v]), scales[v] * row_scales[r], biases[v]);
        UNROLLED
        for (ptrdiff_t v = 0; v < vectors; v++)
            store_some(target + v * LANES, values[v], left - v * LANES);
    }
}

/* Each shape is a function of its own, or GCC keeps half of the sums in memory. */
typedef void TileSummer(const Product *p, ptrdiff_t row, ptrdiff_t column, const int32_t *ahead,
                        Tile result);
#define SUMMER(name, height, vectors, shorts)                                                      \
    static __attribute__((noinline)) void name(const Product *p, ptrdiff_t row, ptrdiff_t column,  \
                                               const int32_t *ahead, Tile result)                  \
    {                                                                                              \
        sum_tile(p, row, column, ahead, result, height, vectors, shorts);                          \
    }
#define SUMMERS(name, vectors, shorts)                                                             \
    SUMMER(name##_whole, TILE_ROWS, vectors, shorts)                                               \
    SUMMER(name##_two, 2, vectors, shorts)                                                         \
    SUMMER(name##_one, 1, vectors, shorts)                                                         \
    static TileSummer *const name[] = {name##_whole, name##_two, name##_one};

enum {
    STRIP_VECTORS = CPU_STRIP / LANES,
    HALF_VECTORS = TILE_VECTORS / 2 < STRIP_VECTORS ? STRIP_VECTORS : TILE_VECTORS / 2
};

SUMMERS(wide_bytes, TILE_VECTORS, false)
SUMMERS(wide_shorts, TILE_VECTORS, true)
SUMMERS(half_shorts, HALF_VECTORS, true)
SUMMERS(strip_bytes, STRIP_VECTORS, false)
SUMMERS(strip_shorts, STRIP_VECTORS, true)

/* Covers the columns from `column` on, as far as tiles of this width fit, and returns the rest's
 * first. A tile's columns stay in cache for all rows, while the first tiles fetch the next ones. */
INLINE int multiply_columns(const Product *p, int column, TileSummer *const summers[3], int vectors)
{
    int width = vectors * LANES, end = cpu_round_up(p->result.columns, CPU_STRIP);
    for (; column + width <= end; column += width)
        for (int row = 0, height, next = column + width; row < p->rows.count; row += height) {
            int left = p->rows.count - row, shape = left >= TILE_ROWS ? 0 : left >= 2 ? 1 : 2;
            ptrdiff_t ahead = next < end && next < column + 2 * width ? next : column;
            next += CPU_STRIP;
            height = (const int[]){TILE_ROWS, 2, 1}[shape];
            Tile sums;
            summers[shape](p, row, column, p->columns.groups + ahead * p->rows.depth, sums);
            store_tile(p, row, column, sums, height, vectors);
        }
    return column;
}

static void multiply(CpuRows rows, CpuColumns columns, const float *bias, CpuBlock result)
{
    const Product p = {rows, columns, bias, result};
    int column = multiply_columns(&p, 0, columns.shorts ? wide_shorts : wide_bytes, TILE_VECTORS);
    if (columns.shorts)
        column = multiply_columns(&p, column, half_shorts, HALF_VECTORS);
    multiply_columns(&p, column, columns.shorts ? strip_shorts : strip_bytes, STRIP_VECTORS);
}
