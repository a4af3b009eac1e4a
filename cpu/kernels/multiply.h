/* The matrix product. A tile of TILE_ROWS by TILE_VECTORS sums stays in registers. */
#pragma once

#include "cpu/kernels/vector.h"

typedef struct {
    CpuRows rows;
    CpuColumns columns;
    const float *bias;
    CpuBlock result;
} Product;

/* The sizes and `shorts` are constants wherever this is inlined. It also fetches as many cache
 * lines from `ahead` as a column has groups. */
INLINE void multiply_tile(const Product *p, ptrdiff_t row, ptrdiff_t column, int height,
                          int vectors, bool shorts, const int32_t *ahead)
{
    ptrdiff_t depth = p->rows.depth, strip = (ptrdiff_t)p->columns.depth * CPU_STRIP;
    const int32_t *left = p->rows.groups + row * depth;
    const int32_t *right = p->columns.groups + column / CPU_STRIP * strip;
    Ints sums[TILE_ROWS][TILE_VECTORS];
    UNROLLED
    for (ptrdiff_t v = 0; v < vectors; v++) {
        Ints start = UNSIGNED_BYTES && !shorts ? load_ints(p->columns.offsets + column + v * LANES)
                                               : (Ints){0};
        UNROLLED
        for (int r = 0; r < height; r++)
            sums[r][v] = start;
    }
    const int32_t *end = left + depth;
    do {
        Ints groups[TILE_VECTORS];
        UNROLLED
        for (ptrdiff_t v = 0; v < vectors; v++)
            groups[v] = load_ints(right + v * LANES / CPU_STRIP * strip + v * LANES % CPU_STRIP);
        if (!shorts && height > 1)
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

    ptrdiff_t wanted = p->result.columns - column, stride = p->result.stride;
    float edge[TILE_ROWS][TILE_VECTORS * LANES], *result = p->result.values + row * stride + column;
    bool is_whole = wanted >= (ptrdiff_t)vectors * LANES;
    const float *row_scales = p->rows.scales + row, *bias = p->bias;
    const float *column_scales = p->columns.scales + column;
    UNROLLED
    for (ptrdiff_t r = 0; r < height; r++) {
        float *target = is_whole ? result + r * stride : edge[r], scale = row_scales[r];
        UNROLLED
        for (ptrdiff_t v = 0; v < vectors; v++) {
            Floats scales = load(column_scales + v * LANES) * scale;
            Floats offsets = bias ? load(bias + column + v * LANES) : all(0);
            store_ints(target + v * LANES, (Ints)fused(to_floats(sums[r][v]), scales, offsets));
        }
    }
    for (ptrdiff_t r = 0; !is_whole && r < height; r++)
        memcpy(result + r * stride, edge[r], wanted * sizeof(float));
}

/* All rows for some columns, whose groups stay in cache while the first tiles fetch the next. */
INLINE void multiply_columns(const Product *p, int column, int vectors, bool shorts)
{
    int strips = vectors * LANES / CPU_STRIP, last = (p->columns.count - 1) / CPU_STRIP, row = 0;
    for (int tile = 0; row + TILE_ROWS <= p->rows.count; row += TILE_ROWS, tile++) {
        ptrdiff_t ahead = column / CPU_STRIP + (tile < strips ? strips + tile : 0);
        multiply_tile(p, row, column, TILE_ROWS, vectors, shorts,
                      p->columns.groups +
                          (ahead < last ? ahead : last) * p->columns.depth * CPU_STRIP);
    }
    for (; row + 2 <= p->rows.count; row += 2)
        multiply_tile(p, row, column, 2, vectors, shorts, p->columns.groups + column * (ptrdiff_t)p->columns.depth);
    if (row < p->rows.count)
        multiply_tile(p, row, column, 1, vectors, shorts, p->columns.groups);
}

INLINE void multiply_all(const Product *p, bool shorts)
{
    int column = 0, end = cpu_round_up(p->result.columns, CPU_STRIP);
    UNROLLED
    for (int vectors = TILE_VECTORS; vectors * LANES >= CPU_STRIP; vectors /= 2)
        for (; column + vectors * LANES <= end; column += vectors * LANES)
            multiply_columns(p, column, vectors, shorts);
}

static void multiply(CpuRows rows, CpuColumns columns, const float *bias, CpuBlock result)
{
    const Product product = {rows, columns, bias, result};
    if (columns.shorts)
        multiply_all(&product, true);
    else
        multiply_all(&product, false);
}
