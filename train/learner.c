#include "train/learner.h"

#include "model/device.h"

#include <math.h>

enum {
    CPU_PASS_PIECES = 512
};

IqLearner iq_learner_start(IqModel *model, const IqConfig *config, const GPtrArray *examples,
                           int total_steps, AtGroup *group)
{
    IqLearner learner = {config,
                         model,
                         group,
                         iq_reach_new(model, examples),
                         .pass = model->pass,
                         .pieces = config->train.batch_pieces};
    learner.optimizer = iq_optimizer_new(model->parameters, config, total_steps, group);
    bool wants_bfloat16 = model->manifest.settings.precision == IQ_PRECISION_BF16;
    if (wants_bfloat16 && model->has_bfloat16)
        learner.pass.type = AT_BFLOAT16;
    else if (wants_bfloat16 && atd_rank(group) == 0)
        g_warning("\"train.precision\" is bf16, but this device has no bfloat16 instructions; "
                  "float32 is many times faster here, and is used instead");
    g_autofree char *place = iq_pass_describe(&learner.pass);
    g_message("training on %s", place);
    /* T5 pads a pass to its longest example, and a CPU gains nothing from a large one. */
    if (model->pass.device == AT_CPU && model->manifest.method->has_train_window)
        learner.pieces = MIN(learner.pieces, CPU_PASS_PIECES);
    learner.pass.dropout = config->train.dropout;
    learner.pass.encoder_dropout = config->train.encoder_dropout;
    learner.pass.checkpointing = config->train.gradient_checkpointing;
    learner.pass.row_of = iq_reach_row_of(learner.reach);
    return learner;
}

void iq_learner_clear(IqLearner *learner)
{
    g_clear_pointer(&learner->optimizer, iq_optimizer_free);
    g_clear_pointer(&learner->reach, iq_reach_free);
}

/* A rank's share of a batch, cut into passes. Dealing by length evens out the work. */
static GPtrArray *deal(const IqLearner *learner, const GPtrArray *batch, int rank)
{
    g_autoptr(GPtrArray) sorted = g_ptr_array_new(), share = g_ptr_array_new();
    g_ptr_array_extend(sorted, (GPtrArray *)batch, NULL, NULL);
    g_ptr_array_sort(sorted, iq_examples_longest_first);
    for (int n = rank; n < iq_len(sorted); n += atd_size(learner->group))
        g_ptr_array_add(share, sorted->pdata[n]);
    return iq_examples_batch(share, learner->pieces);
}

static int most_passes(const IqLearner *learner, const GPtrArray *batch)
{
    int most = 0;
    for (int rank = 0; rank < atd_size(learner->group); rank++) {
        g_autoptr(GPtrArray) passes = deal(learner, batch, rank);
        most = MAX(most, iq_len(passes));
    }
    return most;
}

static double total_weight(const IqModel *model, const GPtrArray *batch)
{
    double weight = 0;
    for (int n = 0; n < iq_len(batch); n++)
        weight += model->manifest.method->loss_per_example
                      ? 1
                      : ((const IqExample *)batch->pdata[n])->weight;
    return weight;
}

/* Adds the examples' share of the mean to `total`, and their gradients unless autograd is off. */
static void run_pass(const IqModel *model, const IqPass *pass, const GPtrArray *corpus,
                     const GPtrArray *examples, double weight, Tensor total)
{
    SCOPE(s);
    Tensor share = atg_mul_scalar(s, model->manifest.method->loss(s, model, pass, corpus, examples),
                                  1 / weight);
    if (at_requires_grad(share))
        at_backward(share);
    at_assign(total, atg_add(s, total, at_parameter(s, share, false)));
}

/* What the ranks sum in each step. */
enum {
    LOSS,
    SQUARES,
    SHORT_OF_MEMORY,
    STOP,
    TOTALS
};

/* The host waits for the device only once, when all the step's work has been queued. A rank that
 * runs out of memory goes through the motions, and makes the norm NaN, so that no rank updates. */
static void try_step(IqLearner *learner, int step, const GPtrArray *corpus, const GPtrArray *batch,
                     float totals[TOTALS])
{
    SCOPE(s);
    int device = learner->pass.device, rank = atd_rank(learner->group);
    /* With a seed for each step, a checkpoint needs no generator state. The CPU's generator reads
     * only 32 bits, so the multipliers spread the seeds over those. */
    atc_seed((guint32)learner->config->train.seed * 0x9E3779B1U + rank * 0x85EBCA6BU + step + 1);
    g_autoptr(GPtrArray) passes = deal(learner, batch, rank);
    Tensor loss = atg_full(s, DIMS(1), 0, AT_FLOAT32, device);
    bool is_short = false;
    for (int p = 0, count = most_passes(learner, batch); p < count; p++) {
        if (p < iq_len(passes) && !is_short)
            run_pass(learner->model, &learner->pass, corpus, passes->pdata[p],
                     total_weight(learner->model, batch), loss);
        if (at_out_of_memory())
            is_short = at_take_error() != NULL;
        iq_optimizer_end_pass(learner->optimizer);
    }
    Tensor squares = atg_add(s, iq_optimizer_gather(s, learner->optimizer),
                             atg_mul_scalar(s, loss, is_short ? NAN : 0));
    Tensor flags = at_from_data(s, (float[]){is_short, totals[STOP]}, AT_FLOAT32, DIMS(2), device);
    Tensor all = atg_cat(s, TENSORS(loss, squares, flags), 0);
    atd_all_reduce(learner->group, all);
    iq_optimizer_update(learner->optimizer, step, atg_sqrt(s, atg_narrow(s, all, 0, SQUARES, 1)));
    at_to_data(all, AT_FLOAT32, totals, TOTALS);
}

static bool save_memory(IqLearner *learner, const GPtrArray *batch, GError **error)
{
    int passes = most_passes(learner, batch), size = atd_size(learner->group);
    if (passes < iq_round_up(iq_len(batch), size) / size) {
        while (learner->pieces > 1 && most_passes(learner, batch) == passes)
            learner->pieces /= 2;
        g_message("the device is out of memory; going on with \"train.batch_pieces\" %d",
                  learner->pieces);
        return true;
    }
    if (learner->pass.checkpointing)
        return iq_fail(
            error, IQ_ERROR_MEMORY,
            "one example does not fit the device; use a smaller window or model, or more GPUs");
    g_message("the device is out of memory; going on with gradient checkpointing");
    return learner->pass.checkpointing = true;
}

bool iq_learner_step(IqLearner *learner, int step, const GPtrArray *corpus, const GPtrArray *batch,
                     IqStep *result, GError **error)
{
    float totals[TOTALS] = {[STOP] = result->stop};
    do {
        try_step(learner, step, corpus, batch, totals);
        if (!iq_check_tensors(error))
            return false;
    } while (totals[SHORT_OF_MEMORY] > 0 && save_memory(learner, batch, error));
    *result = (IqStep){totals[LOSS], sqrtf(totals[SQUARES]), totals[STOP] > 0};
    if (isfinite(result->norm))
        iq_optimizer_average(learner->optimizer, step);
    return totals[SHORT_OF_MEMORY] == 0;
}

void iq_learner_pause(IqLearner *learner)
{
    iq_optimizer_swap_averages(learner->optimizer);
    iq_reach_widen(learner->reach);
}

void iq_learner_resume(IqLearner *learner)
{
    iq_reach_narrow(learner->reach);
    iq_optimizer_swap_averages(learner->optimizer);
}

double iq_learner_loss(const IqLearner *learner, const GPtrArray *corpus, const GPtrArray *examples)
{
    NO_GRAD;
    SCOPE(s);
    const IqModel *model = learner->model;
    g_autoptr(GPtrArray) passes = deal(learner, examples, atd_rank(learner->group));
    Tensor loss = atg_full(s, DIMS(1), 0, AT_FLOAT32, model->pass.device);
    double weight = total_weight(model, examples);
    for (int p = 0; p < iq_len(passes); p++)
        run_pass(model, &model->pass, corpus, passes->pdata[p], weight, loss);
    atd_all_reduce(learner->group, loss);
    return at_item(loss);
}
