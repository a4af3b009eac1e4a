#include "metrics/report/system.h"

#include <math.h>

/* Tables 4 to 6 of Petersen-Frey and Biemann (2024). `minutes` is the faster of their two times. */
static const char published_json[] =
#include "metrics/report/published.json.inc"
    ;

/* Of the German news corpus's dev and test splits, on which they were measured. */
static const char *const published_checksums[IQ_REPORTED_SPLITS] = {"7ad8d18fa9ff", "a5dca7039e54"};

static const char *const sizes[] = {"tiny", "small", "base", "large", "xl",
                                    "3b",   "xxl",   "11b",  NULL};

const char *const iq_figure_names[] = {"precision", "recall", "f1"};

int iq_compare_sizes(const char *a, const char *b)
{
    for (const char *const *size = sizes; *size && !g_str_equal(a, b); size++)
        if (g_str_equal(*size, a) || g_str_equal(*size, b))
            return g_str_equal(*size, a) ? -1 : 1;
    return 0;
}

const char *iq_run_setting(const IqRunRecord *run, const char *key)
{
    const cJSON *value = iq_json_get(run->settings, key);
    if (!value)
        return g_intern_string(cJSON_HasObjectItem(run->settings, key) ? "default" : "");
    g_autofree char *text = cJSON_IsString(value) ? NULL : iq_json_line(value);
    return g_intern_string(text ? text : value->valuestring);
}

/* A key that is missing agrees with one that is null, so that older runs share a row with newer. */
static bool agree(const IqRunRecord *run, const IqRunRecord *other, const char *key)
{
    return iq_run_setting(run, key) == iq_run_setting(other, key) ||
           (!iq_json_get(run->settings, key) && !iq_json_get(other->settings, key));
}

/* Adds the keys, interned, in which `run` differs from `other`. */
static void list_differences(const IqRunRecord *run, const IqRunRecord *other, GPtrArray *keys)
{
    const cJSON *setting;
    cJSON_ArrayForEach (setting, run->settings) {
        const char *key = g_intern_string(setting->string);
        if (!iq_is_incidental_key(key) && !g_str_equal(key, "train.seed") &&
            !agree(run, other, key) && !g_ptr_array_find(keys, key, NULL))
            g_ptr_array_add(keys, (void *)key);
    }
}

static void system_free(void *system)
{
    g_ptr_array_unref(((IqSystem *)system)->swept);
    g_ptr_array_unref(((IqSystem *)system)->runs);
    g_free(system);
}

/* "google/flan-t5-base@abc" is of the family flan-t5 and the size base. */
static IqSystem *add_system(GPtrArray *systems, const char *model, const char *method)
{
    g_autofree char *unpinned = g_strndup(model, strcspn(model, "@"));
    g_autofree char *name = g_path_get_basename(unpinned);
    char *dash = strrchr(name, '-');
    const char *size = dash && g_strv_contains(sizes, dash + 1) ? dash + 1 : "";
    if (*size)
        *dash = '\0';
    IqSystem *system = g_new(IqSystem, 1);
    *system =
        (IqSystem){g_intern_string(name),      g_intern_string(size), g_intern_string(method),  "",
                   .swept = g_ptr_array_new(), .variant = "",         .runs = g_ptr_array_new()};
    g_ptr_array_add(systems, system);
    return system;
}

static bool check_published_splits(const GPtrArray *runs, GError **error)
{
    for (int r = 0; r < iq_len(runs); r++) {
        const IqRunRecord *run = runs->pdata[r];
        for (int split = 0; split < IQ_REPORTED_SPLITS; split++)
            if (run->joint[split] &&
                !g_str_has_prefix(iq_run_checksum(run, split), published_checksums[split]))
                return iq_fail_input(
                    error,
                    "%s was not scored on the German news corpus's %s split, so "
                    "the published results are no comparison; leave out --published",
                    run->path, iq_reported_splits[split]);
    }
    return true;
}

static void add_published(GPtrArray *systems)
{
    g_autoptr(cJSON) rows = cJSON_Parse(published_json);
    const cJSON *row;
    cJSON_ArrayForEach (row, rows) {
        IqSystem *system = add_system(systems, iq_json_string(row, "model", ""),
                                      iq_json_string(row, "method", ""));
        for (int split = 0; split < IQ_REPORTED_SPLITS; split++) {
            const cJSON *figures = iq_json_get(row, iq_reported_splits[split]);
            for (int f = 0; f < IQ_FIGURES; f++)
                system->figures[split][f] =
                    (IqSpread){cJSON_GetNumberValue(cJSON_GetArrayItem(figures, f)), NAN};
            system->interval[split] = (IqInterval){NAN, NAN};
        }
        system->training = (IqSpread){NAN, NAN};
        system->predicting = (IqSpread){60 * iq_json_number(row, "minutes", NAN), NAN};
        system->hardware = "A100";
    }
}

static void add_run(GPtrArray *systems, IqRunRecord *run)
{
    for (int i = 0; i < iq_len(systems); i++) {
        GPtrArray *runs = ((IqSystem *)systems->pdata[i])->runs;
        g_autoptr(GPtrArray) keys = g_ptr_array_new();
        list_differences(run, runs->pdata[0], keys);
        list_differences(runs->pdata[0], run, keys);
        if (keys->len == 0) {
            g_ptr_array_add(runs, run);
            return;
        }
    }
    g_ptr_array_add(
        add_system(systems, iq_run_setting(run, "model"), iq_run_setting(run, "method"))->runs,
        run);
}

static void find_variant(const GPtrArray *systems, IqSystem *system)
{
    GPtrArray *keys = system->swept;
    for (int i = 0; i < iq_len(systems); i++) {
        const IqSystem *other = systems->pdata[i];
        if (other->family == system->family && other->size == system->size &&
            other->method == system->method)
            list_differences(system->runs->pdata[0], other->runs->pdata[0], keys);
    }
    g_autoptr(GString) text = g_string_new(NULL);
    for (int k = 0; k < iq_len(keys); k++)
        g_string_append_printf(text, "%s%s=%s", k ? ", " : "", (const char *)keys->pdata[k],
                               iq_run_setting(system->runs->pdata[0], keys->pdata[k]));
    system->variant = g_intern_string(text->str);
}

/* The sample deviation. */
static IqSpread spread_of(const double *values, int count)
{
    double mean = 0, squares = 0;
    for (int i = 0; i < count; i++)
        mean += values[i] / count;
    for (int i = 0; i < count; i++)
        squares += (values[i] - mean) * (values[i] - mean);
    return (IqSpread){count > 0 ? mean : NAN, count > 1 ? sqrt(squares / (count - 1)) : NAN};
}

static IqSpread published_score(const IqSystem *system, int split, IqScorePath path)
{
    for (int f = path.figure; f < IQ_FIGURES && !path.section; f += 3)
        if (g_str_equal(path.label, iq_metric_names[f / 3]))
            return system->figures[split][f];
    return (IqSpread){NAN, NAN};
}

IqSpread iq_system_score(const IqSystem *system, int split, IqScorePath path)
{
    if (iq_is_published(system))
        return published_score(system, split, path);
    g_autofree double *values = g_new(double, system->runs->len);
    for (int r = 0; r < iq_len(system->runs); r++) {
        const IqRunRecord *run = system->runs->pdata[r];
        const cJSON *scores = iq_json_get(run->scores, iq_reported_splits[split]);
        const cJSON *section = path.section ? iq_json_get(scores, path.section) : scores;
        values[r] = 100 * iq_json_number(iq_json_get(section, path.label),
                                         iq_figure_names[path.figure], NAN);
    }
    return spread_of(values, iq_len(system->runs));
}

/* A split counts only if every run has it. */
static void summarize_split(IqSystem *system, int split)
{
    int count = iq_len(system->runs);
    for (int f = 0; f < IQ_FIGURES; f++)
        system->figures[split][f] =
            iq_system_score(system, split, (IqScorePath){NULL, iq_metric_names[f / 3], f % 3});
    g_autofree const GArray **tallies = g_new(const GArray *, count);
    for (int r = 0; r < count; r++)
        tallies[r] = ((const IqRunRecord *)system->runs->pdata[r])->joint[split];
    IqInterval interval = isnan(system->figures[split][0].mean) ? (IqInterval){NAN, NAN}
                                                                : iq_mean_interval(tallies, count);
    system->interval[split] = (IqInterval){100 * interval.low, 100 * interval.high};
}

static void summarize_times(IqSystem *system)
{
    int count = iq_len(system->runs);
    g_autofree double *training = g_new(double, count), *predicting = g_new0(double, count);
    for (int r = 0; r < count; r++) {
        const cJSON *scores = ((const IqRunRecord *)system->runs->pdata[r])->scores;
        training[r] = iq_json_number(scores, "train_seconds", NAN);
        for (int split = 0; split < IQ_REPORTED_SPLITS; split++)
            predicting[r] +=
                iq_json_number(iq_json_get(scores, iq_reported_splits[split]), "seconds", 0);
        g_autofree char *hardware = g_strdup_printf("%d × %s", iq_json_index(scores, "ranks", 1),
                                                    iq_json_string(scores, "device", ""));
        system->hardware = r == 0 || g_str_equal(system->hardware, hardware)
                               ? g_intern_string(hardware)
                               : "various";
    }
    system->training = spread_of(training, count);
    system->predicting = spread_of(predicting, count);
}

static int compare_systems(const void *a, const void *b)
{
    const IqSystem *first = *(const IqSystem *const *)a, *second = *(const IqSystem *const *)b;
    int order = strcmp(first->family, second->family);
    order = order ? order : iq_compare_sizes(first->size, second->size);
    return order ? order : strcmp(first->method, second->method);
}

GPtrArray *iq_systems_new(const GPtrArray *runs, bool with_published, GError **error)
{
    if (with_published && !check_published_splits(runs, error))
        return NULL;
    GPtrArray *own = g_ptr_array_new(), *systems = g_ptr_array_new_with_free_func(system_free);
    for (int r = 0; r < iq_len(runs); r++)
        add_run(own, runs->pdata[r]);
    for (int i = 0; i < iq_len(own); i++) {
        IqSystem *system = own->pdata[i];
        find_variant(own, system);
        for (int split = 0; split < IQ_REPORTED_SPLITS; split++)
            summarize_split(system, split);
        summarize_times(system);
    }
    g_ptr_array_sort(own, compare_systems);
    if (with_published)
        add_published(systems);
    g_ptr_array_extend_and_steal(systems, own);
    return systems;
}
