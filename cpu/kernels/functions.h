/* Elementary functions on vectors. Their polynomials are minimax fits. */
#pragma once

#include "cpu/kernels/vector.h"

/* Within 3e-6 of 2^x, relatively, for x up to 126. Below -126 it stays at that value. */
INLINE Floats power_of_two(Floats x)
{
    const float rounder = 0x1.8p23F; /* adding it leaves the whole part in the lowest bits */
    x = larger(x, all(-126));
    Floats whole = x + rounder, rest = x - (whole - rounder);
    Floats y = fused(rest, all(0.00958287F), all(0.055906628F));
    y = fused(rest, y, all(0.240240995F));
    y = fused(rest, y, all(0.693124171F));
    y = fused(rest, y, all(1));
    return (Floats)((Bits)y + ((Bits)whole << 23));
}

/* 2^(x + bits) as an integer, within 0.2%, for x up to 0. */
INLINE Ints whole_power_of_two(Floats x, int bits)
{
    /* This sum ends in 13 bits of fraction. Shifted, its whole part lies where an exponent does. */
    Ints fixed = (Ints)((Bits)(larger(x, all(-20)) + (0x1.8p10F + (float)bits)) << 10);
    const int32_t fraction = (1 << 23) - 1;
    Floats rest = (Floats)((fixed & fraction) | (Ints)all(1));
    Floats y = fused(rest, fused(rest, all(0.32993242F), all(0.00609609F)), all(0.66397149F));
    return rounded((Floats)((Ints)y + (fixed & ~fraction)));
}

/* e^(-slope x), up to 2^30. Adding x - x keeps NaN, which the bounds may lose. */
INLINE Floats decay(Floats x, float slope)
{
    const float log2_e = 1.44269504F;
    Floats power = power_of_two(smaller(x * (-slope * log2_e), all(30)));
    return power + (x - x); // NOLINT(misc-redundant-expression)
}

INLINE Floats logistic(Floats x)
{
    return 1 / (1 + decay(x, 1));
}

/* logistic(gate) tanh(x), with one division. */
INLINE Floats gated_tangent(Floats gate, Floats x)
{
    Floats power = decay(x, 2);
    return (1 - power) / ((1 + power) * (1 + decay(gate, 1)));
}

/* Within 6e-5. x Phi(x) = max(x, 0) - |x| Phi(-|x|), and the eighth root of that Phi is smooth. */
INLINE Floats gelu(Floats x)
{
    Floats size = smaller((Floats)magnitudes(x), all(5));
    Floats root = fused(size, all(5.20998627e-4F), all(2.62806644e-3F));
    root = fused(size, root, all(-3.59600671e-2F));
    root = fused(size, root, all(-8.95100365e-2F));
    root = fused(size, root, all(0.916721431F));
    root *= root;
    root *= root;
    return fused(-size, root * root, larger(all(0), x));
}
