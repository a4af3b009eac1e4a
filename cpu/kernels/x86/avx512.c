#include "cpu/kernels/x86/512_bits.h"

enum {
    TILE_ROWS = 4,
    TILE_VECTORS = 4,
    UNSIGNED_BYTES = false
};

/* vpmaddubsw saturates at 16 bits. With the row's signs moved to the columns, it cannot. */
INLINE Ints dot_bytes(Ints sum, Ints row, Ints columns)
{
    __m512i right = _mm512_mask_sub_epi8((__m512i)columns, _mm512_movepi8_mask((__m512i)row),
                                         _mm512_setzero_si512(), (__m512i)columns);
    __m512i pairs = _mm512_maddubs_epi16(_mm512_abs_epi8((__m512i)row), right);
    return (Ints)_mm512_add_epi32((__m512i)sum, _mm512_madd_epi16(pairs, _mm512_set1_epi16(1)));
}

INLINE Ints dot_shorts(Ints sum, Ints row, Ints columns)
{
    return (Ints)_mm512_add_epi32((__m512i)sum, _mm512_madd_epi16((__m512i)row, (__m512i)columns));
}

#include "cpu/kernels/loops.h"

const CpuKernels cpu_avx512 = KERNELS("avx512");
