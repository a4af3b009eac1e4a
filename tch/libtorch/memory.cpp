#include "tch/libtorch/handles.hpp"

#include <c10/core/CPUAllocator.h>
#include <c10/core/CachingDeviceAllocator.h>
#include <sys/resource.h>

namespace
{

struct LimitedAllocator : c10::Allocator {
    c10::Allocator *plain = c10::GetCPUAllocator();
    std::atomic<int64_t> most = 0;

    c10::DataPtr allocate(size_t bytes) override
    {
        TORCH_CHECK_WITH(OutOfMemoryError, most == 0 || static_cast<int64_t>(bytes) <= most,
                         "no room for ", bytes, " bytes");
        return plain->allocate(bytes);
    }

    c10::DeleterFnPtr raw_deleter() const override
    {
        return plain->raw_deleter();
    }

    void copy_data(void *target, const void *source, size_t bytes) const override
    {
        plain->copy_data(target, source, bytes);
    }
};

} // namespace

int64_t atc_peak_bytes(int device)
{
    return tch::guard([&]() -> int64_t {
        if (device != AT_CPU)
            return c10::getDeviceAllocator(at::kCUDA)
                ->getDeviceStats(tch::device(device).index())
                .allocated_bytes[0]
                .peak;
        rusage usage{};
        getrusage(RUSAGE_SELF, &usage);
        return usage.ru_maxrss * 1024;
    });
}

void atc_limit_cpu_tensors(int64_t bytes)
{
    static auto *allocator = new LimitedAllocator;
    allocator->most = bytes;
    c10::SetCPUAllocator(allocator, UINT8_MAX);
}
