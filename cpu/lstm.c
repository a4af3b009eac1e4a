/* All sequences take each step together, so that it is one product. The input's product is linear,
 * so it is made for the terms' tables, and not for the many sums of their rows. */
#include "cpu/linear.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const CpuValue *table;
    const int32_t *indices; /* or NULL */
} Term;

typedef struct {
    int first, length;
} Sequence;

typedef struct {
    Term terms[AT_MAX_TERMS];
    int term_count, width;
    Sequence *sequences; /* longest first, so that those which go on are the first few */
    int sequence_count;
    float *output;
} Layer;

static ptrdiff_t row_in(const Term *term, int row)
{
    return term->indices ? term->indices[row] : row;
}

/* Returns how many rows the sum has. */
static int read_terms(Layer *layer, const AtRows *terms)
{
    int rows = 0;
    for (int t = 0; t < layer->term_count; t++) {
        const CpuValue *table = cpu_get(terms[t].table, CPU_FLOATS);
        const CpuValue *indices = table && at_defined(terms[t].indices)
                                      ? cpu_get_indices(terms[t].indices, table->rows)
                                      : NULL;
        if (!table || at_failed())
            return 0;
        int own_rows = indices ? indices->columns : table->rows;
        if (t > 0 &&
            !cpu_require(own_rows == rows && table->columns == layer->width, "terms of one shape"))
            return 0;
        rows = own_rows;
        layer->width = table->columns;
        layer->terms[t] = (Term){table, indices ? indices->ints : NULL};
    }
    return rows;
}

static int longest_first(const void *a, const void *b)
{
    return ((const Sequence *)b)->length - ((const Sequence *)a)->length;
}

/* Writes one half of a row of the output: that of the input, plus the state. */
static void write_half(const Layer *layer, int row, int column, const float *state)
{
    const float *parts[AT_MAX_TERMS + 1];
    for (int t = 0; t < layer->term_count; t++)
        parts[t] = cpu_row(layer->terms[t].table, (int)row_in(&layer->terms[t], row)) + column;
    parts[layer->term_count] = state;
    cpu_kernels()->sum(parts, layer->term_count + 1, layer->width / 2,
                       layer->output + (ptrdiff_t)row * layer->width + column);
}

static void run_direction(const Layer *layer, const AtLstm *weights, bool backward)
{
    SCOPE(s);
    int size = layer->width / 2, running = layer->sequence_count;
    ptrdiff_t gates = (ptrdiff_t)4 * size;
    CpuLinear input = cpu_get_linear(weights->input, layer->width);
    CpuLinear state = cpu_get_linear(weights->state, size);
    if (!cpu_require(input.weight.count == gates && state.weight.count == gates &&
                         layer->width % 2 == 0,
                     "an LSTM of half the width in each direction"))
        return;
    float *projected[AT_MAX_TERMS];
    for (int t = 0; t < layer->term_count; t++, input.bias = NULL) {
        const CpuValue *table = layer->terms[t].table;
        projected[t] = cpu_scratch(s, sizeof(float) * table->rows * gates);
        cpu_project(table->floats, table->rows, &input, projected[t]);
    }
    CpuInput encoder = cpu_input(s, state.coding, running);
    float *from_states = cpu_scratch(s, sizeof(float) * running * gates);
    float *states = cpu_scratch(s, sizeof(float) * running * size * 2);
    if (!states)
        return;
    memset(states, 0, sizeof(float) * running * size * 2);
    float *cells = states + (ptrdiff_t)running * size;
    for (int step = 0; step < layer->sequences[0].length; step++) {
        while (layer->sequences[running - 1].length <= step)
            running--;
        cpu_kernels()->multiply(cpu_encode(&encoder, states, size, running, false), state.weight,
                                state.bias, (CpuBlock){from_states, (int)gates, gates});
        for (ptrdiff_t n = 0; n < running; n++) {
            Sequence sequence = layer->sequences[n];
            int row = sequence.first + (backward ? sequence.length - 1 - step : step);
            const float *parts[AT_MAX_TERMS + 1] = {from_states + n * gates};
            for (int t = 0; t < layer->term_count; t++)
                parts[t + 1] = projected[t] + row_in(&layer->terms[t], row) * gates;
            cpu_kernels()->sum(parts, layer->term_count + 1, gates, from_states + n * gates);
            cpu_kernels()->lstm_cell(from_states + n * gates, size, cells + n * size,
                                     states + n * size);
            write_half(layer, row, backward ? size : 0, states + n * size);
        }
    }
}

Tensor cpu_atg_residual_bilstm(Scope *outer, const AtRows *terms, int count,
                               const AtLstm directions[2], Tensor sequences, double dropout)
{
    SCOPE(s);
    if (!cpu_require(count >= 1 && count <= AT_MAX_TERMS && dropout == 0,
                     "a few terms, without dropout"))
        return NO_TENSOR;
    Layer layer = {.term_count = count};
    int rows = read_terms(&layer, terms);
    const CpuValue *lengths = cpu_get_lengths(sequences, rows);
    if (!lengths)
        return NO_TENSOR;
    Tensor result;
    layer.sequence_count = lengths->columns;
    layer.sequences = cpu_scratch(s, sizeof(Sequence) * lengths->columns);
    if (!(layer.output = cpu_matrix(outer, rows, layer.width, &result)) || rows == 0)
        return result;
    for (int n = 0, first = 0; n < lengths->columns; first += lengths->ints[n++])
        layer.sequences[n] = (Sequence){first, lengths->ints[n]};
    qsort(layer.sequences, lengths->columns, sizeof(Sequence), longest_first);
    run_direction(&layer, &directions[0], false);
    run_direction(&layer, &directions[1], true);
    return result;
}
