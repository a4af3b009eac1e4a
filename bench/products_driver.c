/* The engine's side of bench/products.py.
 *
 *     products_driver [ROWS INPUTS OUTPUTS]
 *
 * Prints operations a second on one core: of a linear layer from floats to floats, or without
 * arguments, of the processor's int8 instructions with nothing to load or store. */
#include "base/progress.h"
#include "model/device.h"
#include "tch/engine.h"

#include <stdio.h>

enum {
    TRIALS = 200,
    LOOPS = 100000,
    SUMS = 12
};

#if defined(__x86_64__)
#define CLOBBERED                                                                                  \
    "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", "xmm9", "xmm10",       \
        "xmm11", "xmm14"
#else
#define CLOBBERED "v16", "v17", "v18", "v19", "v20", "v21", "v22", "v23", "v24", "v25", "v26", "v27"
#endif
#define EACH_SUM(instructions) ".irp n,0,1,2,3,4,5,6,7,8,9,10,11\n" instructions "\n.endr"
#define WITHOUT_VNNI(r)                                                                            \
    "vpmaddubsw %%" r "12, %%" r "13, %%" r "14\n vpmaddwd %%" r "14, %%" r "15, %%" r "14\n"      \
    "vpaddd %%" r "14, %%" r "\\n, %%" r "\\n"
#define LOOP(kernels, instructions, bytes)                                                         \
    if (g_str_equal(ate_kernels(), kernels)) {                                                     \
        for (int i = 0; i < LOOPS; i++)                                                            \
            __asm__ volatile("" instructions "" ::: CLOBBERED);                                    \
        return 2L * LOOPS * SUMS * (bytes);                                                        \
    }

/* Returns how many operations it did. */
static long run_instructions(void)
{
#if defined(__x86_64__)
    LOOP("avx512-vnni", EACH_SUM("vpdpbusd %%zmm12, %%zmm13, %%zmm\\n"), 64)
    LOOP("avx-vnni", EACH_SUM("%{vex%} vpdpbusd %%ymm12, %%ymm13, %%ymm\\n"), 32)
    LOOP("avx512", EACH_SUM(WITHOUT_VNNI("zmm")), 64)
    LOOP("avx2", EACH_SUM(WITHOUT_VNNI("ymm")), 32)
#elif defined(__aarch64__)
    LOOP("neon",
         ".arch armv8.2-a+dotprod\n.irp n,16,17,18,19,20,21,22,23,24,25,26,27\n"
         "sdot v\\n\\().4s, v28.16b, v29.16b\n.endr",
         16)
#endif
    return 0;
}

static double peak(void)
{
    double best = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        double start = iq_seconds();
        long operations = run_instructions();
        double seconds = iq_seconds() - start;
        best = MAX(best, (double)operations / seconds);
    }
    return best;
}

static double product(int rows, int inputs, int outputs)
{
    SCOPE(outer);
    g_autoptr(GArray) values = iq_floats_new(MAX(rows, outputs) * inputs);
    for (int i = 0; i < iq_len(values); i++)
        iq_floats(values)[i] = (float)g_random_double_range(-1, 1);
    void *packed = aligned_alloc(64, ate_packed_size(outputs, inputs));
    ate_pack(&(AtStored){values->data, AT_FLOAT32, 2, outputs, inputs, inputs, 1}, packed);
    Tensor weight = ate_packed(outer, packed, outputs, inputs);
    Tensor x = at_from_data(outer, values->data, AT_FLOAT32, DIMS(rows, inputs), AT_ENGINE);
    int calls = 1 + (1 << 25) / (rows * inputs * outputs); /* enough for the clock */
    double least = G_MAXDOUBLE;
    for (int trial = 0; trial < TRIALS; trial++) {
        double start = iq_seconds();
        for (int call = 0; call < calls; call++) {
            SCOPE(s);
            atg_linear(s, x, weight, NO_TENSOR);
        }
        double seconds = (iq_seconds() - start) / calls;
        least = MIN(least, seconds);
    }
    free(packed);
    return 2.0 * rows * inputs * outputs / least;
}

static int number(const char *text)
{
    return (int)g_ascii_strtoll(text, NULL, 10);
}

int main(int argc, char **argv)
{
    g_autoptr(GError) error = NULL;
    bool has_bfloat16;
    if (iq_device_open(AT_ENGINE, &has_bfloat16, &error))
        printf("%f\n",
               argc == 4 ? product(number(argv[1]), number(argv[2]), number(argv[3])) : peak());
    if (!error && iq_check_tensors(&error))
        return 0;
    fprintf(stderr, "%s\n", error->message);
    return 1;
}
