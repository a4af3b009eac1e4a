#include "cpu/kernels/x86/512_bits.h"

enum {
    TILE_ROWS = 6,
    TILE_VECTORS = 4,
    UNSIGNED_BYTES = true
};

INLINE Ints dot_bytes(Ints sum, Ints row, Ints columns)
{
    return (Ints)_mm512_dpbusd_epi32((__m512i)sum, (__m512i)row, (__m512i)columns);
}

INLINE Ints dot_shorts(Ints sum, Ints row, Ints columns)
{
    return (Ints)_mm512_dpwssd_epi32((__m512i)sum, (__m512i)row, (__m512i)columns);
}

#include "cpu/kernels/loops.h"

const CpuKernels cpu_avx512_vnni = KERNELS("avx512-vnni");
