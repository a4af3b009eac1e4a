/* The module's entry, and its side of the handles. A handle's value is a TensorImpl. */
#include "tch/libtorch/handles.hpp"

#include "tch/backend.h"

#include <ATen/Parallel.h>
#include <c10/core/GradMode.h>
#include <cstring>
#include <torch/cuda.h>

namespace
{

const AtHost *the_host;

c10::TensorImpl *as_tensor(void *value)
{
    return static_cast<c10::TensorImpl *>(value);
}

bool exchange_grad_mode(bool enabled)
{
    bool previous = c10::GradMode::is_enabled();
    c10::GradMode::set_enabled(enabled);
    return previous;
}

#define ENTRY(result, name, ...) name,
#define VOID_ENTRY(name, ...) name,

const AtBackend the_backend = {
    [](void *value) { c10::raw::intrusive_ptr::incref(as_tensor(value)); },
    [](void *value) { c10::raw::intrusive_ptr::decref(as_tensor(value)); },
    [] { return tch::guard([] { return static_cast<int>(torch::cuda::device_count()); }); },
    [](int count) { tch::guard([&] { at::set_num_threads(count); }); },
    exchange_grad_mode,
    AT_SHARED_FUNCTIONS(ENTRY, VOID_ENTRY) AT_LIBTORCH_FUNCTIONS(ENTRY, VOID_ENTRY)};

} // namespace

const AtBackend *at_libtorch_start(const AtHost *host)
{
    if (std::strcmp(host->version, IQ_VERSION) != 0 || host->backend_size != sizeof(AtBackend))
        return nullptr;
    the_host = host;
    return &the_backend;
}

void at_scope_close(Scope *scope)
{
    the_host->scope_close(scope);
}

bool at_failed(void)
{
    return the_host->failed();
}

bool at_out_of_memory(void)
{
    return the_host->out_of_memory();
}

const char *at_take_error(void)
{
    return the_host->take_error();
}

void tch::record_failure(const char *message, bool for_memory)
{
    the_host->fail(for_memory, "libtorch: %s", message);
}

at::Tensor tch::get(Tensor handle)
{
    void *value = the_host->handle_value(handle, &the_backend);
    TORCH_CHECK(!at_failed(), "the handle has no tensor");
    using Pointer = c10::intrusive_ptr<c10::TensorImpl, c10::UndefinedTensorImpl>;
    return value ? at::Tensor(Pointer::reclaim_copy(as_tensor(value))) : at::Tensor();
}

std::vector<at::Tensor> tch::get(const Tensor *handles, int count)
{
    std::vector<at::Tensor> tensors(count);
    for (int i = 0; i < count; i++)
        tensors[i] = get(handles[i]);
    return tensors;
}

std::optional<at::Tensor> tch::get_optional(Tensor handle)
{
    return at_defined(handle) ? std::optional(get(handle)) : std::nullopt;
}

Tensor tch::put(Scope *scope, at::Tensor tensor)
{
    return tensor.defined()
               ? the_host->handle_new(scope, &the_backend, tensor.unsafeReleaseTensorImpl())
               : Tensor{};
}

at::Device tch::device(int index)
{
    return index == AT_CPU ? at::Device(at::kCPU)
                           : at::Device(at::kCUDA, static_cast<at::DeviceIndex>(index));
}
