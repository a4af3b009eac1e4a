#include "tch/libtorch/handles.hpp"

#include <ATen/ops/empty.h>
#include <ATen/ops/equal.h>
#include <ATen/ops/from_blob.h>
#include <algorithm>
#include <c10/core/GradMode.h>
#include <cstring>

using tch::get;
using tch::guard;

/* By AtType. */
static constexpr at::ScalarType scalar_types[] = {at::kFloat, at::kHalf, at::kBFloat16, at::kDouble,
                                                  at::kChar,  at::kInt,  at::kLong};

at::ScalarType tch::scalar_type(AtType type)
{
    return scalar_types[type];
}

Tensor at_from_data(Scope *scope, const void *data, AtType type, const int64_t *shape, int rank,
                    int device)
{
    return guard([&] {
        at::Tensor copy = at::empty(tch::sizes(shape, rank), tch::scalar_type(type));
        if (copy.numel() > 0)
            std::memcpy(copy.data_ptr(), data, copy.nbytes());
        return tch::put(scope, copy.to(tch::device(device), copy.scalar_type(), true));
    });
}

Tensor at_borrow(Scope *scope, const float *data, const int64_t *shape, const int64_t *strides,
                 int rank)
{
    RETURN_TENSOR(scope, at::from_blob(const_cast<float *>(data), tch::sizes(shape, rank),
                                       tch::sizes(strides, rank), at::kFloat));
}

void at_to_data(Tensor tensor, AtType type, void *data, int64_t count)
{
    guard([&] {
        at::Tensor source = get(tensor).detach();
        TORCH_CHECK(source.numel() == count, "expected ", count, " values, not ", source.sizes());
        at::from_blob(data, source.sizes(), tch::scalar_type(type)).copy_(source);
    });
}

double at_item(Tensor tensor)
{
    return guard([&] { return get(tensor).item<double>(); });
}

AtType at_type(Tensor tensor)
{
    return guard([&] {
        const auto *found = std::ranges::find(scalar_types, get(tensor).scalar_type());
        TORCH_CHECK(found != std::end(scalar_types), "the tensor's type has no name in C");
        return static_cast<AtType>(found - scalar_types);
    });
}

int at_rank(Tensor tensor)
{
    return guard([&] { return static_cast<int>(get(tensor).dim()); });
}

int64_t at_size(Tensor tensor, int dim)
{
    return guard([&] { return get(tensor).size(dim); });
}

int64_t at_count(Tensor tensor)
{
    return guard([&] { return get(tensor).numel(); });
}

bool at_equal(Tensor a, Tensor b)
{
    return guard([&] { return at::equal(get(a), get(b)); });
}

void at_copy(Tensor target, Tensor source)
{
    guard([&] {
        c10::NoGradGuard no_grad;
        get(target).copy_(get(source));
    });
}

void at_swap(Tensor a, Tensor b)
{
    guard([&] {
        at::Tensor first = get(a).detach();
        get(a).set_data(get(b).detach());
        get(b).set_data(first);
    });
}
