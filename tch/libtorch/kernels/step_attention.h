/* What both kernels of atg_step_attention are given. It includes nothing, because NVRTC reads it
 * too. */
#pragma once

enum {
    AT_STEP_MAX_BEAMS = 64
};

typedef struct {
    void *cache; /* [L,2,H,lanes,capacity,d] */
    int capacity, length;
    long long lanes; /* where its table [B,length] starts in the plan, in bytes */
} AtStepSequence;

typedef struct {
    const void *input;
    void *output;
    const AtStepSequence *plan;
    const float *bias; /* [H,distances]; null if the beams share one lane and add nothing to it */
    int layer, beams, heads, width, distances;
} AtStepAttention;

#ifdef __cplusplus
extern "C"
#endif
    void
    at_step_attend(const AtStepAttention *a, int sequence, int head);
