#include "cpu/kernels/kernels.h"
#include "tch/engine.h"

#include <string.h>

#if defined(__x86_64__)
#include <cpuid.h>
#elif defined(__aarch64__) && __has_include(<sys/auxv.h>)
#include <sys/auxv.h>
#endif

static const CpuKernels *available[8], *chosen;

/* Fastest first. Returns the end of the list. */
#if defined(__x86_64__)

/* Not every compiler has a name for it. */
static bool has_avx_vnni(void)
{
    unsigned a = 0, b, c, d;
    return __get_cpuid_count(7, 1, &a, &b, &c, &d) && a >> 4 & 1;
}

static const CpuKernels **list_vector_kernels(const CpuKernels **next)
{
    __builtin_cpu_init();
    bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
    bool avx512 = avx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw");
    if (avx512 && __builtin_cpu_supports("avx512vnni"))
        *next++ = &cpu_avx512_vnni;
    if (avx2 && has_avx_vnni())
        *next++ = &cpu_avx_vnni;
    if (avx512)
        *next++ = &cpu_avx512;
    if (avx2)
        *next++ = &cpu_avx2;
    return next;
}

#elif defined(__aarch64__) && defined(HWCAP_ASIMDDP)

static const CpuKernels **list_vector_kernels(const CpuKernels **next)
{
    if (getauxval(AT_HWCAP) & HWCAP_ASIMDDP)
        *next++ = &cpu_neon;
    return next;
}

#elif defined(__aarch64__) && defined(__ARM_FEATURE_DOTPROD)

static const CpuKernels **list_vector_kernels(const CpuKernels **next)
{
    *next++ = &cpu_neon;
    return next;
}

#else

static const CpuKernels **list_vector_kernels(const CpuKernels **next)
{
    return next;
}

#endif

__attribute__((constructor)) static void choose_fastest(void)
{
    *list_vector_kernels(available) = &cpu_plain;
    chosen = available[0];
}

const CpuKernels *cpu_kernels(void)
{
    return chosen;
}

const char *ate_kernels(void)
{
    return chosen->name;
}

const char *ate_kernels_available(int index)
{
    return available[index] ? available[index]->name : NULL;
}

bool ate_choose_kernels(const char *name)
{
    for (const CpuKernels **kernels = available; *kernels; kernels++)
        if (strcmp((*kernels)->name, name) == 0) {
            chosen = *kernels;
            return true;
        }
    return false;
}
