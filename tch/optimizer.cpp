#include "tch/handles.hpp"

#include <ATen/ops/_foreach_lerp.h>
#include <ATen/ops/_foreach_norm.h>
#include <ATen/ops/_fused_adamw.h>
#include <ATen/ops/full.h>
#include <ATen/ops/stack.h>
#include <c10/core/GradMode.h>

using tch::get;

double ato_gradient_norm(const Tensor *parameters, int count)
{
    return tch::guard([&] {
        std::vector<at::Tensor> gradients;
        for (const at::Tensor &parameter : get(parameters, count))
            if (parameter.grad().defined())
                gradients.push_back(parameter.grad());
        return at::stack(at::_foreach_norm(gradients)).norm().item<double>();
    });
}

void ato_adamw(const Tensor *parameters, const Tensor *means, const Tensor *variances, int count,
               const AtAdamW *options)
{
    tch::guard([&] {
        c10::NoGradGuard no_grad;
        std::vector<at::Tensor> weights, gradients, first, second;
        for (int i = 0; i < count; i++) {
            at::Tensor parameter = get(parameters[i]);
            if (!parameter.grad().defined())
                continue;
            weights.push_back(parameter);
            gradients.push_back(parameter.grad().contiguous());
            first.push_back(get(means[i]));
            second.push_back(get(variances[i]));
        }
        if (weights.empty())
            return;
        at::TensorOptions scalar = weights[0].options();
        std::vector<at::Tensor> steps(weights.size(), at::full({}, options->step, scalar));
        at::_fused_adamw_(weights, gradients, first, second, {}, steps, options->rate,
                          options->beta1, options->beta2, options->weight_decay, options->epsilon,
                          false, false, at::full({}, options->gradient_divisor, scalar));
    });
}

void ato_clear_gradients(const Tensor *parameters, int count)
{
    tch::guard([&] {
        for (const at::Tensor &parameter : get(parameters, count))
            parameter.mutable_grad().reset();
    });
}

void ato_average(const Tensor *averages, const Tensor *parameters, int count, double share)
{
    tch::guard([&] {
        c10::NoGradGuard no_grad;
        at::_foreach_lerp_(get(averages, count), get(parameters, count), share);
    });
}
