#include "tch/libtorch/handles.hpp"
#include "tch/libtorch/nvrtc.hpp"

#include <ATen/Context.h>
#include <ATen/core/dispatch/Dispatcher.h>
#include <ATen/ops/ones.h>
#include <mutex>

namespace
{

/* oneDNN also offers bfloat16 where it has to emulate it. */
bool cpu_has_bfloat16()
{
#ifdef __x86_64__
    if (!__builtin_cpu_supports("avx512bf16"))
        return false;
#endif
    auto query = c10::Dispatcher::singleton().findSchema({"mkldnn::_is_mkldnn_bf16_supported", ""});
    torch::jit::Stack answer;
    if (query)
        query->callBoxed(answer);
    return query && answer.back().toBool();
}

/* It compiles anew for each length, and has misread masks. libtorch has only one switch for the
 * whole process, which a host program may share: so it is thrown once, and only for a GPU. */
void avoid_cudnn_attention()
{
    static std::once_flag once;
    std::call_once(once, [] { at::globalContext().setSDPUseCuDNN(false); });
}

} // namespace

AtDevice atc_inspect_device(int device)
{
    return tch::guard([&] {
        if (device == AT_CPU)
            return AtDevice{"CPU", cpu_has_bfloat16()};
        constexpr int first_with_bfloat16 = 80;
        tch::Gpu gpu = tch::inspect_gpu(device);
        try {
            at::ones({1}, tch::device(device)).add_(1).item();
        } catch (const c10::OutOfMemoryError &) {
            throw;
        } catch (const c10::Error &error) {
            TORCH_CHECK(
                false, "this build does not run on the ", gpu.name, " (sm_", gpu.capability,
                "); install one that does, or use --device cpu: ", error.what_without_backtrace());
        }
        avoid_cudnn_attention();
        AtDevice result{{}, gpu.capability >= first_with_bfloat16};
        gpu.name.copy(result.name, sizeof result.name - 1);
        return result;
    });
}

void atc_seed(uint64_t seed)
{
    tch::guard([&] { at::manual_seed(seed); });
}
