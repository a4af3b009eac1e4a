#include "model/hub.h"

#include "base/array.h"
#include "base/file.h"
#include "base/installation.h"
#include "model/hub_cache.h"
#include "model/weights/weights.h"

static bool fetch_all(const IqHubRepository *repository, const char *const *files, GError **error)
{
    for (; *files; files++)
        if (!iq_hub_fetch(repository, *files, error))
            return false;
    return true;
}

static bool fetch_description(const IqHubRepository *repository, GError **error)
{
    static const char *const common[] = {"config.json",
                                         "inquit.json",
                                         "tokenizer_config.json",
                                         "spiece.model",
                                         "sentencepiece.bpe.model",
                                         "vocab.txt",
                                         "vocab.json",
                                         "merges.txt",
                                         NULL};
    static const char *const added_tokens[] = {"added_tokens.json", "tokenizer.json", NULL};
    if (!fetch_all(repository, common, error))
        return false;
    return !iq_file_exists(repository->snapshot, "spiece.model") ||
           fetch_all(repository, added_tokens, error);
}

static bool fetch_shards(const IqHubRepository *repository, const char *index, GError **error)
{
    g_autofree char *path = g_build_filename(repository->snapshot, index, NULL);
    g_autoptr(GPtrArray) shards = iq_weights_list_shards(path, error);
    if (shards)
        g_ptr_array_add(shards, NULL);
    return shards && fetch_all(repository, (const char *const *)shards->pdata, error);
}

static bool fetch_weights(const IqHubRepository *repository, GError **error)
{
    for (const IqWeightFormat *format = iq_weight_formats; format->whole; format++) {
        if (!iq_hub_fetch(repository, format->whole, error))
            return false;
        if (iq_file_exists(repository->snapshot, format->whole))
            return true;
        if (!iq_hub_fetch(repository, format->index, error))
            return false;
        if (iq_file_exists(repository->snapshot, format->index))
            return fetch_shards(repository, format->index, error);
    }
    return true;
}

static bool find_on_hub(IqModelFiles *files, const char *name, bool with_weights, GError **error)
{
    if (strstr(name, "..") ||
        !g_regex_match_simple("^\\w[\\w.-]*(/\\w[\\w.-]*)?(@\\w[\\w./-]*)?$", name, 0, 0))
        return iq_fail(error, IQ_ERROR_NOT_FOUND, "there is no such folder");
    g_auto(GStrv) halves = g_strsplit(name, "@", 2);
    g_autoptr(IqHubRepository) repository =
        iq_hub_open(halves[0], halves[1] ? halves[1] : "main", error);
    if (!repository || !fetch_description(repository, error) ||
        (with_weights && !fetch_weights(repository, error)))
        return false;
    files->folder = g_strdup(repository->snapshot);
    files->pinned = g_strconcat(repository->name, "@", repository->commit, NULL);
    return iq_file_exists(files->folder, "config.json") ||
           iq_fail(error, IQ_ERROR_NOT_FOUND, "%s",
                   repository->offline ? "it is not in the cache, and the Hub is offline"
                                       : "the Hub has no such model or commit");
}

/* A run folder stands for the model that it holds. */
static char *model_in(const char *folder)
{
    g_autofree char *inner = g_build_filename(folder, "model", NULL);
    bool is_run = !iq_file_exists(folder, "inquit.json") && iq_file_exists(inner, "inquit.json");
    return g_strdup(is_run ? inner : folder);
}

IqModelFiles *iq_model_files_find(const char *name, bool with_weights, GError **error)
{
    g_autoptr(IqModelFiles) files = g_new0(IqModelFiles, 1);
    files->is_published = !g_file_test(name, G_FILE_TEST_IS_DIR);
    files->folder = files->is_published ? iq_bundled_folder(name, "inquit.json") : model_in(name);
    if (!files->folder && !find_on_hub(files, name, with_weights, error)) {
        g_prefix_error(error, "model \"%s\": ", name);
        return NULL;
    }
    return g_steal_pointer(&files);
}

void iq_model_files_free(IqModelFiles *files)
{
    if (!files)
        return;
    g_free(files->folder);
    g_free(files->pinned);
    g_free(files);
}
