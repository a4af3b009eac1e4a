#include "train/optimizer.h"

#include <math.h>

typedef enum {
    WEIGHT,
    MEAN,
    VARIANCE,
    AVERAGE,
    GRADIENT,
    KINDS
} Kind;

static const char *const prefixes[] = {"", "mean.", "variance.", "average."};

/* Alone, a slice is the whole tensor. */
typedef struct {
    const char *name;
    IqLearning learning;
    Tensor whole;
    Tensor flat; /* in a group: the same data, padded to a slice for each rank */
    Tensor slices[KINDS];
} Entry;

struct IqOptimizer {
    Scope scope;
    const IqConfig *config;
    int total_steps, device;
    AtGroup *group;
    AtScatter *scatter;
    Kind stored; /* the kinds before this one outlast a step */
    int count;
    Entry *entries;
};

enum {
    ANY_LEARNING = -1
};

/* One kind of slice (Tensor), of the entries that learn in this way. */
static GArray *list_slices(const IqOptimizer *optimizer, Kind kind, int learning)
{
    GArray *list = g_array_new(FALSE, FALSE, sizeof(Tensor));
    for (int i = 0; i < optimizer->count; i++)
        if (learning == ANY_LEARNING || (int)optimizer->entries[i].learning == learning)
            g_array_append_val(list, optimizer->entries[i].slices[kind]);
    return list;
}

static const Tensor *tensors(const GArray *list)
{
    return (const Tensor *)(void *)list->data;
}

static Tensor flatten(Scope *outer, const IqOptimizer *optimizer, Tensor whole)
{
    SCOPE(s);
    int64_t size = atd_size(optimizer->group), padding = (size - at_count(whole) % size) % size;
    return atg_cat(outer,
                   TENSORS(atg_reshape(s, whole, DIMS(-1)),
                           atg_full(s, DIMS(padding), 0, AT_FLOAT32, optimizer->device)),
                   0);
}

static Tensor unflatten(Scope *outer, Tensor flat, Tensor like)
{
    SCOPE(s);
    return atg_reshape_as(outer, atg_narrow(s, flat, 0, 0, at_count(like)), like);
}

static Tensor own_slice(Scope *scope, const IqOptimizer *optimizer, Tensor flat)
{
    int64_t length = at_count(flat) / atd_size(optimizer->group);
    return atg_narrow(scope, flat, 0, atd_rank(optimizer->group) * length, length);
}

static Entry new_entry(IqOptimizer *optimizer, const IqParameter *parameter)
{
    NO_GRAD;
    SCOPE(s);
    Scope *own = &optimizer->scope;
    Entry entry = {parameter->name, parameter->learning, at_keep(own, parameter->value)};
    Tensor weight = entry.whole;
    if (optimizer->group) {
        entry.flat = flatten(own, optimizer, entry.whole);
        at_swap(entry.whole, unflatten(s, atg_reshape(s, entry.flat, DIMS(-1)), entry.whole));
        weight = own_slice(own, optimizer, entry.flat);
    }
    entry.slices[WEIGHT] = weight;
    entry.slices[MEAN] = atg_zeros_like(own, weight);
    entry.slices[VARIANCE] = atg_zeros_like(own, weight);
    entry.slices[AVERAGE] = optimizer->stored > AVERAGE ? atg_clone(own, weight) : NO_TENSOR;
    entry.slices[GRADIENT] = optimizer->group ? atg_zeros_like(own, weight) : at_keep(own, weight);
    return entry;
}

IqOptimizer *iq_optimizer_new(const IqParameters *parameters, const IqConfig *config,
                              int total_steps, AtGroup *group)
{
    IqOptimizer *optimizer = g_new(IqOptimizer, 1);
    *optimizer = (IqOptimizer){.config = config,
                               .total_steps = total_steps,
                               .device = parameters->device,
                               .group = group,
                               .stored = config->train.average > 0 ? GRADIENT : AVERAGE,
                               .entries = g_new(Entry, parameters->list->len)};
    g_autoptr(GArray) wholes = g_array_new(FALSE, FALSE, sizeof(Tensor));
    for (int p = 0; p < iq_len(parameters->list); p++)
        if (iq_learns(iq_parameter_at(parameters, p)->learning)) {
            Entry entry = new_entry(optimizer, iq_parameter_at(parameters, p));
            optimizer->entries[optimizer->count++] = entry;
            g_array_append_val(wholes, entry.whole);
        }
    g_autoptr(GArray) gradients = list_slices(optimizer, GRADIENT, ANY_LEARNING);
    if (group)
        optimizer->scatter =
            atd_scatter_new(group, tensors(wholes), tensors(gradients), optimizer->count);
    return optimizer;
}

void iq_optimizer_free(IqOptimizer *optimizer)
{
    if (!optimizer)
        return;
    atd_scatter_free(optimizer->scatter);
    at_scope_close(&optimizer->scope);
    g_free(optimizer->entries);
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

void iq_optimizer_end_pass(IqOptimizer *optimizer)
{
    if (optimizer->scatter)
        atd_scatter_finish(optimizer->scatter);
}

Tensor iq_optimizer_gather(Scope *scope, IqOptimizer *optimizer)
{
    for (int i = 0; !optimizer->group && i < optimizer->count; i++) {
        SCOPE(s);
        at_assign(optimizer->entries[i].slices[GRADIENT],
                  at_take_grad(s, optimizer->entries[i].whole));
    }
    g_autoptr(GArray) gradients = list_slices(optimizer, GRADIENT, ANY_LEARNING);
    return ato_sum_squares(scope, tensors(gradients), optimizer->count);
}

static void share_weights(const IqOptimizer *optimizer)
{
    for (int i = 0; optimizer->group && i < optimizer->count; i++)
        atd_all_gather(optimizer->group, optimizer->entries[i].flat,
                       optimizer->entries[i].slices[WEIGHT]);
}

static void update_at(const IqOptimizer *optimizer, IqLearning learning, const AtAdamW *options)
{
    g_autoptr(GArray) weights = list_slices(optimizer, WEIGHT, learning);
    g_autoptr(GArray) gradients = list_slices(optimizer, GRADIENT, learning);
    g_autoptr(GArray) means = list_slices(optimizer, MEAN, learning);
    g_autoptr(GArray) variances = list_slices(optimizer, VARIANCE, learning);
    ato_adamw(tensors(weights), tensors(gradients), tensors(means), tensors(variances),
              iq_len(weights), options);
}

void iq_optimizer_update(IqOptimizer *optimizer, int step, Tensor norm)
{
    SCOPE(s);
    const IqConfig *config = optimizer->config;
    double clip = config->train.clip, schedule = iq_optimizer_schedule(optimizer, step);
    Tensor padded = atg_add(s, norm, atg_full(s, DIMS(1), 1e-6, AT_FLOAT32, optimizer->device));
    AtAdamW options = {
        .rate = config->train.learning_rate * schedule,
        .beta1 = 0.9,
        .beta2 = 0.999,
        .epsilon = 1e-8,
        .weight_decay = config->train.weight_decay,
        .divisor = atg_clamp_min(s, atg_mul_scalar(s, padded, clip > 0 ? 1 / clip : 0), 1),
        .step = step + 1,
    };
    update_at(optimizer, IQ_LEARNS, &options);
    options.rate = config->train.encoder_learning_rate * schedule;
    update_at(optimizer, IQ_LEARNS_SLOWLY, &options);
    share_weights(optimizer);
    Tensor zero = atg_full(s, DIMS(1), 0, AT_FLOAT32, optimizer->device);
    for (int i = 0; i < optimizer->count; i++)
        (optimizer->group ? at_copy : at_assign)(optimizer->entries[i].slices[GRADIENT], zero);
}

void iq_optimizer_average(IqOptimizer *optimizer, int step)
{
    if (optimizer->stored <= AVERAGE)
        return;
    g_autoptr(GArray) averages = list_slices(optimizer, AVERAGE, ANY_LEARNING);
    g_autoptr(GArray) weights = list_slices(optimizer, WEIGHT, ANY_LEARNING);
    /* At first the average forgets faster, or a short run would end near its random start. */
    double kept = fmin(optimizer->config->train.average, (1.0 + step) / (10.0 + step));
    ato_average(tensors(averages), tensors(weights), optimizer->count, 1 - kept);
}

void iq_optimizer_swap_averages(IqOptimizer *optimizer)
{
    NO_GRAD;
    if (optimizer->stored <= AVERAGE)
        return;
    for (int i = 0; i < optimizer->count; i++) {
        SCOPE(s);
        const Tensor *slices = optimizer->entries[i].slices;
        Tensor weight = atg_clone(s, slices[WEIGHT]);
        at_copy(slices[WEIGHT], slices[AVERAGE]);
        at_copy(slices[AVERAGE], weight);
    }
    share_weights(optimizer);
}

int64_t iq_optimizer_bytes(const IqOptimizer *optimizer)
{
    int64_t values = 0;
    for (int i = 0; i < optimizer->count; i++)
        for (Kind kind = MEAN; kind < optimizer->stored; kind++)
            values += at_count(optimizer->entries[i].slices[kind]);
    return values * (int64_t)sizeof(float);
}

/* Gathered tensors wait on the CPU, as they would not all fit a device. */
static Tensor whole_of(Scope *outer, const IqOptimizer *optimizer, const Entry *entry, Kind kind)
{
    SCOPE(s);
    if (!optimizer->group || kind == WEIGHT)
        return at_keep(outer, kind == WEIGHT ? entry->whole : entry->slices[kind]);
    Tensor flat = atg_zeros_like(s, entry->flat);
    atd_all_gather(optimizer->group, flat, entry->slices[kind]);
    return atg_to_device(outer, unflatten(s, flat, entry->whole), AT_CPU);
}

IqParameters *iq_optimizer_export(const IqOptimizer *optimizer)
{
    IqParameters *state = iq_parameters_new(AT_CPU);
    for (int i = 0; i < optimizer->count; i++)
        for (Kind kind = WEIGHT; kind < optimizer->stored; kind++) {
            SCOPE(s);
            Tensor whole = whole_of(s, optimizer, &optimizer->entries[i], kind);
            g_autofree char *name = g_strconcat(prefixes[kind], optimizer->entries[i].name, NULL);
            if (atd_rank(optimizer->group) == 0)
                iq_parameters_share(state, name, whole);
        }
    return state;
}

bool iq_optimizer_import(IqOptimizer *optimizer, const IqWeights *checkpoint, GError **error)
{
    NO_GRAD;
    for (int i = 0; i < optimizer->count; i++)
        for (Kind kind = WEIGHT; kind < optimizer->stored; kind++) {
            SCOPE(s);
            const Entry *entry = &optimizer->entries[i];
            g_autofree char *name = g_strconcat(prefixes[kind], entry->name, NULL);
            Tensor whole = kind == WEIGHT ? entry->whole : atg_zeros_like(s, entry->whole);
            if (!iq_weights_restore(checkpoint, name, whole, error))
                return false;
            at_copy(entry->slices[kind], optimizer->group
                                             ? own_slice(s, optimizer, flatten(s, optimizer, whole))
                                             : whole);
        }
    return iq_check_tensors(error);
}
