#include "cpu/linear.h"

#include <math.h>
#include <string.h>

enum {
    /* A smaller matrix costs little in shorts, and is often the one that decides. */
    FEWEST_BYTES = 1 << 16,
    MOST_INPUTS = 1 << 17, /* whose products fit a sum of 32 bits */
    /* So many rows, with their results, stay in the second cache. A multiple of every tile. */
    ROWS_AT_ONCE = 120,
    HIDDEN_ROWS_AT_ONCE = 60,
};

CpuCoding cpu_short_coding(int size)
{
    return (CpuCoding){size, cpu_round_up(size, 2 * CPU_STRIP) / 2,
                       cpu_min((int)sqrt((double)INT32_MAX / size), INT16_MAX)};
}

static CpuCoding coding_of(int outputs, int inputs)
{
    return (int64_t)outputs * inputs < FEWEST_BYTES
               ? cpu_short_coding(inputs)
               : (CpuCoding){inputs, cpu_round_up(inputs, CPU_ROTATION) / 4, 0};
}

CpuInput cpu_input(Scope *scope, CpuCoding coding, int most_rows)
{
    CpuInput input = {coding, {most_rows, coding.depth}};
    input.rows.groups = cpu_scratch(scope, sizeof(int32_t) * most_rows * coding.depth);
    input.rows.scales = cpu_scratch(scope, sizeof(float) * most_rows);
    input.scratch = cpu_scratch(scope, sizeof(float) * 4 * coding.depth);
    return input;
}

CpuRows cpu_encode(const CpuInput *input, const float *x, ptrdiff_t stride, int count, bool gelu)
{
    CpuRows rows = input->rows;
    rows.count = count;
    CpuBlock block = {(float *)x, input->coding.size, stride};
    if (input->coding.short_peak)
        cpu_kernels()->to_shorts(block, gelu, input->coding.short_peak, input->scratch, rows);
    else
        cpu_kernels()->to_bytes(block, gelu, input->scratch, rows);
    return rows;
}

size_t cpu_columns_size(int count, int depth)
{
    return sizeof(int32_t) * cpu_round_up(count, CPU_STRIP) * (depth + 2);
}

CpuColumns cpu_columns_in(void *memory, int count, int depth, bool shorts)
{
    ptrdiff_t padded = cpu_round_up(count, CPU_STRIP);
    int32_t *groups = memory, *offsets = groups + padded * depth;
    return (CpuColumns){count, depth, shorts, groups, (float *)(offsets + padded), offsets};
}

static int32_t sum_bytes(const int32_t *groups, int count, uint8_t flip)
{
    int32_t sum = 0;
    for (int i = 0; i < 4 * count; i++)
        sum += (int8_t)(((const uint8_t *)groups)[i] ^ flip);
    return sum;
}

void cpu_set_strip(CpuColumns columns, int first, CpuRows rows)
{
    uint8_t flip = !columns.shorts && cpu_kernels()->unsigned_bytes ? 0x80 : 0;
    int32_t *strip = columns.groups + (ptrdiff_t)first * columns.depth;
    for (ptrdiff_t c = 0; c < CPU_STRIP; c++) {
        bool exists = c < rows.count;
        const int32_t *row = rows.groups + (exists ? c * rows.depth : 0);
        for (ptrdiff_t g = 0; g < rows.depth; g++)
            strip[g * CPU_STRIP + c] = exists ? row[g] ^ (int32_t)(flip * 0x01010101U) : 0;
        columns.scales[first + c] = exists ? rows.scales[c] : 0;
        columns.offsets[first + c] =
            exists && !columns.shorts ? -128 * sum_bytes(row, rows.depth, flip) : 0;
    }
}

static CpuColumns packed_in(const void *packed, int rows, int columns)
{
    CpuCoding coding = coding_of(rows, columns);
    return cpu_columns_in((void *)packed, rows, coding.depth, coding.short_peak > 0);
}

size_t ate_packed_size(int rows, int columns)
{
    return cpu_columns_size(rows, coding_of(rows, columns).depth);
}

void ate_pack(const AtStored *stored, void *packed)
{
    SCOPE(s);
    if (!cpu_require(stored->columns <= MOST_INPUTS, "layers of at most 131,072 inputs"))
        return;
    CpuColumns columns = packed_in(packed, stored->rows, stored->columns);
    CpuInput input = cpu_input(s, coding_of(stored->rows, stored->columns), CPU_STRIP);
    float *values = cpu_scratch(s, sizeof(float) * CPU_STRIP * stored->columns);
    for (int first = 0; first < stored->rows && !at_failed(); first += CPU_STRIP) {
        int count = cpu_min(stored->rows - first, CPU_STRIP);
        for (int r = 0; r < count; r++)
            cpu_read_row(stored, first + r, values + (ptrdiff_t)r * stored->columns);
        cpu_set_strip(columns, first, cpu_encode(&input, values, stored->columns, count, false));
        for (int row = first; row < first + count; row++)
            if (!isfinite(columns.scales[row]))
                at_fail(false, "row %d holds a value that is no finite number", row);
    }
}

Tensor ate_packed(Scope *scope, const void *packed, int rows, int columns)
{
    Tensor tensor;
    cpu_new(scope,
            (CpuValue){.kind = CPU_PACKED,
                       .rank = 2,
                       .rows = rows,
                       .columns = columns,
                       .packed = packed_in(packed, rows, columns)},
            &tensor);
    return tensor;
}

CpuLinear cpu_get_linear(AtLinear layer, int inputs)
{
    const CpuValue *weight = cpu_get(layer.weight, CPU_PACKED);
    if (!cpu_require(weight->columns == inputs, "a weight with a column for each input"))
        return (CpuLinear){0};
    return (CpuLinear){coding_of(weight->rows, inputs), weight->packed,
                       at_defined(layer.bias) ? cpu_get_vector(layer.bias, weight->rows) : NULL};
}

CpuLinear cpu_linear_from(CpuLinear layer, int column)
{
    layer.weight.groups += (ptrdiff_t)column * layer.weight.depth;
    layer.weight.scales += column;
    layer.weight.offsets += column;
    layer.weight.count -= column;
    layer.bias = layer.bias ? layer.bias + column : NULL;
    return layer;
}

void cpu_multiply_from(CpuRows rows, const CpuLinear *layer, int column, CpuBlock result)
{
    CpuLinear rest = cpu_linear_from(*layer, column);
    cpu_kernels()->multiply(rows, rest.weight, rest.bias, result);
}

void cpu_project(const float *x, int count, const CpuLinear *layer, float *result)
{
    SCOPE(s);
    ptrdiff_t inputs = layer->coding.size, outputs = layer->weight.count;
    CpuInput input = cpu_input(s, layer->coding, cpu_min(count, ROWS_AT_ONCE));
    for (int first = 0; first < count && !at_failed(); first += ROWS_AT_ONCE) {
        CpuRows rows = cpu_encode(&input, x + first * inputs, inputs,
                                  cpu_min(count - first, ROWS_AT_ONCE), false);
        cpu_multiply_from(rows, layer, 0,
                          (CpuBlock){result + first * outputs, (int)outputs, outputs});
    }
}

Tensor cpu_atg_linear(Scope *s, Tensor x, Tensor weight, Tensor bias)
{
    const CpuValue *input = cpu_get(x, CPU_FLOATS);
    if (!input)
        return NO_TENSOR;
    CpuLinear layer = cpu_get_linear((AtLinear){weight, bias}, input->columns);
    Tensor result;
    float *output = cpu_matrix(s, input->rows, layer.weight.count, &result);
    if (output)
        cpu_project(input->floats, input->rows, &layer, output);
    return result;
}

/* The wide hidden layer exists only for a few rows at a time. */
Tensor cpu_atg_feed_forward(Scope *outer, Tensor x, AtLinear expand, AtLinear contract, bool gated)
{
    SCOPE(s);
    const CpuValue *input = cpu_get(x, CPU_FLOATS);
    if (!input)
        return NO_TENSOR;
    CpuLinear first = cpu_get_linear(expand, input->columns);
    CpuLinear second = cpu_get_linear(contract, first.weight.count / (gated ? 2 : 1));
    int inner = first.weight.count, width = second.weight.count;
    CpuInput narrow = cpu_input(s, first.coding, HIDDEN_ROWS_AT_ONCE);
    CpuInput wide = cpu_input(s, second.coding, HIDDEN_ROWS_AT_ONCE);
    /* Rows a multiple of 4096 bytes apart would compete for the same places in the cache. */
    CpuBlock hidden = {NULL, inner, inner + CPU_STRIP};
    hidden.values = cpu_scratch(s, sizeof(float) * HIDDEN_ROWS_AT_ONCE * hidden.stride);
    Tensor result;
    float *output = cpu_matrix(outer, input->rows, width, &result);
    for (int row = 0; output && row < input->rows; row += HIDDEN_ROWS_AT_ONCE) {
        int count = cpu_min(input->rows - row, HIDDEN_ROWS_AT_ONCE);
        CpuRows rows = cpu_encode(&narrow, cpu_row(input, row), input->columns, count, false);
        cpu_kernels()->multiply(rows, first.weight, first.bias, hidden);
        for (ptrdiff_t r = 0; gated && r < count; r++) {
            float *values = hidden.values + r * hidden.stride;
            cpu_kernels()->gated_gelu(values, values + inner / 2, inner / 2);
        }
        rows = cpu_encode(&wide, hidden.values, hidden.stride, count, !gated);
        cpu_kernels()->multiply(rows, second.weight, second.bias,
                                (CpuBlock){output + (ptrdiff_t)row * width, width, width});
    }
    return result;
}
