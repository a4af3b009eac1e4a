#include "train/optimizer.h"

#include <math.h>

struct IqOptimizer {
    const IqConfig *config;
    int total_steps, count;
    IqParameters *state;
    Tensor *weights, *means, *variances;
};

static Tensor add_moment(IqParameters *state, const char *kind, const IqParameter *parameter)
{
    SCOPE(s);
    g_autofree char *name = g_strconcat(kind, ".", parameter->name, NULL);
    return iq_parameters_share(state, name, atg_zeros_like(s, parameter->value));
}

IqOptimizer *iq_optimizer_new(const IqParameters *parameters, const IqConfig *config,
                              int total_steps)
{
    int count = iq_len(parameters->list);
    IqParameters *state = iq_parameters_new(parameters->device);
    IqOptimizer *optimizer = g_new(IqOptimizer, 1);
    *optimizer = (IqOptimizer){config,
                               total_steps,
                               count,
                               state,
                               g_new(Tensor, count),
                               g_new(Tensor, count),
                               g_new(Tensor, count)};
    for (int i = 0; i < count; i++) {
        const IqParameter *parameter = iq_parameter_at(parameters, i);
        optimizer->weights[i] = iq_parameters_share(state, parameter->name, parameter->value);
        optimizer->means[i] = add_moment(state, "mean", parameter);
        optimizer->variances[i] = add_moment(state, "variance", parameter);
    }
    return optimizer;
}

void iq_optimizer_free(IqOptimizer *optimizer)
{
    if (!optimizer)
        return;
    iq_parameters_free(optimizer->state);
    g_free(optimizer->weights);
    g_free(optimizer->means);
    g_free(optimizer->variances);
    g_free(optimizer);
}

double iq_optimizer_schedule(const IqOptimizer *optimizer, int step)
{
    double total = optimizer->total_steps, warmup = ceil(optimizer->config->train.warmup * total);
    if (step >= warmup)
        return (total - step) / (total - warmup);
    if (optimizer->config->train.warmup_shape == IQ_WARMUP_LOG && warmup > 1)
        return log(step + 1) / log(warmup);
    return step / warmup;
}

double iq_optimizer_step(IqOptimizer *optimizer, int step)
{
    const IqConfig *config = optimizer->config;
    double norm = ato_gradient_norm(optimizer->weights, optimizer->count);
    AtAdamW options = {
        .rate = config->train.learning_rate * iq_optimizer_schedule(optimizer, step),
        .beta1 = 0.9,
        .beta2 = 0.999,
        .epsilon = 1e-8,
        .weight_decay = config->train.weight_decay,
        .gradient_divisor =
            config->train.clip > 0 ? fmax((norm + 1e-6) / config->train.clip, 1) : 1,
        .step = step + 1,
    };
    if (isfinite(norm))
        ato_adamw(optimizer->weights, optimizer->means, optimizer->variances, optimizer->count,
                  &options);
    ato_clear_gradients(optimizer->weights, optimizer->count);
    return norm;
}

const IqParameters *iq_optimizer_state(const IqOptimizer *optimizer)
{
    return optimizer->state;
}
