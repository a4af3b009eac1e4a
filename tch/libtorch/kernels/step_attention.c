/* One head of one sequence, in float32. Time goes to reading the cache, so all beams take a tile of
 * it while that is close to the core, and the softmax is rescaled from tile to tile. */
#include "tch/libtorch/kernels/step_attention.h"

#include <math.h>
#include <string.h>

#define INLINE static inline __attribute__((always_inline))
#ifdef __x86_64__
#define FOR_EACH_PROCESSOR __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define FOR_EACH_PROCESSOR
#endif

enum {
    TILE = 64,
    USUAL_WIDTH = 64,
    LINE_FLOATS = 16
};

typedef struct {
    float *keys, *values;       /* [lanes,capacity,d] */
    const unsigned char *lanes; /* [B,length], or NULL */
    const float *bias;          /* by distance, or NULL */
    long capacity, length, distances;
} Head;

typedef struct {
    float peak, total; /* the largest score so far, and the sum of exp(score - peak) */
    float weights[TILE];
} Softmax;

INLINE long row_of(const Head *head, long beam, long position)
{
    return (head->lanes ? head->lanes[beam * head->length + position] : 0) * head->capacity +
           position;
}

INLINE float dot(const float *a, const float *b, long width)
{
    float sum = 0;
    for (long i = 0; i < width; i++)
        sum += a[i] * b[i];
    return sum;
}

/* Turns a tile's scores into weights. Returns the factor for what was mixed before it. */
INLINE float weigh(Softmax *softmax, const Head *head, long first, long count)
{
    float *weights = softmax->weights, peak = softmax->peak, sum = 0;
    for (long t = 0; head->bias && t < count; t++) {
        long distance = head->length - 1 - first - t;
        weights[t] += head->bias[distance < head->distances ? distance : head->distances - 1];
    }
    for (long t = 0; t < count; t++)
        peak = fmaxf(peak, weights[t]);
    /* Anything smaller adds nothing, and would be slow. */
    const float least = -60;
    for (long t = 0; t < count; t++) {
        weights[t] = expf(fmaxf(weights[t] - peak, least));
        sum += weights[t];
    }
    float factor = expf(fmaxf(softmax->peak - peak, least));
    softmax->peak = peak;
    softmax->total = softmax->total * factor + sum;
    return factor;
}

/* Spelled out, because GCC would swap the two loops and then fail to vectorise them. */
INLINE void add_scaled(float *restrict sum, float factor, const float *restrict row, long width)
{
    typedef float Line
        __attribute__((vector_size(LINE_FLOATS * sizeof(float)), aligned(4), may_alias));
    long i = 0;
    for (; i + LINE_FLOATS <= width; i += LINE_FLOATS)
        *(Line *)(sum + i) += factor * *(const Line *)(row + i);
    for (; i < width; i++)
        sum[i] += factor * row[i];
}

INLINE void mix(float *restrict mixed, Softmax *restrict softmax, const Head *head, long beam,
                long first, long count, long width)
{
    float factor = weigh(softmax, head, first, count);
    for (long i = 0; i < width; i++)
        mixed[i] *= factor;
    for (long t = 0; t < count; t++)
        add_scaled(mixed, softmax->weights[t], head->values + row_of(head, beam, first + t) * width,
                   width);
}

INLINE Head find_head(const AtStepAttention *a, long sequence, long index, long width)
{
    const AtStepSequence *cached = &a->plan[sequence];
    long size = (a->bias ? a->beams : 1) * width * cached->capacity;
    float *keys = (float *)cached->cache + (2L * a->layer * a->heads + index) * size;
    return (Head){keys,
                  keys + a->heads * size,
                  a->bias ? (const unsigned char *)a->plan + cached->lanes : NULL,
                  a->bias ? a->bias + index * a->distances : NULL,
                  cached->capacity,
                  cached->length,
                  a->distances};
}

INLINE void attend(const AtStepAttention *a, long sequence, long index, long width)
{
    Head head = find_head(a, sequence, index, width);
    long inner = a->heads * width, stride = a->bias ? 3 * inner : inner;
    const float *input = (const float *)a->input + sequence * a->beams * stride + index * width;
    float *output = (float *)a->output + sequence * a->beams * inner + index * width;
    Softmax softmax[AT_STEP_MAX_BEAMS];
    for (long b = 0; b < a->beams; b++) {
        softmax[b] = (Softmax){.peak = -1e30F};
        memset(output + b * inner, 0, width * sizeof(float));
        if (!head.lanes)
            continue;
        long newest = row_of(&head, b, head.length - 1) * width;
        memcpy(head.keys + newest, input + b * stride + inner, width * sizeof(float));
        memcpy(head.values + newest, input + b * stride + 2 * inner, width * sizeof(float));
    }
    for (long first = 0; first < head.length; first += TILE) {
        long count = head.length - first < TILE ? head.length - first : TILE;
        for (long t = 0; t < count; t++)
            for (long b = 0; b < a->beams; b++) {
                long row = row_of(&head, b, first + t) * width;
                softmax[b].weights[t] = dot(input + b * stride, head.keys + row, width);
                for (long i = 0; (head.lanes || b == 0) && i < width; i += LINE_FLOATS)
                    __builtin_prefetch(head.values + row + i);
            }
        for (long b = 0; b < a->beams; b++)
            mix(output + b * inner, &softmax[b], &head, b, first, count, width);
    }
    for (long b = 0; b < a->beams; b++)
        for (long i = 0; i < width; i++)
            output[b * inner + i] /= softmax[b].total;
}

FOR_EACH_PROCESSOR static void attend_here(const AtStepAttention *a, int sequence, int head)
{
    /* A constant width keeps a row in registers. */
    if (a->width == USUAL_WIDTH)
        attend(a, sequence, head, USUAL_WIDTH);
    else
        attend(a, sequence, head, a->width);
}

void at_step_attend(const AtStepAttention *a, int sequence, int head)
{
    attend_here(a, sequence, head);
}
