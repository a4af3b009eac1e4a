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

/* Where a tile starts, and where its results go. */
typedef struct {
    ptrdiff_t row, column;
    const int32_t *ahead; /* a strip that a whole tile of bytes fetches meanwhile */
    float *target;
    ptrdiff_t stride;
} Place;

/* The sizes and `shorts` are constants wherever these two are inlined. */
INLINE void sum_tile(const Product *p, const Place *place, Tile sums, int height, int vectors,
                     bool shorts)
{
    ptrdiff_t depth = p->rows.depth, strip = depth * CPU_STRIP;
    const int32_t *left = p->rows.groups + place->row * depth, *end = left + depth;
    const int32_t *right = p->columns.groups + place->column * depth, *ahead = place->ahead;
    UNROLLED
    for (ptrdiff_t v = 0; v < vectors; v++) {
        Ints start = UNSIGNED_BYTES && !shorts
                         ? load_ints(p->columns.offsets + place->column + v * LANES)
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
}

INLINE void store_tile(const Product *p, const Place *place, Tile sums, int height, int vectors)
{
    const float *row_scales = p->rows.scales + place->row;
    const float *scales = p->columns.scales + place->column;
    static const float zeros[TILE_VECTORS * LANES];
    const float *bias = p->bias ? p->bias + place->column : zeros;
    float *target = place->target;
    ptrdiff_t stride = place->stride;
    UNROLLED
    for (int r = 0; r < height; r++, target += stride) {
        Floats row_scale = all(row_scales[r]);
        UNROLLED
        for (ptrdiff_t v = 0; v < vectors; v++)
            store_ints(target + v * LANES,
                       (Ints)fused(to_floats(sums[r][v]), load(scales + v * LANES) * row_scale,
                                   load(bias + v * LANES)));
    }
}

/* Each shape is a function of its own, so that it has all registers. */
typedef void TileMaker(const Product *p, const Place *place);
#define MAKER(name, height, vectors, shorts)                                                       \
    static __attribute__((noinline)) void name(const Product *p, const Place *place)               \
    {                                                                                              \
        Tile sums;                                                                                 \
        sum_tile(p, place, sums, height, vectors, shorts);                                         \
        store_tile(p, place, sums, height, vectors);                                               \
    }
#define MAKERS(name, vectors, shorts)                                                              \
    MAKER(name##_whole, TILE_ROWS, vectors, shorts)                                                \
    MAKER(name##_two, 2, vectors, shorts)                                                          \
    MAKER(name##_one, 1, vectors, shorts)                                                          \
    static TileMaker *const name[] = {name##_whole, name##_two, name##_one};

enum {
    STRIP_VECTORS = CPU_STRIP / LANES,
    HALF_VECTORS = TILE_VECTORS / 2 < STRIP_VECTORS ? STRIP_VECTORS : TILE_VECTORS / 2
};

MAKERS(wide_bytes, TILE_VECTORS, false)
MAKERS(wide_shorts, TILE_VECTORS, true)
MAKERS(half_shorts, HALF_VECTORS, true)
MAKERS(strip_bytes, STRIP_VECTORS, false)
MAKERS(strip_shorts, STRIP_VECTORS, true)

/* Covers the columns from `column` on, as far as tiles of this width fit, and returns the rest's
 * first. A tile's columns stay in cache for all rows, while the first tiles fetch the next ones. */
INLINE int multiply_columns(const Product *p, int column, TileMaker *const makers[3], int vectors)
{
    int width = vectors * LANES, end = p->result.columns;
    for (; column + width <= end; column += width)
        for (int row = 0, height, next = column + width; row < p->rows.count; row += height) {
            int left = p->rows.count - row, shape = left >= TILE_ROWS ? 0 : left >= 2 ? 1 : 2;
            ptrdiff_t ahead = next < end && next < column + 2 * width ? next : column;
            next += CPU_STRIP;
            height = (const int[]){TILE_ROWS, 2, 1}[shape];
            makers[shape](p, &(Place){row, column, p->columns.groups + ahead * p->rows.depth,
                                      p->result.values + row * p->result.stride + column,
                                      p->result.stride});
        }
    return column;
}

static void multiply(CpuRows rows, CpuColumns columns, const float *bias, CpuBlock result)
{
    const Product p = {rows, columns, bias, result};
    TileMaker *const *strips = columns.shorts ? strip_shorts : strip_bytes;
    int column = multiply_columns(&p, 0, columns.shorts ? wide_shorts : wide_bytes, TILE_VECTORS);
    if (columns.shorts)
        column = multiply_columns(&p, column, half_shorts, HALF_VECTORS);
    column = multiply_columns(&p, column, strips, STRIP_VECTORS);
    for (ptrdiff_t row = 0; column < result.columns && row < rows.count; row++) {
        float last[CPU_STRIP];
        strips[2](&p, &(Place){row, column, columns.groups, last, CPU_STRIP});
        memcpy(result.values + row * result.stride + column, last,
               (result.columns - column) * sizeof(float));
    }
}
