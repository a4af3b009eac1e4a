/* Runs the CUDA kernel's source on the CPU, with a thread for each of a block's, and compares it
 * with the CPU's kernel. tests/infer compares that one with the plain decoder. */
#include "tch/step_attention.h"

#include "tch/libtorch/kernels/step_attention.h"
#include "tests/support/test.h"

#include <math.h>
#include <pthread.h>

enum {
    THREADS = 16,
    SEQUENCES = 2,
    LAYERS = 2,
    HEADS = 2,
    BEAMS = 3,
    CAPACITY = 20,
    DISTANCES = 5
};

static int WIDTH, NARROW;
static pthread_barrier_t barrier;
static _Thread_local struct {
    int x;
} threadIdx, blockIdx;

static void __syncthreads(void)
{
    pthread_barrier_wait(&barrier);
}

static float __shfl_xor_sync(G_GNUC_UNUSED unsigned mask, float value, int partner)
{
    static float offered[THREADS];
    offered[threadIdx.x] = value;
    __syncthreads();
    value = offered[threadIdx.x ^ partner];
    __syncthreads();
    return value;
}

#define KERNEL static
#define __device__
#define __shared__ static
#define __align__(bytes) __attribute__((aligned(bytes)))
#include "tch/libtorch/kernels/step_attention.cu"

static AtStepAttention launched;

static void *run_thread(void *index)
{
    threadIdx.x = GPOINTER_TO_INT(index);
    for (blockIdx.x = 0; blockIdx.x < SEQUENCES * HEADS * BEAMS; blockIdx.x++) {
        step_attention(launched);
        __syncthreads();
    }
    return NULL;
}

static void launch(void)
{
    pthread_t threads[THREADS];
    pthread_barrier_init(&barrier, NULL, THREADS);
    for (int t = 0; t < THREADS; t++)
        pthread_create(&threads[t], NULL, run_thread, GINT_TO_POINTER(t));
    for (int t = 0; t < THREADS; t++)
        pthread_join(threads[t], NULL);
    pthread_barrier_destroy(&barrier);
}

static AtType element_type(void)
{
    return NARROW ? AT_BFLOAT16 : AT_FLOAT32;
}

/* Values that both types hold exactly. */
static Tensor draw(Scope *s, const int64_t *shape, int rank)
{
    return atg_to(s, atg_to(s, atg_randn(s, shape, rank), AT_BFLOAT16), AT_FLOAT32);
}

static void *copy_out(Tensor tensor, AtType type)
{
    void *data = g_malloc_n(at_count(tensor), sizeof(float));
    at_to_data(tensor, type, data, at_count(tensor));
    return (void *)test_keep(data);
}

static double largest_difference(Tensor expected, const void *found)
{
    SCOPE(s);
    Tensor flat = at_from_data(s, found, element_type(), DIMS(at_count(expected)), AT_CPU);
    return at_item(
        atg_amax(s, atg_abs(s, atg_sub(s, atg_reshape(s, expected, DIMS(-1)), flat)), 0));
}

static void compare_kernels(bool with_lanes)
{
    SCOPE(s);
    g_autoptr(GRand) random = g_rand_new_with_seed(WIDTH);
    struct {
        AtStepSequence sequences[SEQUENCES];
        uint8_t lanes[SEQUENCES][BEAMS * CAPACITY];
    } plan;
    AtCached cached[SEQUENCES];
    for (int n = 0; n < SEQUENCES; n++) {
        int length = n == 0 ? 1 : CAPACITY - 1;
        for (int i = 0; i < BEAMS * length; i++)
            plan.lanes[n][i] = (i + 1) % length ? g_rand_int_range(random, 0, BEAMS) : i / length;
        Tensor cache = draw(s, DIMS(LAYERS, 2, HEADS, with_lanes ? BEAMS : 1, CAPACITY, WIDTH));
        cached[n] = (AtCached){cache, length, with_lanes ? plan.lanes[n] : NULL};
        plan.sequences[n] = (AtStepSequence){copy_out(cache, element_type()), CAPACITY, length,
                                             plan.lanes[n] - (uint8_t *)&plan};
    }
    Tensor input = draw(s, DIMS(SEQUENCES, BEAMS, (with_lanes ? 3L : 1L) * HEADS * WIDTH));
    Tensor bias = with_lanes ? draw(s, DIMS(HEADS, DISTANCES)) : NO_TENSOR;
    Tensor expected =
        atg_step_attention(s, input, atg_step_plan(s, cached, SEQUENCES), 1, HEADS, bias);
    launched = (AtStepAttention){copy_out(input, element_type()),
                                 copy_out(atg_zeros_like(s, expected), element_type()),
                                 plan.sequences,
                                 with_lanes ? copy_out(bias, AT_FLOAT32) : NULL,
                                 1,
                                 BEAMS,
                                 HEADS,
                                 WIDTH,
                                 DISTANCES};
    launch();
    CHECK_NEAR(largest_difference(expected, launched.output), 0, NARROW ? 1e-2 : 1e-5);
    for (int n = 0; n < SEQUENCES; n++)
        CHECK(largest_difference(cached[n].cache, plan.sequences[n].cache) == 0);
    CHECK(!at_take_error());
}

TEST(the_cuda_kernel_computes_what_the_cpu_kernel_does)
{
    atc_seed(1);
    for (NARROW = 0; NARROW < 2; NARROW++)
        for (WIDTH = 8; WIDTH <= THREADS; WIDTH *= 2) {
            compare_kernels(true);
            compare_kernels(false);
        }
}

TEST(the_cuda_kernel_compiles)
{
    size_t size = atc_compile_step_attention(64, AT_BFLOAT16, 90);
    const char *failure = at_take_error();
    if (failure && strstr(failure, "this build has no CUDA")) {
        test_skip(failure);
        return;
    }
    CHECK_TEXT(failure ? failure : "", "");
    CHECK(size > 0 && atc_compile_step_attention(128, AT_FLOAT32, 80) > 0);
    CHECK(atc_compile_step_attention(48, AT_FLOAT32, 80) == 0);
    CHECK_CONTAINS(at_take_error(), "no heads of width 48");
}
