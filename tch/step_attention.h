/* Attention for one new token of each of B beams of N sequences, whose caches differ in length and
 * are never reordered. */
#pragma once

#include "tch/tch.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    Tensor cache; /* [L,2,H,lanes,capacity,d], contiguous: the keys and values of L layers */
    int length;
    /* [B,length]: the lane that holds each position for each beam, the last being the beam's own.
     * NULL if there is one lane. */
    const uint8_t *lanes;
} AtCached;

/* Describes a step to all its layers. The caches must outlive the result. */
Tensor atg_step_plan(Scope *s, const AtCached *sequences, int count);

/* [N,B,H*d], unscaled. Without `bias`, `input` holds queries [N,B,H*d]. With `bias`, a float32
 * [H,n] for distances from 0 whose last stands for all that are greater, `input` holds queries,
 * keys and values [N,B,3*H*d], and the latter two are written to the last position of the caches.
 */
Tensor atg_step_attention(Scope *s, Tensor input, Tensor plan, int layer, int heads, Tensor bias);

/* The size of the CUDA kernel's machine code. Needs a libtorch with CUDA, but no GPU. */
size_t atc_compile_step_attention(int width, AtType type, int capability);

#ifdef __cplusplus
}
#endif
