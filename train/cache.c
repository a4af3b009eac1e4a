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

static char *cache_path(const char *folder, const IqModel *model, const GPtrArray *corpus,
                        IqPurpose purpose)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    iq_checksum_int(checksum, CACHE_FORMAT);
    iq_corpus_checksum(corpus, checksum);
    iq_tokenizer_checksum(model->tokenizer, checksum);
    model->manifest.method->fingerprint(model, purpose, checksum);
    g_autofree char *name = g_strdup_printf("%.32s.h5", g_checksum_get_string(checksum));
    return folder ? g_build_filename(folder, name, NULL)
                  : g_build_filename(g_get_user_cache_dir(), "inquit", "examples", name, NULL);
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

GPtrArray *iq_cached_examples(const char *folder, const IqModel *model, const GPtrArray *corpus,
                              IqPurpose purpose, GError **error)
{
    g_autofree char *path = cache_path(folder, model, corpus, purpose);
    G_GNUC_UNUSED g_autoptr(FILE) turn = wait_for_turn(path);
    if (g_file_test(path, G_FILE_TEST_EXISTS)) {
        GPtrArray *stored = iq_examples_read(path);
        if (stored)
            return stored;
        g_warning("%s is damaged; preparing its examples again", path);
    }
    g_autoptr(GPtrArray) examples = iq_model_encode(model, corpus, purpose, error);
    if (!examples || !iq_model_precompute(model, examples, error))
        return NULL;
    g_autoptr(GError) failure = NULL;
    if (!store(path, examples, &failure))
        g_warning("the examples were not cached: %s", failure->message);
    return g_steal_pointer(&examples);
}
