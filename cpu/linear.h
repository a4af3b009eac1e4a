/* Linear layers, and the parts that the other layers make their products of. */
#pragma once

#include "cpu/cpu.h"

/* How rows of `size` floats become integers. Both sides of a product must agree. */
typedef struct {
    int size, depth;
    int short_peak; /* 0 for bytes */
} CpuCoding;

CpuCoding cpu_short_coding(int size);

/* Room for the left side of a product. */
typedef struct {
    CpuCoding coding;
    CpuRows rows;
    float *scratch;
} CpuInput;

CpuInput cpu_input(Scope *scope, CpuCoding coding, int most_rows);
/* The result lasts until the next call. */
CpuRows cpu_encode(const CpuInput *input, const float *x, ptrdiff_t stride, int count, bool gelu);

/* The right side, as it lies in `memory`, which has the size that cpu_columns_size gives. */
size_t cpu_columns_size(int count, int depth);
CpuColumns cpu_columns_in(void *memory, int count, int depth, bool shorts);
/* Makes rows the columns of the strip that starts at `first`, and fills it up with zeros. */
void cpu_set_strip(CpuColumns columns, int first, CpuRows rows);

typedef struct {
    CpuCoding coding;
    CpuColumns weight;
    const float *bias;
} CpuLinear;

/* The bias may be NO_TENSOR. */
CpuLinear cpu_get_linear(AtLinear layer, int inputs);
/* The layer without its outputs before `column`, which starts a strip. */
CpuLinear cpu_linear_from(CpuLinear layer, int column);
/* As many of those as `result` has columns. */
void cpu_multiply_from(CpuRows rows, const CpuLinear *layer, int column, CpuBlock result);
/* Applies the layer to `count` rows. */
void cpu_project(const float *x, int count, const CpuLinear *layer, float *result);
