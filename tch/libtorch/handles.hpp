/* Between handles and libtorch's tensors. For the files of this folder only. */
#pragma once

#include "tch/tch.h"

#include <ATen/core/Tensor.h>
#include <vector>

namespace tch
{

/* Throws for a stale handle. NO_TENSOR gives an undefined tensor. */
at::Tensor get(Tensor handle);
std::vector<at::Tensor> get(const Tensor *handles, int count);
std::optional<at::Tensor> get_optional(Tensor handle);
Tensor put(Scope *scope, at::Tensor tensor);

/* What the operators and the layers share. */
at::Tensor linear(const at::Tensor &x, const at::Tensor &weight,
                  const std::optional<at::Tensor> &bias);
at::Tensor dropout(const at::Tensor &x, double rate);
at::Tensor attention(const at::Tensor &q, const at::Tensor &k, const at::Tensor &v,
                     const std::optional<at::Tensor> &bias, double rate, double scale);

at::Tensor take_grad(const at::Tensor &parameter);
at::ScalarType scalar_type(AtType type);
at::Device device(int index);

inline at::IntArrayRef sizes(const int64_t *values, int count)
{
    return {values, static_cast<size_t>(count)};
}

void record_failure(const char *message, bool for_memory = false);

/* Every entry point runs in here, so no exception reaches C. */
template <typename Body>
auto guard(Body body) noexcept -> decltype(body())
{
    try {
        if (!at_failed())
            return body();
    } catch (const c10::OutOfMemoryError &error) {
        record_failure(error.what_without_backtrace(), true);
    } catch (const c10::Error &error) {
        record_failure(error.what_without_backtrace());
    } catch (const std::exception &error) {
        record_failure(error.what());
    }
    return decltype(body())();
}

} // namespace tch

/* The body of an entry point that gives one tensor to `scope`. */
#define RETURN_TENSOR(scope, ...) return tch::guard([&] { return tch::put(scope, __VA_ARGS__); })
