/* With the dot product of Armv8.2. */
#define LANES 4
#include "cpu/kernels/vector.h"

#include <arm_neon.h>

enum {
    TILE_ROWS = 5,
    TILE_VECTORS = 4,
    UNSIGNED_BYTES = false
};

INLINE Floats fused(Floats a, Floats b, Floats c)
{
    return vfmaq_f32(c, a, b);
}

INLINE Floats smaller(Floats a, Floats b)
{
    return vminq_f32(a, b);
}

INLINE Floats larger(Floats a, Floats b)
{
    return vmaxq_f32(a, b);
}

INLINE Ints larger_ints(Ints a, Ints b)
{
    return vmaxq_s32(a, b);
}

INLINE Ints rounded(Floats x)
{
    return vcvtnq_s32_f32(x);
}

INLINE Floats exchanged(Floats x, int distance)
{
    return distance == 1 ? vrev64q_f32(x) : vextq_f32(x, x, 2);
}

INLINE Ints as_shorts(const Ints x[2])
{
    return (Ints)vuzp1q_s16((int16x8_t)x[0], (int16x8_t)x[1]);
}

INLINE Ints as_bytes(const Ints x[4])
{
    return (Ints)vuzp1q_s8((int8x16_t)as_shorts(x), (int8x16_t)as_shorts(x + 2));
}

INLINE Ints dot_bytes(Ints sum, Ints row, Ints columns)
{
    return vdotq_s32(sum, (int8x16_t)row, (int8x16_t)columns);
}

INLINE Ints dot_shorts(Ints sum, Ints row, Ints columns)
{
    sum = vmlal_laneq_s16(sum, vmovn_s32(columns), (int16x8_t)row, 0);
    return vmlal_laneq_s16(sum, vshrn_n_s32(columns, 16), (int16x8_t)row, 1);
}

#include "cpu/kernels/loops.h"

const CpuKernels cpu_neon = KERNELS("neon");
