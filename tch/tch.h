/* A thin C API for tensors, which knows no model. Behind it are libtorch and, for the device
 * AT_ENGINE, the CPU engine of tch/engine.h.
 *
 *     static Tensor project(Scope *outer, Tensor x, Tensor weight)
 *     {
 *         SCOPE(s);                             // frees its tensors on any return
 *         Tensor h = atg_relu(s, x);
 *         return atg_linear(outer, h, weight, NO_TENSOR);
 *     }
 *
 * Every result belongs to the scope that was passed in. The first failure on a thread sticks: later
 * calls do nothing and return NO_TENSOR until at_take_error is called. Check before a value reaches
 * C. Using a tensor after its scope has closed is such a failure.
 *
 * As in tch: at_ handles tensors, atg_ is an ATen operator, ato_ optimises, atd_ spans
 * processes, and atc_ sets the context. Arrays are a pointer and a length. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    uint32_t index, generation;
} Tensor;

/* All zero when empty. */
typedef struct {
    uint32_t newest;
} Scope;

typedef enum {
    AT_FLOAT32,
    AT_FLOAT16,
    AT_BFLOAT16,
    AT_FLOAT64,
    AT_INT8,
    AT_INT32,
    AT_INT64
} AtType;

enum {
    AT_ENGINE = -2,
    AT_CPU = -1 /* with libtorch; devices from 0 are CUDA's */
};

#define NO_TENSOR ((Tensor){0, 0})
#define SCOPE(name)                                                                                \
    Scope name##_ __attribute__((cleanup(at_scope_close))) = {0};                                  \
    Scope *const name = &name##_
/* Two arguments: an array, and its length. */
#define DIMS(...) (const int64_t[]){__VA_ARGS__}, (int)(sizeof((int64_t[]){__VA_ARGS__}) / 8)
#define TENSORS(...)                                                                               \
    (const Tensor[]){__VA_ARGS__}, (int)(sizeof((Tensor[]){__VA_ARGS__}) / sizeof(Tensor))

/* Handles and errors */

void at_scope_close(Scope *scope);
/* Another handle to the same tensor. */
Tensor at_keep(Scope *scope, Tensor tensor);
/* Makes `slot` refer to the tensor of `value`, and releases the one it held. */
void at_assign(Tensor slot, Tensor value);
int at_live_handles(void);

static inline bool at_defined(Tensor tensor)
{
    return tensor.index != 0;
}

/* Does nothing if there is a failure already. Only the message's first line is kept. */
__attribute__((format(printf, 2, 3))) void at_fail(bool for_memory, const char *format, ...);
bool at_failed(void);
/* Whether the failure is that a device has no room. */
bool at_out_of_memory(void);
/* The failure's message, valid until the next one, or NULL. Clears the failure. */
const char *at_take_error(void);

/* Data */

Tensor at_from_data(Scope *scope, const void *data, AtType type, const int64_t *shape, int rank,
                    int device);
/* A float32 tensor on AT_CPU that uses `data` where it lies, and must never be written to. */
Tensor at_borrow(Scope *scope, const float *data, const int64_t *shape, const int64_t *strides,
                 int rank);
/* Converts to `type`. The tensor must have exactly `count` elements. */
void at_to_data(Tensor tensor, AtType type, void *data, int64_t count);
double at_item(Tensor tensor);
AtType at_type(Tensor tensor);
int at_rank(Tensor tensor);
int64_t at_size(Tensor tensor, int dim);
int64_t at_count(Tensor tensor);
bool at_equal(Tensor a, Tensor b);
/* Overwrites `target` in place, outside autograd. */
void at_copy(Tensor target, Tensor source);
/* Exchanges the data of two tensors, outside autograd. */
void at_swap(Tensor a, Tensor b);

/* Autograd */

/* A leaf that shares the data of `value`. */
Tensor at_parameter(Scope *scope, Tensor value, bool requires_grad);
bool at_requires_grad(Tensor tensor);
void at_backward(Tensor loss);
/* Takes the gradient from a parameter; zeros if it has none. */
Tensor at_take_grad(Scope *scope, Tensor parameter);

/* Runs `block` without keeping its activations, and again, with the same random numbers, in the
 * backward pass. The first input must require a gradient. `context` is copied. */
typedef Tensor AtBlock(Scope *scope, const void *context, const Tensor *inputs);
Tensor at_checkpoint(Scope *scope, AtBlock *block, const void *context, size_t context_size,
                     const Tensor *inputs, int count);

/* Optimiser */

typedef struct {
    double rate, beta1, beta2, epsilon, weight_decay;
    Tensor divisor; /* of the gradients; if it is not finite, nothing changes */
    int64_t step;   /* from 1 */
} AtAdamW;

/* [1]: the sum of all their squares. */
Tensor ato_sum_squares(Scope *scope, const Tensor *tensors, int count);
/* One fused step, which does not wait for the device. */
void ato_adamw(const Tensor *parameters, const Tensor *gradients, const Tensor *means,
               const Tensor *variances, int count, const AtAdamW *options);
/* Moves each average by `share` of the way to its parameter. */
void ato_average(const Tensor *averages, const Tensor *parameters, int count, double share);

/* Context */

typedef struct {
    char name[256];
    bool has_bfloat16; /* in its instructions, not by emulation */
} AtDevice;

/* NULL on success, else why not, to follow "but". Any call that needs libtorch loads it too. */
const char *atc_load_libtorch(void);
bool atc_has_cuda_driver(void);
/* Loads libtorch only where there is a driver. 0 if either is missing. */
int atc_cuda_devices(void);
/* Call before a device is used. Fails if libtorch has no kernels for it. */
AtDevice atc_inspect_device(int device);
/* The most bytes that tensors have held on a CUDA device, or that the process has on the CPU. */
int64_t atc_peak_bytes(int device);
/* Call first, before there are threads: it sets environment variables. */
void atc_limit_kernel_caches(void);
/* Makes the CPU refuse larger tensors as a full GPU would, for tests. 0 lifts the limit. */
void atc_limit_cpu_tensors(int64_t bytes);
/* libtorch's. */
void atc_set_threads(int count);
void atc_seed(uint64_t seed);
/* For this thread. Returns the previous setting. */
bool atc_set_grad_enabled(bool enabled);

static inline void atc_restore_grad(const bool *previous)
{
    atc_set_grad_enabled(*previous);
}
/* Turns autograd off until the block ends. */
#define NO_GRAD                                                                                    \
    __attribute__((cleanup(atc_restore_grad), unused)) bool had_grad_ = atc_set_grad_enabled(false)

#ifdef __cplusplus
}
#endif

#include "tch/layers.h"
#include "tch/operators.h"
