#include "train/results.h"

#include "base/file.h"
#include "base/progress.h"
#include "metrics/report/run.h"
#include "metrics/table.h"
#include "model/device.h"
#include "train/cache.h"

static const char pooled_split[] = "folds";

static IqResult *result_at(const IqResults *results, int index)
{
    return &g_array_index(results->list, IqResult, index);
}

static void result_clear(void *data)
{
    IqResult *result = data;
    g_ptr_array_unref(result->gold);
    g_clear_pointer(&result->predicted, g_ptr_array_unref);
    g_clear_pointer(&result->untouched, g_ptr_array_unref);
}

void iq_results_clear(IqResults *results)
{
    g_clear_pointer(&results->list, g_array_unref);
    g_clear_pointer(&results->folds, g_ptr_array_unref);
}

static bool leads(const IqResults *results)
{
    return atd_rank(results->group) == 0;
}

static IqSplit split_of(const IqResult *result)
{
    return result->split == iq_split_names[IQ_DEV] ? IQ_DEV : IQ_TEST;
}

/* It decodes as the run does, which may have been resumed with other batches. */
static IqModel *load(const IqResults *results, const char *name, GError **error)
{
    IqModel *model = iq_model_load(name, iq_device_for_prediction(results->device), error);
    if (model) {
        const char *outputs = model->manifest.settings.decode.outputs;
        model->manifest.settings.decode = results->config->settings.decode;
        model->manifest.settings.decode.outputs = outputs;
    }
    return model;
}

static GPtrArray *predict(const IqResults *results, const IqResult *result, const IqModel *model,
                          double *seconds, GError **error)
{
    /* The engine takes no stored states. */
    g_autoptr(GPtrArray) examples =
        model->pass.device == AT_ENGINE
            ? iq_model_encode(model, result->gold, IQ_FOR_PREDICTION, error)
            : iq_cached_examples(results->config->cache, model, result->gold, IQ_FOR_PREDICTION,
                                 error);
    double start = iq_seconds();
    GPtrArray *predicted = examples ? iq_dataset_predict(result->dataset, split_of(result), model,
                                                         examples, results->group, error)
                                    : NULL;
    *seconds = iq_seconds() - start;
    return predicted;
}

static bool predict_trained(const IqResults *results, GError **error)
{
    g_autofree char *path = g_build_filename(results->config->output, "model", NULL);
    g_autoptr(IqModel) model = load(results, path, error);
    for (int i = 0; model && i < iq_len(results->list); i++) {
        IqResult *result = result_at(results, i);
        if (!(result->predicted = predict(results, result, model, &result->seconds, error)))
            return false;
    }
    return model != NULL;
}

/* Adds to `gain` how much better than the untouched model a result is. */
static bool add_gain(const IqResult *result, double *gain, GError **error)
{
    g_autoptr(IqScores) before = iq_score(result->gold, result->untouched, error);
    g_autoptr(IqScores) after = before ? iq_score(result->gold, result->predicted, error) : NULL;
    if (after)
        *gain += iq_dataset_merit(result->dataset, after, iq_headline_f1(after)) -
                 iq_dataset_merit(result->dataset, before, iq_headline_f1(before));
    return after != NULL;
}

/* The trained model moves to rejected/, unless that has happened before a resume. */
static bool restore_files(const IqConfig *config, const IqModel *untouched, double gain,
                          GError **error)
{
    g_autofree char *path = g_build_filename(config->output, "model", NULL),
                    *rejected = g_build_filename(config->output, "rejected", NULL);
    if (g_file_test(rejected, G_FILE_TEST_EXISTS))
        iq_remove_tree(path);
    else if (rename(path, rejected) != 0)
        return iq_fail_errno(error, "rename", path);
    g_warning(
        "training did not beat the untouched model on dev (%+.1f points of F1), so %s is that "
        "one, with its old labels; the trained one is %s",
        100 * gain, path, rejected);
    return iq_model_copy(config->model, &untouched->manifest, path, error);
}

static bool keep_untouched(const IqResults *results, const IqModel *untouched, double gain,
                           GError **error)
{
    for (int i = 0; i < iq_len(results->list); i++) {
        IqResult *result = result_at(results, i);
        g_ptr_array_unref(result->predicted);
        result->predicted = g_ptr_array_ref(result->untouched);
        result->seconds = result->untouched_seconds;
    }
    results->state->best_step = 0;
    return iq_ranks_agree(results->group,
                          !leads(results) || restore_files(results->config, untouched, gain, error),
                          error);
}

static bool compare_with_untouched(const IqResults *results, GError **error)
{
    g_autoptr(IqModel) model = load(results, results->config->model, error);
    if (!model)
        return false;
    double gain = 0;
    int devs = 0;
    for (int i = 0; i < iq_len(results->list); i++) {
        IqResult *result = result_at(results, i);
        result->untouched = predict(results, result, model, &result->untouched_seconds, error);
        devs += split_of(result) == IQ_DEV;
        if (!result->untouched || (split_of(result) == IQ_DEV && !add_gain(result, &gain, error)))
            return false;
    }
    return devs == 0 || gain > 0 || keep_untouched(results, model, gain / devs, error);
}

bool iq_results_predict(IqResults *results, const GPtrArray *datasets, GError **error)
{
    results->list = g_array_new(FALSE, FALSE, sizeof(IqResult));
    g_array_set_clear_func(results->list, result_clear);
    results->folds = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (int c = 0; c < iq_len(datasets); c++)
        for (IqSplit split = IQ_DEV; split < IQ_SPLITS; split++) {
            const IqDataset *dataset = iq_dataset_at(datasets, c);
            if (!dataset->splits[split])
                continue;
            IqResult result = {dataset, iq_split_names[split],
                               g_ptr_array_ref(dataset->splits[split])};
            g_array_append_val(results->list, result);
        }
    return predict_trained(results, error) &&
           (!results->config->inherit || compare_with_untouched(results, error));
}

static IqResult *pooled_result(IqResults *results, const IqDataset *dataset)
{
    for (int i = 0; i < iq_len(results->list); i++)
        if (result_at(results, i)->dataset == dataset &&
            result_at(results, i)->split == pooled_split)
            return result_at(results, i);
    IqResult pooled = {dataset, pooled_split, g_ptr_array_new(), g_ptr_array_new(),
                       results->config->inherit ? g_ptr_array_new() : NULL};
    g_array_append_val(results->list, pooled);
    return result_at(results, iq_len(results->list) - 1);
}

void iq_results_pool(IqResults *results, const IqResults *fold)
{
    g_ptr_array_add(results->folds, g_array_ref(fold->list));
    for (int i = 0; i < iq_len(fold->list); i++) {
        const IqResult *part = result_at(fold, i);
        if (split_of(part) != IQ_TEST)
            continue;
        IqResult *pooled = pooled_result(results, part->dataset);
        g_ptr_array_extend(pooled->gold, part->gold, NULL, NULL);
        g_ptr_array_extend(pooled->predicted, part->predicted, NULL, NULL);
        if (part->untouched)
            g_ptr_array_extend(pooled->untouched, part->untouched, NULL, NULL);
        pooled->seconds += part->seconds;
        pooled->untouched_seconds += part->untouched_seconds;
    }
}

/* The scores in their two forms. */
typedef struct {
    cJSON *json;
    GPtrArray *names, *scores;
} Report;

static void report_clear(Report *report)
{
    cJSON_Delete(report->json);
    g_ptr_array_unref(report->names);
    g_ptr_array_unref(report->scores);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Report, report_clear)

static Report report_new(const IqResults *results)
{
    const double mib = 1 << 20;
    int device = results->device;
    cJSON *json = iq_run_scores_new(device == AT_CPU ? "cpu" : "cuda", atd_size(results->group));
    cJSON_AddNumberToObject(json, "best_step", results->state->best_step);
    cJSON_AddNumberToObject(json, "train_seconds", results->state->seconds);
    cJSON_AddNumberToObject(json, "peak_mib", (double)results->state->peak_bytes / mib);
    cJSON_AddNumberToObject(json, "optimizer_mib", (double)results->state->optimizer_bytes / mib);
    return (Report){json, g_ptr_array_new_with_free_func(g_free),
                    g_ptr_array_new_with_free_func((GDestroyNotify)iq_scores_free)};
}

static bool add_row(Report *report, const IqResult *result, bool is_untouched, GError **error)
{
    cJSON *section = iq_dataset_section(result->dataset, report->json);
    IqScores *scores =
        is_untouched
            ? iq_run_scores_add(iq_section(section, "untouched"), result->split, result->gold,
                                result->untouched, result->untouched_seconds, error)
            : iq_run_scores_add(section, result->split, result->gold, result->predicted,
                                result->seconds, error);
    if (!scores)
        return false;
    g_autofree char *name = iq_dataset_name_split(result->dataset, result->split, " ");
    g_ptr_array_add(report->names, g_strconcat(name, is_untouched ? ", untouched" : "", NULL));
    g_ptr_array_add(report->scores, scores);
    return true;
}

static bool save_documents(const IqResults *results, const IqResult *result, const char *folder,
                           const GPtrArray *documents, const IqScheme *scheme, GError **error)
{
    g_autofree char *name = iq_dataset_name_split(result->dataset, result->split, ".");
    g_autofree char *path =
        g_strdup_printf("%s/%s/%s.jsonl", results->config->output, folder, name);
    return iq_corpus_save(documents, scheme, path, error);
}

/* Documents that were held out are in no file of their own, which `eval` would need. */
static bool save_predictions(const IqResults *results, GError **error)
{
    g_autofree char *model = g_build_filename(results->config->output, "model", NULL);
    g_auto(IqManifest) manifest = {0};
    bool ok = iq_manifest_load(&manifest, model, error);
    for (int i = 0; ok && i < iq_len(results->list); i++) {
        const IqResult *result = result_at(results, i);
        bool is_held_out = result->dataset->holds_out && split_of(result) == IQ_DEV;
        ok = save_documents(results, result, "predictions", result->predicted, manifest.scheme,
                            error) &&
             (!is_held_out ||
              save_documents(results, result, "held-out", result->gold, NULL, error));
    }
    return ok;
}

static bool save_page(const char *folder, const Report *report, const char *table, GError **error)
{
    g_autoptr(GString) page = g_string_new(NULL);
    g_string_printf(page, "# Results\n\n%s", table);
    for (int i = 0; i < iq_len(report->scores); i++) {
        g_autofree char *breakdown = iq_scores_breakdown(report->scores->pdata[i]);
        g_string_append_printf(page, "\n## %s\n\n%s", (const char *)report->names->pdata[i],
                               breakdown);
    }
    return iq_write_text(folder, "results.md", page->str, error);
}

char *iq_results_write(const IqResults *results, GError **error)
{
    g_auto(Report) report = report_new(results);
    for (int i = 0; i < iq_len(results->list); i++) {
        const IqResult *result = result_at(results, i);
        if ((result->untouched && !add_row(&report, result, true, error)) ||
            !add_row(&report, result, false, error))
            return NULL;
        iq_dataset_promote(result->dataset, report.json, result->split);
    }
    g_autofree char *table =
        report.scores->len == 0
            ? g_strdup("")
            : iq_scores_table((const char *const *)report.names->pdata,
                              (IqScores *const *)report.scores->pdata, iq_len(report.scores));
    const char *folder = results->config->output;
    bool ok = !leads(results) ||
              (save_predictions(results, error) && save_page(folder, &report, table, error) &&
               iq_json_save(report.json, folder, "scores.json", error));
    return ok ? g_steal_pointer(&table) : NULL;
}
