#include "train/optimizer.h"

#include <math.h>

struct IqOptimizer {
    const IqConfig *config;
    int total_steps;
    int count, fast; /* the first `fast` weights have the main rate, the others the encoder's */
    IqParameters *state;
    Tensor *weights, *means, *variances;
    Tensor *averages; /* or NULL */
};

static Tensor add_state(IqParameters *state, const char *kind, const char *name, Tensor value)
{
    g_autofree char *path = g_strconcat(kind, ".", name, NULL);
    return iq_parameters_share(state, path, value);
}

static void add_weights(IqOptimizer *optimizer, const IqParameters *parameters, IqLearning learning)
{
    NO_GRAD;
    IqParameters *state = optimizer->state;
    for (int p = 0; p < iq_len(parameters->list); p++) {
        SCOPE(s);
        const IqParameter *parameter = iq_parameter_at(parameters, p);
        if (parameter->learning != learning)
            continue;
        int i = optimizer->count++;
        const char *name = parameter->name;
        optimizer->weights[i] = iq_parameters_share(state, name, parameter->value);
        optimizer->means[i] = add_state(state, "mean", name, atg_zeros_like(s, parameter->value));
        optimizer->variances[i] =
            add_state(state, "variance", name, atg_zeros_like(s, parameter->value));
        if (optimizer->averages)
            optimizer->averages[i] =
                add_state(state, "average", name, atg_clone(s, parameter->value));
    }
}

IqOptimizer *iq_optimizer_new(const IqParameters *parameters, const IqConfig *config,
                              int total_steps)
{
    int most = iq_len(parameters->list);
    IqOptimizer *optimizer = g_new(IqOptimizer, 1);
    *optimizer = (IqOptimizer){
        .config = config,
        .total_steps = total_steps,
        .state = iq_parameters_new(parameters->device),
        .weights = g_new(Tensor, most),
        .means = g_new(Tensor, most),
        .variances = g_new(Tensor, most),
        .averages = config->train.average > 0 ? g_new(Tensor, most) : NULL,
    };
    add_weights(optimizer, parameters, IQ_LEARNS);
    optimizer->fast = optimizer->count;
    add_weights(optimizer, parameters, IQ_LEARNS_SLOWLY);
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
    g_free(optimizer->averages);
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

static void update(IqOptimizer *optimizer, int step, double norm)
{
    const IqConfig *config = optimizer->config;
    int fast = optimizer->fast;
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
    ato_adamw(optimizer->weights, optimizer->means, optimizer->variances, fast, &options);
    options.rate = config->train.encoder_learning_rate * iq_optimizer_schedule(optimizer, step);
    ato_adamw(optimizer->weights + fast, optimizer->means + fast, optimizer->variances + fast,
              optimizer->count - fast, &options);
    /* At first the average forgets faster, or a short run would end near its random start. */
    double kept = fmin(config->train.average, (1.0 + step) / (10.0 + step));
    if (optimizer->averages)
        ato_average(optimizer->averages, optimizer->weights, optimizer->count, 1 - kept);
}

double iq_optimizer_step(IqOptimizer *optimizer, int step)
{
    double norm = ato_gradient_norm(optimizer->weights, optimizer->count);
    if (isfinite(norm))
        update(optimizer, step, norm);
    ato_clear_gradients(optimizer->weights, optimizer->count);
    return norm;
}

void iq_optimizer_swap_averages(IqOptimizer *optimizer)
{
    for (int i = 0; optimizer->averages && i < optimizer->count; i++)
        at_swap(optimizer->weights[i], optimizer->averages[i]);
}

const IqParameters *iq_optimizer_state(const IqOptimizer *optimizer)
{
    return optimizer->state;
}
