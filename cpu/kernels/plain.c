/* For any processor. The compiler makes of the vectors what it can. */
#define LANES 4
#include "cpu/kernels/vector.h"

#include <math.h>

enum {
    TILE_ROWS = 2,
    TILE_VECTORS = 4,
    UNSIGNED_BYTES = false
};

typedef int16_t Shorts __attribute__((vector_size(sizeof(Ints))));
typedef uint16_t ShortBits __attribute__((vector_size(sizeof(Ints))));
typedef int8_t Bytes __attribute__((vector_size(sizeof(Ints))));

#ifdef FP_FAST_FMAF
#define FUSED(a, b, c) fmaf(a, b, c)
#else
/* The product is exact in a double, and rounding twice changes one sum in 2^29. */
#define FUSED(a, b, c) (float)((double)(a) * (b) + (c))
#endif

INLINE Floats fused(Floats a, Floats b, Floats c)
{
    UNROLLED
    for (int i = 0; i < LANES; i++)
        c[i] = FUSED(a[i], b[i], c[i]);
    return c;
}

INLINE Ints choose(Ints where, Ints a, Ints b)
{
    return (a & where) | (b & ~where);
}

INLINE Floats smaller(Floats a, Floats b)
{
    return (Floats)choose(a < b, (Ints)a, (Ints)b);
}

INLINE Floats larger(Floats a, Floats b)
{
    return (Floats)choose(a > b, (Ints)a, (Ints)b);
}

INLINE Ints larger_ints(Ints a, Ints b)
{
    return choose(a > b, a, b);
}

INLINE Ints rounded(Floats x)
{
    const Floats rounder = all(0x1.8p23F); /* adding it leaves the whole part in the lowest bits */
    return (Ints)((Bits)(x + rounder) - (Bits)rounder);
}

INLINE Floats exchanged(Floats x, int distance)
{
    return (Floats){x[distance], x[1 ^ distance], x[2 ^ distance], x[3 ^ distance]};
}

INLINE Ints as_bytes(const Ints x[4])
{
    Bytes bytes = {0};
    for (int i = 0; i < 4 * LANES; i++)
        bytes[i] = (int8_t)x[i / LANES][i % LANES];
    return (Ints)bytes;
}

INLINE Ints as_shorts(const Ints x[2])
{
    Shorts shorts = {0};
    for (int i = 0; i < 2 * LANES; i++)
        shorts[i] = (int16_t)x[i / LANES][i % LANES];
    return (Ints)shorts;
}

INLINE Ints low_halves(Ints x)
{
    return (Ints)((Bits)x << 16) >> 16;
}

INLINE Shorts low_bytes(Ints x)
{
    return (Shorts)((ShortBits)x << 8) >> 8;
}

INLINE Ints dot_bytes(Ints sum, Ints row, Ints columns)
{
    Ints pairs =
        (Ints)(low_bytes(row) * low_bytes(columns) + ((Shorts)row >> 8) * ((Shorts)columns >> 8));
    return (Ints)((Bits)sum + (Bits)low_halves(pairs) + (Bits)(pairs >> 16));
}

INLINE Ints dot_shorts(Ints sum, Ints row, Ints columns)
{
    return (Ints)((Bits)sum + (Bits)(low_halves(row) * low_halves(columns)) +
                  (Bits)((row >> 16) * (columns >> 16)));
}

#include "cpu/kernels/loops.h"

const CpuKernels cpu_plain = KERNELS("plain");
