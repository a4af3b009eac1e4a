#include "metrics/report/run.h"

#include "base/file.h"
#include "data/corpus.h"
#include "metrics/resample.h"
#include "metrics/table.h"

#include <math.h>

const char *const iq_reported_splits[] = {"dev", "test"};

static void record_free(void *data)
{
    IqRunRecord *run = data;
    g_free(run->path);
    cJSON_Delete(run->settings);
    cJSON_Delete(run->scores);
    for (int split = 0; split < IQ_REPORTED_SPLITS; split++)
        g_clear_pointer(&run->joint[split], g_array_unref);
    g_array_unref(run->losses);
    g_array_unref(run->dev_scores);
    g_free(run);
}

static void flatten(const cJSON *object, const char *prefix, cJSON *flat)
{
    const cJSON *member;
    cJSON_ArrayForEach (member, object) {
        g_autofree char *key =
            g_strconcat(prefix, member->string, cJSON_IsObject(member) ? "." : "", NULL);
        if (cJSON_IsObject(member))
            flatten(member, key, flat);
        else
            cJSON_AddItemToObject(flat, key, cJSON_Duplicate(member, true));
    }
}

static cJSON *load_object(const char *folder, const char *name, GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return iq_json_load_object(path, error);
}

/* The loss becomes a mean for each epoch. */
static bool read_log(IqRunRecord *run, GError **error)
{
    g_autofree char *path = g_build_filename(run->path, "log.jsonl", NULL);
    g_autoptr(GPtrArray) lines = iq_read_lines(path, error);
    for (int i = 0, steps = 0; lines && i < iq_len(lines); i++) {
        const char *line = lines->pdata[i];
        g_autoptr(cJSON) record =
            *line ? iq_json_parse(line, strlen(line), path, i + 1, error) : cJSON_CreateObject();
        if (!record)
            return false;
        const cJSON *dev = iq_json_get(record, "dev");
        IqPoint point = {ceil(iq_json_number(record, "epoch", NAN)),
                         dev ? 100 * iq_json_number(iq_json_get(dev, "joint"), "f1", NAN)
                             : iq_json_number(record, "loss", NAN)};
        IqPoint *last = run->losses->len > 0
                            ? &g_array_index(run->losses, IqPoint, run->losses->len - 1)
                            : NULL;
        if (!isfinite(point.x + point.y))
            continue;
        if (dev) {
            g_array_append_val(run->dev_scores, point);
        } else if (last && last->x == point.x) {
            last->y += (point.y - last->y) / ++steps;
        } else {
            g_array_append_val(run->losses, point);
            steps = 1;
        }
    }
    return lines != NULL;
}

const char *iq_run_checksum(const IqRunRecord *run, int split)
{
    return iq_json_string(iq_json_get(run->scores, iq_reported_splits[split]), "checksum", "");
}

static bool check_comparable(const GPtrArray *runs, const IqRunRecord *run, int split,
                             GError **error)
{
    for (int r = 0; r < iq_len(runs); r++) {
        const IqRunRecord *other = runs->pdata[r];
        if (other->joint[split] &&
            (other->joint[split]->len != run->joint[split]->len ||
             !g_str_equal(iq_run_checksum(other, split), iq_run_checksum(run, split))))
            return iq_fail_input(error, "%s and %s have different %s splits; report them apart",
                                 other->path, run->path, iq_reported_splits[split]);
    }
    return true;
}

static bool add_run(GPtrArray *runs, const char *path, GError **error)
{
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    for (int r = 0; r < iq_len(runs); r++) {
        g_autofree char *other =
            g_canonicalize_filename(((IqRunRecord *)runs->pdata[r])->path, NULL);
        if (g_str_equal(absolute, other))
            return true;
    }
    IqRunRecord *run = g_new(IqRunRecord, 1);
    *run = (IqRunRecord){g_strdup(path), cJSON_CreateObject(),
                         .losses = g_array_new(FALSE, FALSE, sizeof(IqPoint)),
                         .dev_scores = g_array_new(FALSE, FALSE, sizeof(IqPoint))};
    g_ptr_array_add(runs, run);
    g_autoptr(cJSON) config = load_object(path, "config.json", error);
    if (!config || !(run->scores = load_object(path, "scores.json", error)) ||
        !iq_json_check_format(run->scores, IQ_RUN_FORMAT, path, error))
        return false;
    flatten(config, "", run->settings);
    for (int split = 0; split < IQ_REPORTED_SPLITS; split++) {
        const cJSON *scores = iq_json_get(run->scores, iq_reported_splits[split]);
        if (scores &&
            !(run->joint[split] = iq_tallies_from_json(iq_json_get(scores, "joint_by_document"))))
            return iq_fail_input(error,
                                 "%s/scores.json: \"%s.joint_by_document\" is missing or damaged",
                                 path, iq_reported_splits[split]);
        if (scores && !check_comparable(runs, run, split, error))
            return false;
    }
    if (!run->joint[0] && !run->joint[1])
        return iq_fail_input(error, "%s has no scores: it ran without a dev or test split", path);
    return read_log(run, error);
}

static bool add_folder(GPtrArray *runs, const char *path, GError **error)
{
    if (iq_file_exists(path, "scores.json"))
        return add_run(runs, path, error);
    g_autoptr(GPtrArray) names = iq_list_folder(path, error);
    int finished = 0;
    for (int i = 0; names && i < iq_len(names); i++) {
        g_autofree char *cell = g_build_filename(path, names->pdata[i], NULL);
        if (iq_file_exists(cell, "scores.json")) {
            finished++;
            if (!add_run(runs, cell, error))
                return false;
        } else if (iq_file_exists(cell, "config.json") && !iq_file_exists(path, "config.json")) {
            g_warning("%s has not finished, and is left out", cell);
        }
    }
    return names && (finished > 0 || iq_fail_input(error, "%s holds no finished run", path));
}

GPtrArray *iq_run_records_load(const char *const *paths, GError **error)
{
    g_autoptr(GPtrArray) runs = g_ptr_array_new_with_free_func(record_free);
    for (; *paths; paths++)
        if (!add_folder(runs, *paths, error))
            return NULL;
    return g_steal_pointer(&runs);
}

cJSON *iq_run_scores_new(const char *device, int ranks)
{
    cJSON *json = cJSON_CreateObject();
    cJSON_AddNumberToObject(json, "format", IQ_RUN_FORMAT);
    cJSON_AddStringToObject(json, "version", IQ_VERSION);
    cJSON_AddNumberToObject(json, "ranks", ranks);
    cJSON_AddStringToObject(json, "device", device);
    return json;
}

IqScores *iq_run_scores_add(cJSON *json, const char *split, const GPtrArray *gold,
                            const GPtrArray *predicted, double seconds, GError **error)
{
    IqScores *scores = iq_score(gold, predicted, error);
    if (!scores)
        return NULL;
    cJSON *entry = iq_scores_to_json(scores);
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    iq_corpus_checksum(gold, checksum);
    cJSON_AddStringToObject(entry, "checksum", g_checksum_get_string(checksum));
    cJSON_AddNumberToObject(entry, "seconds", seconds);
    cJSON_AddItemToObject(entry, "joint_by_document",
                          iq_tallies_to_json(scores->by_document[IQ_METRIC_JOINT]));
    cJSON_AddItemToObject(json, split, entry);
    return scores;
}

bool iq_is_incidental_key(const char *key)
{
    return g_strv_contains((const char *[]){"output", "cache", "data.dev", "data.test",
                                            "train.batch_pieces", "train.gradient_checkpointing",
                                            "train.checkpoint_minutes", "decode.batch_pieces",
                                            "decode.engine", NULL},
                           key);
}
