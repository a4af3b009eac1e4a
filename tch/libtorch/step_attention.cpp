#include "tch/step_attention.h"

#include "tch/libtorch/handles.hpp"
#include "tch/libtorch/kernels/step_attention.h"
#include "tch/libtorch/nvrtc.hpp"

#include <ATen/Parallel.h>
#include <ATen/TensorIterator.h>
#include <ATen/ops/empty.h>
#include <atomic>
#include <bit>
#include <cstring>

using tch::get;

namespace
{

constexpr int cuda_threads = 512;
constexpr char header[] =
#include "tch/libtorch/kernels/step_attention.h.inc"
    ;
constexpr char kernel[] =
#include "tch/libtorch/kernels/step_attention.cu.inc"
    ;

std::string cuda_source(int width, at::ScalarType type)
{
    TORCH_CHECK(width >= 8 && width <= 256 && std::has_single_bit(static_cast<unsigned>(width)),
                "on CUDA, the fast decoder takes no heads of width ", width);
    return "#define THREADS " + std::to_string(cuda_threads) + "\n#define WIDTH " +
           std::to_string(width) + "\n#define NARROW " + (type == at::kBFloat16 ? "1" : "0") +
           "\n#define KERNEL extern \"C\" __global__ __launch_bounds__(THREADS)\n" + header +
           kernel;
}

/* at::parallel_for would need OpenMP in our own build; an iterator brings libtorch's threads. They
 * take tasks as they become free, since sequences differ in length. */
void attend_on_cpu(const AtStepAttention &arguments, int tasks)
{
    std::atomic<int> next = 0;
    at::Tensor threads = at::empty({at::get_num_threads()}, at::kByte);
    auto work = [&](char **, const int64_t *, int64_t, int64_t) {
        for (int task = next++; task < tasks; task = next++)
            at_step_attend(&arguments, task / arguments.heads, task % arguments.heads);
    };
    at::TensorIteratorConfig().add_const_input(threads).build().for_each(work, 1);
}

} // namespace

Tensor atg_step_plan(Scope *s, const AtCached *sequences, int count)
{
    return tch::guard([&] {
        std::vector<uint8_t> bytes(count * sizeof(AtStepSequence));
        for (int n = 0; n < count; n++) {
            const AtCached &sequence = sequences[n];
            at::Tensor cache = get(sequence.cache);
            TORCH_CHECK(cache.is_contiguous() && cache.size(4) >= sequence.length);
            AtStepSequence entry{cache.data_ptr(), static_cast<int>(cache.size(4)), sequence.length,
                                 static_cast<long long>(bytes.size())};
            std::memcpy(&bytes[n * sizeof entry], &entry, sizeof entry);
            if (sequence.lanes)
                bytes.insert(bytes.end(), sequence.lanes,
                             sequence.lanes + cache.size(3) * sequence.length);
        }
        at::Tensor plan = at::empty({static_cast<int64_t>(bytes.size())}, at::kByte);
        std::memcpy(plan.data_ptr(), bytes.data(), bytes.size());
        return tch::put(s, plan.to(get(sequences[0].cache).device(), at::kByte, true));
    });
}

Tensor atg_step_attention(Scope *s, Tensor input, Tensor plan, int layer, int heads, Tensor bias)
{
    return tch::guard([&] {
        at::Tensor x = get(input).contiguous(), table = get(bias);
        TORCH_CHECK(x.size(1) <= AT_STEP_MAX_BEAMS && (!x.is_cpu() || x.dtype() == at::kFloat));
        int64_t inner = x.size(2) / (table.defined() ? 3 : 1);
        at::Tensor output = x.new_empty({x.size(0), x.size(1), inner});
        AtStepAttention arguments{x.const_data_ptr(),
                                  output.data_ptr(),
                                  static_cast<const AtStepSequence *>(get(plan).const_data_ptr()),
                                  table.defined() ? table.const_data_ptr<float>() : nullptr,
                                  layer,
                                  static_cast<int>(x.size(1)),
                                  heads,
                                  static_cast<int>(inner / heads),
                                  table.defined() ? static_cast<int>(table.size(1)) : 0};
        int tasks = static_cast<int>(x.size(0)) * heads;
        if (x.is_cpu())
            attend_on_cpu(arguments, tasks);
        else
            tch::launch_cuda(cuda_source(arguments.width, x.scalar_type()), "step_attention",
                             x.get_device(), tasks * arguments.beams, cuda_threads, &arguments);
        return tch::put(s, output);
    });
}

size_t atc_compile_step_attention(int width, AtType type, int capability)
{
    return tch::guard([&] {
        return tch::compile_cuda(cuda_source(width, tch::scalar_type(type)), capability).size();
    });
}
