/* The primitives that both sets with AVX-512 share. */
#pragma once

#define LANES 16
#include "cpu/kernels/vector.h"

#include <immintrin.h>

INLINE Floats fused(Floats a, Floats b, Floats c)
{
    return _mm512_fmadd_ps(a, b, c);
}

INLINE Floats smaller(Floats a, Floats b)
{
    return _mm512_min_ps(a, b);
}

INLINE Floats larger(Floats a, Floats b)
{
    return _mm512_max_ps(a, b);
}

INLINE Ints larger_ints(Ints a, Ints b)
{
    return (Ints)_mm512_max_epi32((__m512i)a, (__m512i)b);
}

INLINE Ints rounded(Floats x)
{
    return (Ints)_mm512_cvtps_epi32(x);
}

INLINE Floats exchanged(Floats x, int distance)
{
    return distance == 1   ? _mm512_permute_ps(x, 0xB1)
           : distance == 2 ? _mm512_permute_ps(x, 0x4E)
           : distance == 4 ? _mm512_shuffle_f32x4(x, x, 0xB1)
                           : _mm512_shuffle_f32x4(x, x, 0x4E);
}

/* Packing works within each 128 bits, so the results must be put back in order. */
INLINE Ints as_bytes(const Ints x[4])
{
    __m512i mixed = _mm512_packs_epi16(_mm512_packs_epi32((__m512i)x[0], (__m512i)x[1]),
                                       _mm512_packs_epi32((__m512i)x[2], (__m512i)x[3]));
    return (Ints)_mm512_permutexvar_epi32(
        _mm512_setr_epi32(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15), mixed);
}

INLINE Ints as_shorts(const Ints x[2])
{
    return (Ints)_mm512_permutexvar_epi64(_mm512_setr_epi64(0, 2, 4, 6, 1, 3, 5, 7),
                                          _mm512_packs_epi32((__m512i)x[0], (__m512i)x[1]));
}
