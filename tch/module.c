/* Loads libtorch for the first call that needs it. */
#include "base/installation.h"
#include "tch/backend.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>

static const AtBackend *_Atomic module;
static char *why_no_module;
/* Settings that may come before the module does. */
static int threads;
static _Thread_local bool grad_is_off;

static void load_module(void)
{
    static const AtHost host = {IQ_VERSION,      sizeof(AtBackend), at_handle_new,
                                at_handle_value, at_scope_close,    at_fail,
                                at_failed,       at_out_of_memory,  at_take_error};
    g_autofree char *path = iq_installed_module("inquit-libtorch.so");
    void *library = path ? dlopen(path, RTLD_LAZY | RTLD_LOCAL) : NULL;
    __typeof__(at_libtorch_start) *start = library ? dlsym(library, "at_libtorch_start") : NULL;
    const AtBackend *backend = start ? start(&host) : NULL;
    if (!backend) {
        why_no_module = !path    ? g_strdup("this inquit was built without it")
                        : !start ? g_strdup_printf("it does not load (%s)", dlerror())
                                 : g_strdup_printf("%s is from another version", path);
        return;
    }
    if (threads > 0)
        backend->set_threads(threads);
    if (grad_is_off)
        backend->set_grad_enabled(false);
    module = backend;
}

const char *atc_load_libtorch(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_module);
    return why_no_module;
}

const AtBackend *at_libtorch_if_loaded(void)
{
    return module;
}

const AtBackend *at_libtorch(void)
{
    if (!module && atc_load_libtorch())
        at_fail(false, "this needs libtorch, but %s", why_no_module);
    return module;
}

bool atc_has_cuda_driver(void)
{
    return dlopen("libcuda.so.1", RTLD_LAZY) != NULL;
}

int atc_cuda_devices(void)
{
    return atc_has_cuda_driver() && !atc_load_libtorch() ? module->cuda_devices() : 0;
}

void atc_set_threads(int count)
{
    threads = count;
    if (module)
        module->set_threads(count);
}

bool atc_set_grad_enabled(bool enabled)
{
    bool previous = module ? module->set_grad_enabled(enabled) : !grad_is_off;
    grad_is_off = !enabled;
    return previous;
}

/* oneDNN keeps a kernel for each of the last 1024 shapes. Ours seldom recur, and cost gigabytes. */
void atc_limit_kernel_caches(void)
{
    g_setenv("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "64", FALSE);
    g_setenv("LRU_CACHE_CAPACITY", "64", FALSE);
}
