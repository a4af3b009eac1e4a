#include "cpu/kernels/x86/256_bits.h"

enum {
    TILE_ROWS = 6,
    TILE_VECTORS = 2,
    UNSIGNED_BYTES = true
};

/* Not every compiler has intrinsics for these. */
INLINE Ints dot_bytes(Ints sum, Ints row, Ints columns)
{
    __asm__("%{vex%} vpdpbusd %2, %1, %0" : "+x"(sum) : "x"(row), "x"(columns));
    return sum;
}

INLINE Ints dot_shorts(Ints sum, Ints row, Ints columns)
{
    __asm__("%{vex%} vpdpwssd %2, %1, %0" : "+x"(sum) : "x"(row), "x"(columns));
    return sum;
}

#include "cpu/kernels/loops.h"

const CpuKernels cpu_avx_vnni = KERNELS("avx-vnni");
