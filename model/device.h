/* Chooses where a network runs, and says so. */
#pragma once

#include "model/compute.h"

/* Reads "auto", "cpu", "cuda" or "cuda:N". The CPU is AT_CPU. */
bool iq_device_parse(const char *name, int *device, GError **error);

/* Where a stored model predicts fastest. */
static inline int iq_device_for_prediction(int device)
{
    return device == AT_CPU ? AT_ENGINE : device;
}

/* Loads libtorch, or says how to get it. `what` is the subject of "needs libtorch". */
bool iq_need_libtorch(const char *what, GError **error);
/* Fails if nothing can run there. Tells whether products in bfloat16 would be fast. */
bool iq_device_open(int device, bool *has_bfloat16, GError **error);

/* "int8", "bfloat16" or "float32". */
const char *iq_pass_precision(const IqPass *pass);
/* Such as "the CPU, in int8 with the avx2 kernels". */
char *iq_pass_describe(const IqPass *pass);
