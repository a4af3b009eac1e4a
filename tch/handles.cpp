#include "tch/handles.hpp"

#include <ATen/Context.h>
#include <ATen/Parallel.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/equal.h>
#include <ATen/ops/from_blob.h>
#include <algorithm>
#include <c10/core/GradMode.h>
#include <cstring>
#include <mutex>
#include <torch/cuda.h>

namespace
{

struct Slot {
    at::Tensor tensor;
    uint32_t generation = 0;
    uint32_t next = 0; /* in its scope, or among the free slots */
};

/* Shared by all threads: autograd runs a checkpointed block on a thread of its own. */
struct Table {
    std::mutex mutex;
    std::vector<Slot> slots{1}; /* index 0 is NO_TENSOR */
    uint32_t first_free = 0;
    int live = 0;

    Slot &operator[](Tensor handle)
    {
        TORCH_CHECK(handle.index < slots.size() &&
                        slots[handle.index].generation == handle.generation,
                    "a tensor was used after its scope closed");
        return slots[handle.index];
    }
};

Table &table()
{
    static auto *instance = new Table; /* outlives CUDA's allocator at exit */
    return *instance;
}

/* By AtType. */
constexpr at::ScalarType scalar_types[] = {at::kFloat, at::kHalf, at::kBFloat16, at::kDouble,
                                           at::kChar,  at::kInt,  at::kLong};

thread_local bool failed, lacks_memory;
thread_local std::string failure;

} // namespace

at::Tensor tch::get(Tensor handle)
{
    std::lock_guard lock(table().mutex);
    return table()[handle].tensor;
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
    if (!tensor.defined())
        return {};
    Table &all = table();
    std::lock_guard lock(all.mutex);
    if (all.first_free == 0) {
        all.slots.emplace_back();
        all.first_free = all.slots.size() - 1;
    }
    uint32_t index = all.first_free;
    Slot &slot = all.slots[index];
    all.first_free = std::exchange(slot.next, std::exchange(scope->newest, index));
    slot.tensor = std::move(tensor);
    all.live++;
    return {index, slot.generation};
}

at::ScalarType tch::scalar_type(AtType type)
{
    return scalar_types[type];
}

at::Device tch::device(int index)
{
    return index == AT_CPU ? at::Device(at::kCPU)
                           : at::Device(at::kCUDA, static_cast<at::DeviceIndex>(index));
}

void tch::record_failure(const char *message, bool for_memory)
{
    failed = true;
    lacks_memory = for_memory;
    failure.assign(message, std::strcspn(message, "\n"));
}

using tch::get;
using tch::guard;

void at_scope_close(Scope *scope)
{
    Table &all = table();
    std::lock_guard lock(all.mutex);
    while (uint32_t index = scope->newest) {
        Slot &slot = all.slots[index];
        scope->newest = std::exchange(slot.next, std::exchange(all.first_free, index));
        slot.tensor.reset();
        slot.generation++;
        all.live--;
    }
}

Tensor at_keep(Scope *scope, Tensor tensor)
{
    RETURN_TENSOR(scope, get(tensor));
}

void at_assign(Tensor slot, Tensor value)
{
    guard([&] {
        TORCH_CHECK(at_defined(slot), "assigned to NO_TENSOR");
        std::lock_guard lock(table().mutex);
        table()[slot].tensor = table()[value].tensor;
    });
}

int at_live_handles(void)
{
    std::lock_guard lock(table().mutex);
    return table().live;
}

bool at_failed(void)
{
    return failed;
}

bool at_out_of_memory(void)
{
    return failed && lacks_memory;
}

const char *at_take_error(void)
{
    return std::exchange(failed, false) ? failure.c_str() : nullptr;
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
                 int rank, void (*release)(void *), void *owner)
{
    std::shared_ptr<void> keeper(owner, release);
    RETURN_TENSOR(scope, at::from_blob(
                             const_cast<float *>(data), tch::sizes(shape, rank),
                             tch::sizes(strides, rank), [keeper](void *) {}, at::kFloat));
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

int atc_cuda_devices(void)
{
    return guard([] { return static_cast<int>(torch::cuda::device_count()); });
}

void atc_set_threads(int count)
{
    guard([&] { at::set_num_threads(count); });
}

void atc_seed(uint64_t seed)
{
    guard([&] { at::manual_seed(seed); });
}

bool atc_set_grad_enabled(bool enabled)
{
    bool previous = c10::GradMode::is_enabled();
    c10::GradMode::set_enabled(enabled);
    return previous;
}
