#include "cpu/kernels/x86/512_bits.h"

enum {
    TILE_ROWS = 6,
    TILE_VECTORS = 4,
    UNSIGNED_BYTES = true
};

/* With the intrinsics, GCC copies each sum to another register at every step. */
INLINE Ints dot_bytes(Ints sum, Ints row, Ints columns)
{
    __asm__("vpdpbusd %2, %1, %0" : "+v"(sum) : "v"(row), "v"(columns));
    return sum;
}

INLINE Ints dot_shorts(Ints sum, Ints row, Ints columns)
{
    __asm__("vpdpwssd %2, %1, %0" : "+v"(sum) : "v"(row), "v"(columns));
    return sum;
}

#include "cpu/kernels/loops.h"

const CpuKernels cpu_avx512_vnni = KERNELS("avx512-vnni");
