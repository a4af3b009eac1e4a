#include "tch/libtorch/handles.hpp"

#include <ATen/ops/_foreach_lerp.h>
#include <ATen/ops/_foreach_norm.h>
#include <ATen/ops/_fused_adamw.h>
#include <ATen/ops/full.h>
#include <ATen/ops/stack.h>
#include <c10/core/GradMode.h>

using tch::get;

Tensor ato_sum_squares(Scope *scope, const Tensor *tensors, int count)
{
    RETURN_TENSOR(scope, at::stack(at::_foreach_norm(get(tensors, count))).square().sum(0, true));
}

void ato_adamw(const Tensor *parameters, const Tensor *gradients, const Tensor *means,
               const Tensor *variances, int count, const AtAdamW *options)
{
    tch::guard([&] {
        if (count == 0)
            return;
        c10::NoGradGuard no_grad;
        at::Tensor divisor = get(options->divisor).squeeze();
        std::vector<at::Tensor> steps(count, at::full({}, options->step, divisor.options()));
        at::_fused_adamw_(get(parameters, count), get(gradients, count), get(means, count),
                          get(variances, count), {}, steps, options->rate, options->beta1,
                          options->beta2, options->weight_decay, options->epsilon, false, false,
                          divisor, divisor.isfinite().logical_not().to(at::kFloat));
    });
}

void ato_average(const Tensor *averages, const Tensor *parameters, int count, double share)
{
    tch::guard([&] {
        c10::NoGradGuard no_grad;
        at::_foreach_lerp_(get(averages, count), get(parameters, count), share);
    });
}
