/* The primitives that both sets with AVX2 share. */
#pragma once

#define LANES 8
#include "cpu/kernels/vector.h"

#include <immintrin.h>

INLINE Floats fused(Floats a, Floats b, Floats c)
{
    return _mm256_fmadd_ps(a, b, c);
}

INLINE Floats smaller(Floats a, Floats b)
{
    return _mm256_min_ps(a, b);
}

INLINE Floats larger(Floats a, Floats b)
{
    return _mm256_max_ps(a, b);
}

INLINE Ints larger_ints(Ints a, Ints b)
{
    return (Ints)_mm256_max_epi32((__m256i)a, (__m256i)b);
}

INLINE Ints rounded(Floats x)
{
    return (Ints)_mm256_cvtps_epi32(x);
}

INLINE Floats exchanged(Floats x, int distance)
{
    return distance == 1   ? _mm256_permute_ps(x, 0xB1)
           : distance == 2 ? _mm256_permute_ps(x, 0x4E)
                           : _mm256_permute2f128_ps(x, x, 1);
}

/* Packing works within each 128 bits, so the results must be put back in order. */
INLINE Ints as_bytes(const Ints x[4])
{
    __m256i mixed = _mm256_packs_epi16(_mm256_packs_epi32((__m256i)x[0], (__m256i)x[1]),
                                       _mm256_packs_epi32((__m256i)x[2], (__m256i)x[3]));
    return (Ints)_mm256_permutevar8x32_epi32(mixed, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7));
}

INLINE Ints as_shorts(const Ints x[2])
{
    return (Ints)_mm256_permute4x64_epi64(_mm256_packs_epi32((__m256i)x[0], (__m256i)x[1]), 0xD8);
}
