#include "cpu/kernels/x86/256_bits.h"

enum {
    TILE_ROWS = 4,
    TILE_VECTORS = 2,
    UNSIGNED_BYTES = false
};

/* vpmaddubsw saturates at 16 bits. With the row's signs moved to the columns, it cannot. */
INLINE Ints dot_bytes(Ints sum, Ints row, Ints columns)
{
    __m256i pairs = _mm256_maddubs_epi16(_mm256_abs_epi8((__m256i)row),
                                         _mm256_sign_epi8((__m256i)columns, (__m256i)row));
    return (Ints)_mm256_add_epi32((__m256i)sum, _mm256_madd_epi16(pairs, _mm256_set1_epi16(1)));
}

INLINE Ints dot_shorts(Ints sum, Ints row, Ints columns)
{
    return (Ints)_mm256_add_epi32((__m256i)sum, _mm256_madd_epi16((__m256i)row, (__m256i)columns));
}

#include "cpu/kernels/loops.h"

const CpuKernels cpu_avx2 = KERNELS("avx2");
