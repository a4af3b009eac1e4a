/* Vectors of LANES values, which an instruction set's file defines first. Arithmetic is the
 * compiler's; that file then supplies the primitives declared here, and includes loops.h. */
#pragma once

#include "cpu/kernels/kernels.h"

#include <string.h>

#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 16")

typedef float Floats __attribute__((vector_size(4 * LANES)));
typedef int32_t Ints __attribute__((vector_size(4 * LANES)));
typedef uint32_t Bits __attribute__((vector_size(4 * LANES)));

/* a * b + c, rounded once. */
INLINE Floats fused(Floats a, Floats b, Floats c);
/* Of numbers; what they make of NaN differs. */
INLINE Floats smaller(Floats a, Floats b);
INLINE Floats larger(Floats a, Floats b);
INLINE Ints larger_ints(Ints a, Ints b);
/* Of values below 2^22: to the nearest, and a half to the even one. */
INLINE Ints rounded(Floats x);
/* Gives lane i the value of lane i ^ distance, a power of two below LANES. */
INLINE Floats exchanged(Floats x, int distance);
/* Four and two vectors, one after another, of values that fit. */
INLINE Ints as_bytes(const Ints x[4]);
INLINE Ints as_shorts(const Ints x[2]);
/* In each lane, `sum` plus the products of the two groups. */
INLINE Ints dot_bytes(Ints sum, Ints row, Ints columns);
INLINE Ints dot_shorts(Ints sum, Ints row, Ints columns);

INLINE Floats all(float value)
{
    return value - (Floats){0};
}

INLINE Ints load_ints(const void *source)
{
    Ints x;
    memcpy(&x, source, sizeof x);
    return x;
}

INLINE void store_ints(void *target, Ints x)
{
    memcpy(target, &x, sizeof x);
}

INLINE Floats load(const float *source)
{
    return (Floats)load_ints(source);
}

/* These two touch only the values that are `left`, which may be any number. */
static __attribute__((noinline)) Floats load_last(const float *source, ptrdiff_t left)
{
    Floats x = {0};
    for (int i = 0; i < left; i++)
        x[i] = source[i];
    return x;
}

static __attribute__((noinline)) void store_last(float *target, Floats x, ptrdiff_t left)
{
    for (int i = 0; i < left; i++)
        target[i] = x[i];
}

INLINE Floats load_some(const float *source, ptrdiff_t left)
{
    return __builtin_expect(left >= LANES, 1) ? load(source) : load_last(source, left);
}

INLINE void store_some(float *target, Floats x, ptrdiff_t left)
{
    if (__builtin_expect(left >= LANES, 1))
        store_ints(target, (Ints)x);
    else
        store_last(target, x, left);
}

INLINE Floats to_floats(Ints x)
{
    return __builtin_convertvector(x, Floats);
}

/* As integers these keep their order, and NaN is the largest. */
INLINE Ints magnitudes(Floats x)
{
    return (Ints)x & INT32_MAX;
}

INLINE Ints lane_numbers(void)
{
    static const int32_t numbers[CPU_STRIP] = {0, 1, 2,  3,  4,  5,  6,  7,
                                               8, 9, 10, 11, 12, 13, 14, 15};
    return load_ints(numbers);
}
