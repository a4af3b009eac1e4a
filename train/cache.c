#include "train/cache.h"

#include "base/checksum.h"
#include "base/file.h"
#include "data/corpus.h"
#include "train/example_file.h"

#include <sys/file.h>

/* Part of the fingerprint. Raise it when a method's examples, or their file's layout, change. */
enum {
    CACHE_FORMAT = 1
};

static char *cache_path(const char *folder, GChecksum *checksum)
{
    g_autofree char *name = g_strdup_printf("%.32s.h5", g_checksum_get_string(checksum));
    return folder ? g_build_filename(folder, name, NULL)
                  : g_build_filename(g_get_user_cache_dir(), "inquit", "examples", name, NULL);
}

static char *examples_path(const char *folder, const IqModel *model, const GPtrArray *corpus,
                           IqPurpose purpose)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    iq_checksum_int(checksum, CACHE_FORMAT);
    iq_corpus_checksum(corpus, checksum);
    iq_tokenizer_checksum(model->tokenizer, checksum);
    model->manifest.method->fingerprint(model, purpose, checksum);
    return cache_path(folder, checksum);
}

/* An encoder that is not in the folder is named there, with its commit. */
static bool checksum_files(GChecksum *checksum, const char *folder, GError **error)
{
    g_autoptr(GPtrArray) names = iq_list_folder(folder, error);
    for (int i = 0; names && i < iq_len(names); i++) {
        g_autofree char *path = g_build_filename(folder, names->pdata[i], NULL);
        if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
            continue;
        g_autoptr(GBytes) file = iq_map_file(path, error);
        if (!file)
            return false;
        iq_checksum_data(checksum, g_bytes_get_data(file, NULL), g_bytes_get_size(file));
    }
    return names != NULL;
}

static char *lessons_path(const char *folder, const IqSource *teacher, int device,
                          const GPtrArray *corpus, GError **error)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    iq_checksum_int(checksum, CACHE_FORMAT);
    iq_checksum_string(checksum, "lessons");
    iq_checksum_int(checksum, MIN(device, 0)); /* its kind, as each rounds in its own way */
    iq_checksum_int(checksum, iq_manifest_chosen_outputs(&teacher->manifest));
    iq_corpus_checksum(corpus, checksum);
    return checksum_files(checksum, teacher->own->folder, error) ? cache_path(folder, checksum)
                                                                 : NULL;
}

static bool store(const char *path, const GPtrArray *examples, GError **error)
{
    g_autoptr(IqOutput) output = iq_output_open(path, error);
    return output &&
           (iq_examples_write(iq_output_temporary_path(output), examples) ||
            iq_fail_errno(error, "write", path)) &&
           iq_output_commit(output, error);
}

/* Of the ranks or cells that start together, one prepares the examples and the others read them.
 * Without a lock they only repeat work. */
static FILE *wait_for_turn(const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path), *name = g_path_get_basename(path);
    g_autofree char *lock_path = g_strdup_printf("%s/.%s.lock", folder, name);
    FILE *lock = iq_make_folder(folder, NULL) ? fopen(lock_path, "ae") : NULL;
    if (lock)
        flock(fileno(lock), LOCK_EX);
    return lock;
}

static GPtrArray *recall(const char *path)
{
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return NULL;
    GPtrArray *stored = iq_examples_read(path);
    if (!stored)
        g_warning("%s is damaged; preparing its examples again", path);
    return stored;
}

static void remember(const char *path, const GPtrArray *examples)
{
    g_autoptr(GError) failure = NULL;
    if (!store(path, examples, &failure))
        g_warning("the examples were not cached: %s", failure->message);
}

GPtrArray *iq_cached_examples(const char *folder, const IqModel *model, const GPtrArray *corpus,
                              IqPurpose purpose, GError **error)
{
    g_autofree char *path = examples_path(folder, model, corpus, purpose);
    G_GNUC_UNUSED g_autoptr(FILE) turn = wait_for_turn(path);
    g_autoptr(GPtrArray) examples = recall(path);
    if (examples)
        return g_steal_pointer(&examples);
    examples = iq_model_encode(model, corpus, purpose, error);
    if (!examples || !iq_model_precompute(model, examples, error))
        return NULL;
    remember(path, examples);
    return g_steal_pointer(&examples);
}

GPtrArray *iq_cached_lessons(const char *folder, const char *teacher, int device,
                             const GPtrArray *corpus, GError **error)
{
    g_auto(IqSource) source = {0};
    bool found = iq_trained_source_open(&source, teacher, error) &&
                 iq_source_fetch_weights(&source, source.manifest.method, error);
    g_autofree char *path = found ? lessons_path(folder, &source, device, corpus, error) : NULL;
    if (!path)
        return NULL;
    G_GNUC_UNUSED g_autoptr(FILE) turn = wait_for_turn(path);
    GPtrArray *lessons = recall(path);
    if (lessons)
        return lessons;
    g_message("the teacher %s reads %u documents", teacher, corpus->len);
    g_autoptr(IqModel) model = iq_model_from_source(&source, device, error);
    lessons = model ? iq_model_teach(model, corpus, error) : NULL;
    if (lessons)
        remember(path, lessons);
    return lessons;
}
