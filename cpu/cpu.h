/* The engine's tensors. For the files of this folder only.
 *
 * What returns a pointer gives NULL after a failure, whether its own or an earlier one. So a
 * function fetches its arguments, allocates, and then checks at_failed once. */
#pragma once

#include "cpu/kernels/kernels.h"
#include "tch/backend.h"
#include "tch/engine.h"

#include <stdatomic.h>

typedef enum {
    CPU_FLOATS,
    CPU_INTS,
    CPU_TABLE,  /* a large matrix that stays in its file */
    CPU_PACKED, /* a linear layer's weight */
} CpuKind;

/* Never changed once it is filled. Floats may be read up to a strip past their end. */
typedef struct CpuValue {
    atomic_int references;
    CpuKind kind;
    int rank, rows, columns; /* a vector has one row */
    union {
        float *floats;
        int32_t *ints;
        AtStored table;
        CpuColumns packed;
    };
    struct CpuValue *base; /* whose memory this is a view of, or NULL */
} CpuValue;

/* Each of tch/functions.h's shared functions, as cpu_NAME. */
#define CPU_DECLARE(result, name, parameters, ...) result cpu_##name parameters;
#define CPU_DECLARE_VOID(...) CPU_DECLARE(void, __VA_ARGS__)
AT_SHARED_FUNCTIONS(CPU_DECLARE, CPU_DECLARE_VOID)

/* Fails unless `condition` holds. True if there is no failure at all. */
#define cpu_require(condition, what)                                                               \
    (!at_failed() && ((condition) || (at_fail(false, "the CPU engine needs %s", what), false)))

void cpu_retain(void *value);
void cpu_release(void *value);

/* A tensor with the fields of `model`. Floats and integers get memory of their own, uninitialised,
 * unless they have a `base`. */
CpuValue *cpu_new(Scope *scope, CpuValue model, Tensor *tensor);
/* A matrix of floats. */
float *cpu_matrix(Scope *scope, int rows, int columns, Tensor *tensor);
/* Memory that lasts as long as the scope. */
void *cpu_scratch(Scope *scope, size_t size);

const CpuValue *cpu_get(Tensor tensor, CpuKind kind);
/* Integers, each below `limit`. */
const CpuValue *cpu_get_indices(Tensor tensor, int limit);
/* A vector of this size. */
const float *cpu_get_vector(Tensor tensor, int size);
/* The lengths of sequences that have so many rows in all. */
const CpuValue *cpu_get_lengths(Tensor sequences, int rows);

void cpu_read_row(const AtStored *stored, int row, float *values);

static inline float *cpu_row(const CpuValue *matrix, int row)
{
    return matrix->floats + (ptrdiff_t)row * matrix->columns;
}

static inline int cpu_min(int a, int b)
{
    return a < b ? a : b;
}
