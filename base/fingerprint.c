#include "base/fingerprint.h"

#include "base/array.h"
#include "base/file.h"

#include <xxhash.h>

enum {
    BLOCK = 1 << 16
};

static bool add_file(XXH64_hash_t *hash, const char *path, GError **error)
{
    g_autoptr(FILE) stream = fopen(path, "rbe");
    g_autofree char *block = g_malloc(BLOCK);
    for (size_t size; stream && (size = fread(block, 1, BLOCK, stream)) > 0;)
        *hash = XXH3_64bits_withSeed(block, size, *hash);
    return (stream && !ferror(stream)) || iq_fail_errno(error, "read", path);
}

static bool add_folder(XXH64_hash_t *hash, const char *folder, bool (*wanted)(const char *path),
                       GError **error)
{
    g_autoptr(GPtrArray) names = iq_list_folder(folder, error);
    for (int i = 0; names && i < iq_len(names); i++) {
        g_autofree char *path = g_build_filename(folder, names->pdata[i], NULL);
        if (wanted(path) && g_file_test(path, G_FILE_TEST_IS_REGULAR) &&
            !add_file(hash, path, error))
            return false;
    }
    return names != NULL;
}

char *iq_fingerprint(const char *const *paths, bool (*wanted)(const char *path), GError **error)
{
    XXH64_hash_t hash = 0;
    for (; *paths; paths++)
        if (!(g_file_test(*paths, G_FILE_TEST_IS_DIR) ? add_folder(&hash, *paths, wanted, error)
                                                      : add_file(&hash, *paths, error)))
            return NULL;
    return g_strdup_printf("%016" G_GINT64_MODIFIER "x", (guint64)hash);
}
