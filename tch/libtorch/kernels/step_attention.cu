/* A block takes one beam of one head of one sequence. Its threads form crews that read one row of
 * the cache together, eight values each. Every crew keeps a softmax of its own over the positions
 * that it takes, and the block merges them at the end.
 *
 * NVRTC compiles this behind step_attention.h, with THREADS, WIDTH (a power of two from 8 to 256)
 * and NARROW (bfloat16, not float32) defined. It keeps to C, so that a test can run it on a CPU. */

#define SHARE 8
#define CREW (WIDTH / SHARE)

typedef union __align__(16)
{
    float wide[SHARE / 2];
    unsigned pairs[SHARE / 2];
}
Chunk;

typedef union {
    float value;
    unsigned bits;
} Float;

/* `index` counts values, and is a multiple of SHARE. */
static __device__ void load(const void *data, long long index, float *values)
{
    const Chunk *chunks = (const Chunk *)data + index / (NARROW ? SHARE : SHARE / 2);
    Chunk first = chunks[0], second = chunks[NARROW ? 0 : 1];
    for (int i = 0; i < SHARE; i++) {
        Float number;
        number.bits = i % 2 ? first.pairs[i / 2] & 0xFFFF0000U : first.pairs[i / 2] << 16;
        values[i] = NARROW ? number.value : (i < SHARE / 2 ? first : second).wide[i % (SHARE / 2)];
    }
}

static __device__ void store(void *data, long long index, float value)
{
    Float number = {value};
    if (NARROW) /* to the nearest, and ties to even */
        ((unsigned short *)data)[index] = (number.bits + 0x7FFF + (number.bits >> 16 & 1)) >> 16;
    else
        ((float *)data)[index] = value;
}

static __device__ void copy(void *target, long long to, const void *source, long long from)
{
    float values[SHARE];
    load(source, from, values);
    for (int i = 0; i < SHARE; i++)
        store(target, to + i, values[i]);
}

KERNEL void step_attention(AtStepAttention a)
{
    __shared__ float peaks[THREADS], totals[THREADS], mixes[THREADS * SHARE];
    int thread = threadIdx.x, crew = thread / CREW, column = thread % CREW * SHARE;
    int beam = blockIdx.x % a.beams, head = blockIdx.x / a.beams % a.heads;
    int sequence = blockIdx.x / a.beams / a.heads;
    AtStepSequence cached = a.plan[sequence];
    const unsigned char *lanes =
        (const unsigned char *)a.plan + cached.lanes + (long long)beam * cached.length;
    long long lane_size = (long long)cached.capacity * WIDTH;
    long long size = lane_size * (a.bias ? a.beams : 1), inner = (long long)a.heads * WIDTH;
    long long keys = (2LL * a.layer * a.heads + head) * size + column;
    long long values = keys + a.heads * size;
    long long row = (long long)sequence * a.beams + beam;
    long long input = row * (a.bias ? 3 : 1) * inner + (long long)head * WIDTH + column;
    if (a.bias && crew == 0) {
        long long newest = beam * lane_size + (cached.length - 1LL) * WIDTH;
        copy(cached.cache, keys + newest, a.input, input + inner);
        copy(cached.cache, values + newest, a.input, input + 2 * inner);
    }
    __syncthreads();

    float query[SHARE], key[SHARE], value[SHARE], mixed[SHARE] = {0}, peak = -1e30F, total = 0;
    load(a.input, input, query);
    for (int first = 0; first < cached.length; first += THREADS / CREW) {
        /* A crew past the end reads the last row, because the whole warp must shuffle. */
        int position = first + crew < cached.length ? first + crew : cached.length - 1;
        long long place = (a.bias ? lanes[position] * lane_size : 0) + (long long)position * WIDTH;
        load(cached.cache, keys + place, key);
        load(cached.cache, values + place, value);
        float score = 0;
        for (int i = 0; i < SHARE; i++)
            score += query[i] * key[i];
        for (int partner = 1; partner < CREW; partner *= 2)
            score += __shfl_xor_sync(0xFFFFFFFFU, score, partner);
        if (position != first + crew)
            continue;
        int distance = cached.length - 1 - position;
        if (a.bias)
            score +=
                a.bias[head * a.distances + (distance < a.distances ? distance : a.distances - 1)];
        float higher = fmaxf(peak, score);
        float factor = expf(peak - higher), weight = expf(score - higher);
        peak = higher;
        total = total * factor + weight;
        for (int i = 0; i < SHARE; i++)
            mixed[i] = mixed[i] * factor + weight * value[i];
    }
    peaks[thread] = peak;
    totals[thread] = total;
    for (int i = 0; i < SHARE; i++)
        mixes[thread * SHARE + i] = mixed[i];
    __syncthreads();

    if (thread >= WIDTH)
        return;
    float sum = 0;
    total = 0;
    for (int other = 0; other < THREADS; other += CREW)
        peak = fmaxf(peak, peaks[other]);
    for (int other = 0; other < THREADS; other += CREW) {
        float factor = expf(peaks[other] - peak);
        total += totals[other] * factor;
        sum += mixes[other * SHARE + thread] * factor;
    }
    store(a.output, row * inner + (long long)head * WIDTH + thread, sum / total);
}
