#include "train/run.h"

#include "base/file.h"
#include "base/progress.h"
#include "data/audit.h"
#include "data/corpus.h"
#include "metrics/report/run.h"
#include "metrics/table.h"
#include "model/device.h"
#include "train/cache.h"

typedef struct {
    const IqConfig *config;
    const IqRunOptions *options;
    GPtrArray *corpora[IQ_SPLITS]; /* NULL where the configuration names none */
    IqRunFolder *folder;
    IqRunState state;
} Run;

static void run_clear(Run *run)
{
    for (int split = 0; split < IQ_SPLITS; split++)
        g_clear_pointer(&run->corpora[split], g_ptr_array_unref);
    iq_run_folder_free(run->folder);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Run, run_clear)

static bool load_split(Run *run, IqSplit split, GError **error)
{
    const char *path = run->config->data[split];
    if (!path)
        return true;
    g_autoptr(cJSON) labels = cJSON_Parse(run->config->labels);
    const GPtrArray *corpus = run->corpora[split] =
        iq_corpus_load_all((const char *[]){path, NULL}, labels, error);
    if (!corpus)
        return false;
    size_t tokens = 0;
    for (int d = 0; d < iq_len(corpus); d++) {
        if (!iq_document_require_text(corpus->pdata[d], error))
            return false;
        tokens += ((const IqDocument *)corpus->pdata[d])->tokens->len;
    }
    return tokens > 0 || iq_fail_input(error, "%s: there is no document with tokens", path);
}

static IqScheme *choose_scheme(const Run *run, GError **error)
{
    const GPtrArray *train = run->corpora[IQ_TRAIN];
    g_autoptr(cJSON) json = cJSON_Parse(run->config->scheme);
    g_autoptr(IqScheme) scheme = json ? iq_scheme_from_json(json, error) : iq_scheme_derive(train);
    if (!scheme) {
        g_prefix_error(error, "\"scheme\": ");
        return NULL;
    }
    for (int d = 0; d < iq_len(train); d++)
        if (!iq_scheme_check(scheme, train->pdata[d], error))
            return NULL;
    if (scheme->types->len > 0)
        return g_steal_pointer(&scheme);
    iq_fail_input(error, "%s: there is no group to learn from", run->config->data[IQ_TRAIN]);
    return NULL;
}

static char *checksum_data(const Run *run)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    for (int split = IQ_TRAIN; split <= IQ_DEV && run->corpora[split]; split++)
        iq_corpus_checksum(run->corpora[split], checksum);
    return g_strdup(g_checksum_get_string(checksum));
}

static bool check_corpora(const Run *run, const IqModel *model, GError **error)
{
    for (int split = 0; split < IQ_SPLITS; split++)
        for (int d = 0; run->corpora[split] && d < iq_len(run->corpora[split]); d++)
            if (!iq_model_check(model, run->corpora[split]->pdata[d], error))
                return false;
    return true;
}

static bool leads(const Run *run)
{
    return atd_rank(run->options->group) == 0;
}

/* Loads and checks everything before it touches the run folder. */
static IqModel *set_up(Run *run, GError **error)
{
    const IqConfig *config = run->config;
    bool resume = run->options->resume,
         ok = !leads(run) || iq_run_folder_check(config, resume, error);
    for (IqSplit split = IQ_TRAIN; ok && split < IQ_SPLITS; split++)
        ok = load_split(run, split, error);
    IqManifest manifest = {iq_methods[config->method], ok ? choose_scheme(run, error) : NULL,
                           config->settings};
    if (!manifest.scheme)
        return NULL;
    if (manifest.method->take_inventory)
        manifest.inventory =
            manifest.method->take_inventory(&config->settings, run->corpora[IQ_TRAIN]);
    atc_seed(config->train.seed);
    g_autoptr(IqModel) model =
        iq_model_new(config->model, manifest, config->pretrained, run->options->device, error);
    g_autofree char *checksum = checksum_data(run);
    if (!model || !check_corpora(run, model, error) ||
        !(run->folder = iq_run_folder_open(config, resume, leads(run), checksum, error)))
        return NULL;
    int window = manifest.method->has_train_window ? config->settings.train_window
                                                   : config->settings.decode.window;
    if (leads(run))
        iq_audit(run->corpora, IQ_SPLITS, (IqAuditOptions){window, model->tokenizer});
    return g_steal_pointer(&model);
}

static bool train(Run *run, GError **error)
{
    AtGroup *group = run->options->group;
    g_autoptr(IqModel) model = set_up(run, error);
    IqTraining training = {
        run->config,         model, run->folder, run->corpora[IQ_TRAIN], run->corpora[IQ_DEV],
        run->options->watch, group};
    return iq_ranks_agree(group, model != NULL, error) &&
           iq_train_loop(&training, &run->state, error);
}

/* Writes a split's predictions, and adds its scores to `report`. */
static IqScores *score_split(const Run *run, const IqModel *model, IqSplit split, cJSON *report,
                             GError **error)
{
    const GPtrArray *gold = run->corpora[split];
    g_autofree char *path =
        g_strdup_printf("%s/predictions/%s.jsonl", run->config->output, iq_split_names[split]);
    /* The engine takes no stored states. */
    g_autoptr(GPtrArray) examples =
        model->pass.device == AT_ENGINE
            ? iq_model_encode(model, gold, IQ_FOR_PREDICTION, error)
            : iq_cached_examples(run->config->cache, model, gold, IQ_FOR_PREDICTION, error);
    double start = iq_seconds();
    g_autoptr(GPtrArray) predicted =
        examples ? iq_ranks_predict(run->options->group, model, gold, examples, error) : NULL;
    double seconds = iq_seconds() - start;
    if (!predicted ||
        (leads(run) && !iq_corpus_save(predicted, model->manifest.scheme, path, error)))
        return NULL;
    return iq_run_scores_add(report, iq_split_names[split], gold, predicted, seconds, error);
}

static bool write_results(const Run *run, const char *table, const GPtrArray *names,
                          const GPtrArray *scores, GError **error)
{
    g_autoptr(GString) page = g_string_new(NULL);
    g_string_printf(page, "# Results\n\n%s", table);
    for (int i = 0; i < iq_len(scores); i++) {
        g_autofree char *breakdown = iq_scores_breakdown(scores->pdata[i]);
        g_string_append_printf(page, "\n## %s\n\n%s", (const char *)names->pdata[i], breakdown);
    }
    return iq_write_text(run->config->output, "results.md", page->str, error);
}

/* Reads the best model back, so that the scores are those that `inquit predict` gives. */
static char *report(const Run *run, GError **error)
{
    int device = run->options->device;
    double peak = (double)atc_peak_bytes(device) / (1 << 20);
    g_autofree char *path = g_build_filename(run->config->output, "model", NULL);
    g_autoptr(IqModel) model = iq_model_load(path, iq_device_for_prediction(device), error);
    if (!model)
        return NULL;
    model->manifest.settings.decode = run->config->settings.decode;
    g_autoptr(cJSON) json =
        iq_run_scores_new(device == AT_CPU ? "cpu" : "cuda", atd_size(run->options->group));
    cJSON_AddNumberToObject(json, "best_step", run->state.best_step);
    cJSON_AddNumberToObject(json, "train_seconds", run->state.seconds);
    cJSON_AddNumberToObject(json, "peak_mib", peak);
    cJSON_AddNumberToObject(json, "optimizer_mib", (double)run->state.optimizer_bytes / (1 << 20));
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_autoptr(GPtrArray) scores = g_ptr_array_new_with_free_func((GDestroyNotify)iq_scores_free);
    for (IqSplit split = IQ_DEV; split < IQ_SPLITS; split++) {
        if (!run->corpora[split])
            continue;
        g_ptr_array_add(names, (void *)iq_split_names[split]);
        g_ptr_array_add(scores, score_split(run, model, split, json, error));
        if (!scores->pdata[scores->len - 1])
            return NULL;
    }
    g_autofree char *table =
        scores->len == 0 ? g_strdup("")
                         : iq_scores_table((const char *const *)names->pdata,
                                           (IqScores *const *)scores->pdata, iq_len(scores));
    bool ok = !leads(run) || (write_results(run, table, names, scores, error) &&
                              iq_json_save(json, run->config->output, "scores.json", error));
    return ok ? g_steal_pointer(&table) : NULL;
}

char *iq_run(const IqConfig *config, const IqRunOptions *options, GError **error)
{
    g_auto(Run) run = {config, options};
    return train(&run, error) ? report(&run, error) : NULL;
}
