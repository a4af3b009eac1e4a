/* The small operators, as far as prediction uses them. */
#include "cpu/cpu.h"

#include <string.h>

static CpuValue *new_like(Scope *s, const CpuValue *x, Tensor *tensor)
{
    *tensor = NO_TENSOR;
    return x ? cpu_new(
                   s,
                   (CpuValue){
                       .kind = CPU_FLOATS, .rank = x->rank, .rows = x->rows, .columns = x->columns},
                   tensor)
             : NULL;
}

static size_t count_of(const CpuValue *x)
{
    return (size_t)x->rows * x->columns;
}

Tensor cpu_atg_to(Scope *s, Tensor x, AtType type)
{
    return cpu_require(type == at_type(x), "tensors to keep their type") ? at_keep(s, x)
                                                                         : NO_TENSOR;
}

Tensor cpu_atg_dropout(Scope *s, Tensor x, double rate)
{
    return cpu_require(rate == 0, "no dropout") ? at_keep(s, x) : NO_TENSOR;
}

Tensor cpu_atg_reshape(Scope *s, Tensor x, const int64_t *shape, int rank)
{
    const CpuValue *base = cpu_get(x, CPU_FLOATS);
    if (!cpu_require(rank == 2 && shape[1] > 0, "a new shape with columns"))
        return NO_TENSOR;
    int64_t rows = shape[0] < 0 ? at_count(x) / shape[1] : shape[0];
    Tensor result = NO_TENSOR;
    if (cpu_require(rows * shape[1] == at_count(x), "a new shape of the same size"))
        cpu_new(s,
                (CpuValue){.kind = CPU_FLOATS,
                           .rank = 2,
                           .rows = (int)rows,
                           .columns = (int)shape[1],
                           .floats = base->floats,
                           .base = (CpuValue *)base},
                &result);
    return result;
}

/* Floats or a table. */
static const CpuValue *get_rows(Tensor x, int dim)
{
    const CpuValue *matrix = at_handle_value(x, &at_engine);
    return cpu_require(dim == 0 && matrix->rank == 2 &&
                           (matrix->kind == CPU_FLOATS || matrix->kind == CPU_TABLE),
                       "to take whole rows of a matrix")
               ? matrix
               : NULL;
}

static void copy_row(const CpuValue *matrix, int row, float *target)
{
    if (matrix->kind == CPU_TABLE)
        cpu_read_row(&matrix->table, row, target);
    else
        memcpy(target, cpu_row(matrix, row), matrix->columns * sizeof(float));
}

Tensor cpu_atg_narrow(Scope *s, Tensor x, int dim, int64_t start, int64_t length)
{
    const CpuValue *matrix = get_rows(x, dim);
    if (!cpu_require(start >= 0 && length >= 0 && start + length <= matrix->rows,
                     "rows that exist"))
        return NO_TENSOR;
    Tensor result;
    float *target = cpu_matrix(s, (int)length, matrix->columns, &result);
    for (int i = 0; target && i < length; i++, target += matrix->columns)
        copy_row(matrix, (int)start + i, target);
    return result;
}

Tensor cpu_atg_index_select(Scope *s, Tensor x, int dim, Tensor indices)
{
    const CpuValue *matrix = get_rows(x, dim);
    const CpuValue *rows = matrix ? cpu_get_indices(indices, matrix->rows) : NULL;
    Tensor result = NO_TENSOR;
    float *target = rows ? cpu_matrix(s, rows->columns, matrix->columns, &result) : NULL;
    for (int i = 0; target && i < rows->columns; i++, target += matrix->columns)
        copy_row(matrix, rows->ints[i], target);
    return result;
}

Tensor cpu_atg_cat(Scope *s, const Tensor *parts, int count, int dim)
{
    if (count == 1)
        return at_keep(s, parts[0]);
    int64_t shape[2] = {at_size(parts[0], 0), at_size(parts[0], 1)};
    for (int p = 1; p < count && cpu_require(dim == 0 || dim == 1, "to join rows or columns"); p++)
        if (cpu_require(at_size(parts[p], 1 - dim) == shape[1 - dim], "parts that fit together"))
            shape[dim] += at_size(parts[p], dim);
    Tensor result;
    float *corner = cpu_matrix(s, (int)shape[0], (int)shape[1], &result);
    const CpuValue *part;
    for (int p = 0; p < count && (part = get_rows(parts[p], 0)); p++) {
        for (int row = 0; row < part->rows; row++)
            copy_row(part, row, corner + row * shape[1]);
        corner += dim == 0 ? count_of(part) : (size_t)part->columns;
    }
    return result;
}

Tensor cpu_atg_add(Scope *s, Tensor a, Tensor b)
{
    const CpuValue *left = cpu_get(a, CPU_FLOATS), *right = cpu_get(b, CPU_FLOATS);
    if (!cpu_require(left->columns == right->columns &&
                         (right->rows == left->rows || right->rows == 1),
                     "to add a matrix of the same shape, or one row"))
        return NO_TENSOR;
    Tensor result;
    const CpuValue *sum = new_like(s, left, &result);
    for (int row = 0; sum && row < sum->rows; row++)
        cpu_kernels()->sum((const float *[]){cpu_row(left, row), cpu_row(right, row % right->rows)},
                           2, sum->columns, cpu_row(sum, row));
    return result;
}

Tensor cpu_atg_div(Scope *s, Tensor a, Tensor b)
{
    const CpuValue *left = cpu_get(a, CPU_FLOATS), *right = cpu_get(b, CPU_FLOATS);
    if (!cpu_require(right->rows == left->rows && right->columns == 1, "one divisor for each row"))
        return NO_TENSOR;
    Tensor result;
    const CpuValue *quotient = new_like(s, left, &result);
    for (int row = 0; quotient && row < left->rows; row++)
        for (int c = 0; c < left->columns; c++)
            cpu_row(quotient, row)[c] = cpu_row(left, row)[c] / right->floats[row];
    return result;
}

Tensor cpu_atg_mul_scalar(Scope *s, Tensor x, double factor)
{
    Tensor result;
    const CpuValue *input = cpu_get(x, CPU_FLOATS), *product = new_like(s, input, &result);
    for (size_t i = 0; product && i < count_of(input); i++)
        product->floats[i] = input->floats[i] * (float)factor;
    return result;
}

Tensor cpu_atg_segment_sum(Scope *s, Tensor x, Tensor owners, int count)
{
    const CpuValue *input = cpu_get(x, CPU_FLOATS), *segments = cpu_get_indices(owners, count);
    Tensor result = NO_TENSOR;
    float *sums = cpu_require(segments->columns == input->rows, "an owner for each row")
                      ? cpu_matrix(s, count, input->columns, &result)
                      : NULL;
    if (!sums)
        return NO_TENSOR;
    memset(sums, 0, sizeof(float) * count * input->columns);
    for (int row = 0; row < input->rows; row++) {
        float *sum = sums + (ptrdiff_t)segments->ints[row] * input->columns;
        cpu_kernels()->sum((const float *[]){sum, cpu_row(input, row)}, 2, input->columns, sum);
    }
    return result;
}

Tensor cpu_atg_sigmoid(Scope *s, Tensor x)
{
    Tensor result;
    const CpuValue *input = cpu_get(x, CPU_FLOATS), *output = new_like(s, input, &result);
    if (output)
        cpu_kernels()->sigmoid(input->floats, count_of(input), output->floats);
    return result;
}

Tensor cpu_atg_normalize_sum(Scope *s, Tensor a, Tensor b, Tensor weight, Tensor bias,
                             double epsilon)
{
    const CpuValue *left = cpu_get(a, CPU_FLOATS),
                   *right = at_defined(b) ? cpu_get(b, CPU_FLOATS) : left;
    if (!cpu_require(left->rows == right->rows && left->columns == right->columns,
                     "terms of one shape"))
        return NO_TENSOR;
    const float *factors = cpu_get_vector(weight, left->columns);
    const float *offsets = at_defined(bias) ? cpu_get_vector(bias, left->columns) : NULL;
    Tensor result;
    const CpuValue *output = new_like(s, left, &result);
    for (int row = 0; output && row < left->rows; row++) {
        float *sum = cpu_row(output, row);
        cpu_kernels()->sum((const float *[]){cpu_row(left, row), cpu_row(right, row)},
                           at_defined(b) ? 2 : 1, left->columns, sum);
        cpu_kernels()->layer_norm(sum, left->columns, factors, offsets, (float)epsilon);
    }
    return result;
}
