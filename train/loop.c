#include "train/loop.h"

#include "base/progress.h"
#include "metrics/table.h"
#include "train/batches.h"
#include "train/course.h"
#include "train/learner.h"

#include <malloc.h>
#include <math.h>

/* Tensors of ever new sizes riddle the heap with holes, which only malloc_trim gives back. */
enum {
    STEPS_BETWEEN_TRIMS = 32
};

typedef struct {
    IqTraining run;
    IqRunState *state;
    IqLearner learner;
    IqCourse course;
    int epoch_steps, total_steps;
    double started, saved; /* on the clock; `started` allows for the time before a resume */
} Loop;

static void loop_clear(Loop *loop)
{
    iq_learner_clear(&loop->learner);
    iq_course_clear(&loop->course);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Loop, loop_clear)

static cJSON *new_record(const Loop *loop, double loss)
{
    cJSON *record = cJSON_CreateObject();
    cJSON_AddNumberToObject(record, "step", loop->state->step);
    cJSON_AddNumberToObject(record, "epoch",
                            round(1e3 * loop->state->step / loop->epoch_steps) / 1e3);
    cJSON_AddNumberToObject(record, "loss", loss);
    cJSON_AddNumberToObject(record, "seconds", round(1e3 * (iq_seconds() - loop->started)) / 1e3);
    return record;
}

static bool train_step(Loop *loop, const GPtrArray *batch, IqStep *result, GError **error)
{
    const IqTraining *run = &loop->run;
    int step = loop->state->step;
    result->stop = run->watch && run->watch(true);
    if (!iq_learner_step(&loop->learner, step, loop->course.documents, batch, result, error))
        return iq_fail_at(error, "step %d: ", step + 1);
    if (!isfinite(result->norm))
        return iq_ranks_agree(
            run->group,
            iq_fail(error, IQ_ERROR_COMPUTE,
                    "step %d: the %s is not finite; lower \"train.learning_rate\" or check the "
                    "model's weights. The saved model and checkpoint are as they were",
                    step + 1, isfinite(result->loss) ? "gradient of the loss" : "loss"),
            error);
    loop->state->step++;
    double rate =
        run->config->train.learning_rate * iq_optimizer_schedule(loop->learner.optimizer, step);
    g_autofree char *detail = g_strdup_printf("epoch %d  loss %.4f  lr %.1e",
                                              step / loop->epoch_steps + 1, result->loss, rate);
    iq_progress("training", loop->state->step, loop->total_steps, detail);
    cJSON *record = new_record(loop, result->loss);
    cJSON_AddNumberToObject(record, "learning_rate", rate);
    cJSON_AddNumberToObject(record, "gradient_norm", result->norm);
    return iq_run_folder_log(run->folder, record, error);
}

/* Sets `loss` too. */
static IqScores *score_unit(const Loop *loop, const IqUnit *unit, double *loss, GError **error)
{
    const IqTraining *run = &loop->run;
    const GPtrArray *dev = unit->dataset->splits[IQ_DEV];
    *loss = iq_learner_loss(&loop->learner, dev, unit->dev_targets);
    if (!iq_check_tensors(error))
        return NULL;
    if (!isfinite(*loss)) {
        iq_fail(error, IQ_ERROR_COMPUTE,
                "step %d: the loss on dev is not finite; lower \"train.learning_rate\"",
                loop->state->step);
        return NULL;
    }
    g_autoptr(GPtrArray) predicted =
        iq_dataset_predict(unit->dataset, IQ_DEV, run->model, unit->dev_inputs, run->group, error);
    IqScores *scores = predicted ? iq_score(dev, predicted, error) : NULL;
    g_autofree char *name = iq_dataset_name_split(unit->dataset, iq_split_names[IQ_DEV], " ");
    if (!scores)
        return NULL;
    g_autofree char *names =
        scores->names.in_gold && scores->names.in_prediction
            ? g_strdup_printf(", names F1 %.1f",
                              100 * iq_names_figure(&scores->names, IQ_NAMES_RIGHT))
            : g_strdup("");
    g_message("epoch %d: %s loss %.4f, %s F1 %.1f%s", loop->state->step / loop->epoch_steps, name,
              *loss, scores->tokens.count > 0 ? "token" : "joint", 100 * iq_headline_f1(scores),
              names);
    return scores;
}

/* Sets `score` to what the best model has most of: a mean over the corpora. */
static bool score_dev(const Loop *loop, double *score, GError **error)
{
    g_autoptr(cJSON) record = new_record(loop, 0);
    double losses = 0, joint = 0, count = 0;
    for (int u = 0; u < iq_len(loop->course.units); u++) {
        const IqUnit *unit = iq_course_unit(&loop->course, u);
        if (!unit->dev_inputs)
            continue;
        double loss = 0;
        g_autoptr(IqScores) scores = score_unit(loop, unit, &loss, error);
        if (!scores)
            return false;
        cJSON_AddItemToObject(iq_dataset_section(unit->dataset, record), "dev",
                              iq_scores_to_json(scores));
        iq_dataset_promote(unit->dataset, record, "dev");
        losses += loss;
        joint += iq_dataset_merit(unit->dataset, scores, iq_f1(scores->official.joint));
        count++;
    }
    iq_json_set(record, "loss", cJSON_CreateNumber(losses / count));
    *score = (loop->run.config->train.select == IQ_SELECT_LOSS ? -losses : joint) / count;
    return iq_run_folder_log(loop->run.folder, g_steal_pointer(&record), error);
}

/* Of equally good models the later is kept, so a slow start at zero uses up no patience. */
static bool evaluate(const Loop *loop, GError **error)
{
    IqRunState *state = loop->state;
    double score = 0;
    if (loop->course.has_dev && !score_dev(loop, &score, error))
        return false;
    if (state->best_step > 0 && score < state->best_score) {
        state->stale_evaluations++;
        return true;
    }
    state->best_step = state->step;
    state->best_score = score;
    state->stale_evaluations = 0;
    g_autofree char *path = g_build_filename(loop->run.config->output, "model", NULL);
    return atd_rank(loop->run.group) > 0 || iq_model_save(loop->run.model, path, error);
}

static bool save_checkpoint(Loop *loop, GError **error)
{
    loop->state->seconds = iq_seconds() - loop->started;
    g_autoptr(IqParameters) tensors = iq_optimizer_export(loop->learner.optimizer);
    bool ok = iq_check_tensors(error) &&
              iq_run_folder_save(loop->run.folder, tensors, loop->state, error);
    loop->saved = iq_seconds();
    return iq_ranks_agree(loop->run.group, ok, error);
}

static bool after_step(Loop *loop, bool stopping, GError **error)
{
    const IqConfig *config = loop->run.config;
    int step = loop->state->step;
    if (step % STEPS_BETWEEN_TRIMS == 0)
        malloc_trim(0);
    bool evaluating = step == loop->total_steps ||
                      step % ((gint64)loop->epoch_steps * config->train.evaluate_every) == 0;
    if (evaluating) {
        iq_learner_pause(&loop->learner);
        if (!iq_ranks_agree(loop->run.group, evaluate(loop, error), error))
            return false;
        iq_learner_resume(&loop->learner);
    }
    /* The ranks' clocks differ. */
    bool due = iq_ranks_share(loop->run.group,
                              iq_seconds() >= loop->saved + 60 * config->train.checkpoint_minutes);
    if ((evaluating || stopping || due) && !save_checkpoint(loop, error))
        return false;
    return !stopping ||
           iq_ranks_agree(loop->run.group,
                          iq_fail(error, IQ_ERROR_STOPPED,
                                  "stopped after step %d; --resume continues from there", step),
                          error);
}

static bool is_over(const Loop *loop)
{
    int patience = loop->run.config->train.patience;
    return loop->state->step >= loop->total_steps ||
           (patience > 0 && loop->state->stale_evaluations >= patience);
}

static bool train_epoch(Loop *loop, GError **error)
{
    const IqConfig *config = loop->run.config;
    int epoch = loop->state->step / loop->epoch_steps;
    g_autoptr(GPtrArray) examples = iq_course_epoch(&loop->course, config->train.seed, epoch);
    g_autoptr(GPtrArray) batches =
        iq_epoch_batches(examples, config->train.batch_size, config->train.seed, epoch);
    IqStep step;
    for (int b = loop->state->step % loop->epoch_steps; b < iq_len(batches); b++)
        if (!train_step(loop, batches->pdata[b], &step, error) ||
            !after_step(loop, step.stop, error))
            return false;
    return true;
}

static bool prepare(Loop *loop, GError **error)
{
    const IqTraining *run = &loop->run;
    if (!iq_course_prepare(&loop->course, run->config, run->model, run->datasets, error))
        return false;
    int size = run->config->train.batch_size;
    loop->epoch_steps = iq_round_up(loop->course.epoch_size, size) / size;
    if (__builtin_mul_overflow(loop->epoch_steps, run->config->train.epochs, &loop->total_steps))
        return iq_fail_input(error, "the run would pass the limit of %d steps", G_MAXINT);
    loop->learner = iq_learner_start(run->model, run->config, loop->course.examples,
                                     loop->total_steps, run->group);
    g_autoptr(IqWeights) checkpoint = NULL;
    return iq_check_tensors(error) &&
           iq_run_folder_restore(run->folder, &checkpoint, loop->state, error) &&
           (!checkpoint || iq_optimizer_import(loop->learner.optimizer, checkpoint, error));
}

bool iq_train_loop(const IqTraining *training, IqRunState *state, GError **error)
{
    *state = (IqRunState){0};
    g_auto(Loop) loop = {.run = *training, .state = state};
    bool ready = prepare(&loop, error);
    if (!iq_ranks_agree(training->group, ready, error) || !ready)
        return false;
    bool same = iq_ranks_share(training->group, state->step) == state->step ||
                iq_fail_input(error, "%s must be on a file system that all ranks share",
                              training->config->output);
    if (!iq_ranks_agree(training->group, same, error))
        return false;
    state->optimizer_bytes = iq_optimizer_bytes(loop.learner.optimizer);
    g_message("%d examples, %d steps an epoch; starting at step %d of %d", loop.course.epoch_size,
              loop.epoch_steps, state->step, loop.total_steps);
    loop.saved = iq_seconds();
    loop.started = loop.saved - state->seconds;
    bool ok = true;
    while (ok && !is_over(&loop))
        ok = train_epoch(&loop, error);
    if (training->watch)
        training->watch(false);
    if (!ok)
        iq_run_folder_flush(training->folder, NULL);
    else if (state->step < loop.total_steps)
        g_message("stopping early: no better model since epoch %d",
                  state->best_step / loop.epoch_steps);
    return ok;
}
