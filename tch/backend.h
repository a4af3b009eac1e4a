/* Between the API and its back ends: the engine in cpu/, which is always there, and libtorch, a
 * module that is loaded when it is first needed. For those three only. */
#pragma once

#include "tch/functions.h"
#include "tch/group.h"
#include "tch/step_attention.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    /* A handle holds one reference to a value of the back end's own kind. */
    void (*retain)(void *value);
    void (*release)(void *value);
    /* libtorch's, for the functions of the same names. */
    int (*cuda_devices)(void);
    void (*set_threads)(int count);
    bool (*set_grad_enabled)(bool enabled);
#define AT_MEMBER(result, name, parameters, ...) result(*name) parameters; // NOLINT(*-parentheses)
#define AT_VOID_MEMBER(...) AT_MEMBER(void, __VA_ARGS__)
    AT_SHARED_FUNCTIONS(AT_MEMBER, AT_VOID_MEMBER)
    AT_LIBTORCH_FUNCTIONS(AT_MEMBER, AT_VOID_MEMBER)
} AtBackend;

extern const AtBackend at_engine;
/* NULL after a failure. */
const AtBackend *at_libtorch(void);
const AtBackend *at_libtorch_if_loaded(void);

/* Takes a reference to `value`. */
Tensor at_handle_new(Scope *scope, const AtBackend *backend, void *value);
/* Lends the value. NULL for NO_TENSOR, and after a failure, which another back end's tensor is. */
void *at_handle_value(Tensor tensor, const AtBackend *backend);
/* NULL after a failure, which NO_TENSOR is. */
const AtBackend *at_handle_backend(Tensor tensor);

/* What the module may call, since neither the program nor the library exports it. */
typedef struct {
    const char *version;
    size_t backend_size;
    Tensor (*handle_new)(Scope *scope, const AtBackend *backend, void *value);
    void *(*handle_value)(Tensor tensor, const AtBackend *backend);
    void (*scope_close)(Scope *scope);
    void (*fail)(bool for_memory, const char *format, ...);
    bool (*failed)(void), (*out_of_memory)(void);
    const char *(*take_error)(void);
} AtHost;

/* All that the module exports. NULL if it is from another build than the host. */
__attribute__((visibility("default"))) const AtBackend *at_libtorch_start(const AtHost *host);

#ifdef __cplusplus
}
#endif
