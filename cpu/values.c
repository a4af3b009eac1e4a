/* The life of a value, and the way in and out of C. */
#include "cpu/cpu.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum {
    CACHE_LINE = 64,
    HEADER = (sizeof(CpuValue) + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE,
    SLACK = CPU_STRIP * sizeof(float)
};

#define ENTRY(result, name, ...) .name = cpu_##name,
#define VOID_ENTRY(name, ...) .name = cpu_##name,

const AtBackend at_engine = {cpu_retain, cpu_release, AT_SHARED_FUNCTIONS(ENTRY, VOID_ENTRY)};

void cpu_retain(void *value)
{
    ((CpuValue *)value)->references++;
}

void cpu_release(void *value)
{
    for (CpuValue *own = value, *base; own && --own->references == 0; own = base) {
        base = own->base;
        free(own);
    }
}

static size_t size_of(const CpuValue *value)
{
    return (size_t)value->rows * value->columns * sizeof(float);
}

CpuValue *cpu_new(Scope *scope, CpuValue model, Tensor *tensor)
{
    *tensor = NO_TENSOR;
    if (at_failed())
        return NULL;
    bool has_memory = !model.base && (model.kind == CPU_FLOATS || model.kind == CPU_INTS);
    size_t size = has_memory ? size_of(&model) : 0;
    char *memory =
        aligned_alloc(CACHE_LINE, (HEADER + size + SLACK + CACHE_LINE - 1) & -CACHE_LINE);
    if (!memory) {
        at_fail(true, "there is no memory for %d by %d values", model.rows, model.columns);
        return NULL;
    }
    CpuValue *value = memcpy(memory, &model, sizeof model);
    value->references = 1;
    if (value->base)
        cpu_retain(value->base);
    if (has_memory)
        value->floats = (float *)(memory + HEADER);
    memset(memory + HEADER + size, 0, SLACK);
    *tensor = at_handle_new(scope, &at_engine, value);
    return at_defined(*tensor) ? value : NULL;
}

float *cpu_matrix(Scope *scope, int rows, int columns, Tensor *tensor)
{
    CpuValue *value = cpu_new(
        scope, (CpuValue){.kind = CPU_FLOATS, .rank = 2, .rows = rows, .columns = columns}, tensor);
    return value ? value->floats : NULL;
}

void *cpu_scratch(Scope *scope, size_t size)
{
    Tensor unused;
    return cpu_require(size / CACHE_LINE < INT_MAX, "less than 128 GiB at once")
               ? cpu_matrix(scope, (int)(size / CACHE_LINE) + 1, CPU_STRIP, &unused)
               : NULL;
}

const CpuValue *cpu_get(Tensor tensor, CpuKind kind)
{
    static const char *const kinds[] = {"floats", "integers", "a table", "a packed weight"};
    const CpuValue *value = at_handle_value(tensor, &at_engine);
    return cpu_require(value && value->kind == kind, kinds[kind]) ? value : NULL;
}

const CpuValue *cpu_get_indices(Tensor tensor, int limit)
{
    const CpuValue *indices = cpu_get(tensor, CPU_INTS);
    if (!indices || !cpu_require(indices->rank == 1, "a vector of indices"))
        return NULL;
    for (int i = 0; i < indices->columns; i++)
        if (indices->ints[i] < 0 || indices->ints[i] >= limit) {
            at_fail(false, "the index %d is not among %d rows", indices->ints[i], limit);
            return NULL;
        }
    return indices;
}

const float *cpu_get_vector(Tensor tensor, int size)
{
    const CpuValue *vector = cpu_get(tensor, CPU_FLOATS);
    return vector && cpu_require(vector->rows == 1 && vector->columns == size,
                                 "a vector with a value for each column")
               ? vector->floats
               : NULL;
}

const CpuValue *cpu_get_lengths(Tensor sequences, int rows)
{
    const CpuValue *lengths = cpu_get_indices(sequences, rows + 1);
    int64_t total = 0;
    for (int n = 0; lengths && n < lengths->columns; n++)
        total += lengths->ints[n];
    return cpu_require(total == rows, "sequences that hold every row") ? lengths : NULL;
}

Tensor cpu_at_from_data(Scope *scope, const void *data, AtType type, const int64_t *shape, int rank,
                        __attribute__((unused)) int device)
{
    if (!cpu_require((type == AT_FLOAT32 || type == AT_INT32) && (rank == 1 || rank == 2),
                     "a vector or matrix of float32 or int32"))
        return NO_TENSOR;
    Tensor tensor;
    CpuValue *value = cpu_new(scope,
                              (CpuValue){.kind = type == AT_FLOAT32 ? CPU_FLOATS : CPU_INTS,
                                         .rank = rank,
                                         .rows = rank == 1 ? 1 : (int)shape[0],
                                         .columns = (int)shape[rank - 1]},
                              &tensor);
    if (value && size_of(value) > 0)
        memcpy(value->floats, data, size_of(value));
    return tensor;
}

void cpu_at_to_data(Tensor tensor, AtType type, void *data, int64_t count)
{
    const CpuValue *value = cpu_get(tensor, type == AT_INT32 ? CPU_INTS : CPU_FLOATS);
    if (cpu_require(type == at_type(tensor) && count == at_count(tensor),
                    "room for a tensor's own type and size") &&
        count > 0)
        memcpy(data, value->floats, size_of(value));
}

AtType cpu_at_type(Tensor tensor)
{
    const CpuValue *value = at_handle_value(tensor, &at_engine);
    return value->kind == CPU_INTS ? AT_INT32 : AT_FLOAT32;
}

int64_t cpu_at_size(Tensor tensor, int dim)
{
    const CpuValue *value = at_handle_value(tensor, &at_engine);
    if (!cpu_require(dim >= -value->rank && dim < value->rank, "a dimension that exists"))
        return 0;
    return dim == -1 || dim == value->rank - 1 ? value->columns : value->rows;
}

int64_t cpu_at_count(Tensor tensor)
{
    const CpuValue *value = at_handle_value(tensor, &at_engine);
    return (int64_t)value->rows * value->columns;
}

Tensor cpu_atg_sequences(Scope *s, const int *lengths, int count, int device)
{
    return at_from_data(s, lengths, AT_INT32, DIMS(count), device);
}
