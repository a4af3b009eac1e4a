/* libtorch gives float32 products to MKL, which reaches half of oneDNN's speed on AMD processors
 * with AVX-512, and which rearranges the weights anew for every product. */
#include "tch/libtorch/handles.hpp"

#include <ATen/Context.h>
#include <ATen/core/dispatch/Dispatcher.h>
#include <ATen/ops/linear.h>
#include <ATen/ops/mkldnn_linear.h>

using tch::get;

namespace
{

bool suits_onednn(const at::Tensor &x)
{
    return at::hasMKLDNN() && x.is_cpu() && x.scalar_type() == at::kFloat;
}

/* With AVX2 it is no faster than MKL, and its gradient of the weights overruns a buffer: in
 * PyTorch 2.11 on two threads, for thousands of rows and inputs that are no multiple of 24. */
bool onednn_can_train()
{
#ifdef __x86_64__
    return __builtin_cpu_supports("avx512vl");
#else
    return true;
#endif
}

/* For the operators that have no header. */
at::Tensor call(const char *name, torch::jit::Stack arguments)
{
    c10::Dispatcher::singleton().findSchemaOrThrow(name, "").callBoxed(arguments);
    return arguments.back().toTensor();
}

} // namespace

at::Tensor tch::linear(const at::Tensor &x, const at::Tensor &weight,
                       const std::optional<at::Tensor> &bias)
{
    if (weight.is_mkldnn())
        return call("mkldnn::_linear_pointwise",
                    {x, weight, bias, "none", c10::List<std::optional<at::Scalar>>(), ""});
    /* Changing the layout pays only for many rows. */
    constexpr int64_t many_rows = 128;
    if (!suits_onednn(x) || !onednn_can_train() || x.numel() < many_rows * x.size(-1))
        return at::linear(x, weight, bias);
    at::DimVector shape(x.sizes());
    shape.back() = weight.size(0);
    return at::mkldnn_linear(x.flatten(0, -2).to_mkldnn(), weight, bias).to_dense().view(shape);
}

Tensor atg_linear(Scope *s, Tensor x, Tensor weight, Tensor bias)
{
    RETURN_TENSOR(s, tch::linear(get(x), get(weight), tch::get_optional(bias)));
}

Tensor atg_pack(Scope *s, Tensor weight)
{
    constexpr int64_t usual_rows = 64;
    RETURN_TENSOR(s, suits_onednn(get(weight)) ? call("mkldnn::_reorder_linear_weight",
                                                      {get(weight).detach(), usual_rows})
                                               : get(weight));
}
