/* A packed matrix is kept in a file of its own: its bytes, then their XXH3 hash. So runs that keep
 * different layers share the files, and one that is damaged is simply made again. */
#include "model/engine_weights.h"

#include "base/checksum.h"
#include "base/file.h"
#include "tch/engine.h"

#include <glib/gstdio.h>
#include <unistd.h>
#include <xxhash.h>

enum {
    CACHE_LINE = 64
};

/* A file that is written again gets another folder. */
static char *folder_for(const IqWeights *weights)
{
    g_autofree char *path = realpath(weights->path, NULL);
    GStatBuf status;
    if (!path || g_stat(path, &status) != 0)
        return NULL;
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    const gint64 facts[] = {AT_PACKED_FORMAT, status.st_size, status.st_mtime, status.st_ctime};
    iq_checksum_string(checksum, path);
    iq_checksum_data(checksum, facts, sizeof facts);
    g_autofree char *name = g_strndup(g_checksum_get_string(checksum), 32);
    return g_build_filename(g_get_user_cache_dir(), "inquit", "packed", name, NULL);
}

char *iq_packed_folder(const IqWeights *weights)
{
    g_autofree char *folder = folder_for(weights);
    if (!folder || (iq_make_folder(folder, NULL) && access(folder, W_OK) == 0))
        return g_steal_pointer(&folder);
    g_message("the weights are packed anew at each start: cannot write to %s: %s", folder,
              g_strerror(errno));
    return NULL;
}

static AtStored describe(IqLoader *loader, const char *name)
{
    const IqStoredTensor *stored = iq_weights_find(loader->weights, name);
    const IqStoredTensor *scales = iq_weights_scales(loader->weights, name, &loader->error);
    int last = stored->rank - 1;
    return (AtStored){.data = stored->data,
                      .type = stored->type,
                      .rank = stored->rank,
                      .rows = last > 0 ? (int)stored->shape[0] : 1,
                      .columns = (int)stored->shape[last],
                      .row_stride = stored->strides[0],
                      .column_stride = stored->strides[last],
                      .scales = scales ? scales->data : NULL};
}

static bool check(IqLoader *loader, const char *name)
{
    return !loader->error &&
           (iq_check_tensors(&loader->error) ||
            iq_fail_at(&loader->error, "%s: \"%s\": ", loader->weights->path, name));
}

Tensor iq_engine_values(IqLoader *loader, const char *name)
{
    AtStored stored = describe(loader, name);
    iq_parameters_hold(loader->parameters, loader->weights->buffers);
    Tensor values = ate_values(&loader->parameters->scope, &stored);
    return check(loader, name) ? values : NO_TENSOR;
}

static GBytes *map_if_whole(const char *path, size_t size)
{
    g_autoptr(GBytes) file = iq_map_file(path, NULL);
    if (!file || g_bytes_get_size(file) != size + sizeof(XXH64_hash_t))
        return NULL;
    const char *packed = g_bytes_get_data(file, NULL);
    XXH64_hash_t hash = XXH3_64bits(packed, size);
    return memcmp(&hash, packed + size, sizeof hash) == 0 ? g_steal_pointer(&file) : NULL;
}

static GBytes *pack(const AtStored *stored, size_t size)
{
    char *memory = g_malloc(CACHE_LINE + size + sizeof(XXH64_hash_t));
    char *packed = memory + -(uintptr_t)memory % CACHE_LINE;
    ate_pack(stored, packed);
    XXH64_hash_t hash = at_failed() ? 0 : XXH3_64bits(packed, size);
    memcpy(packed + size, &hash, sizeof hash);
    return g_bytes_new_with_free_func(packed, size + sizeof hash, g_free, memory);
}

/* Not synchronised with the disk, since the hash shows what a crash has torn. */
static bool store(const char *path, GBytes *packed, GError **error)
{
    return g_file_set_contents_full(
        path, g_bytes_get_data(packed, NULL), (gssize)g_bytes_get_size(packed),
        G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING, 0666, error);
}

static GBytes *find_or_pack(IqLoader *loader, const char *name, const AtStored *stored)
{
    size_t size = ate_packed_size(stored->rows, stored->columns);
    if (!loader->packed_folder)
        return pack(stored, size);
    g_autofree char *path = g_build_filename(loader->packed_folder, name, NULL);
    GBytes *kept = map_if_whole(path, size);
    if (kept)
        return kept;
    g_autoptr(GBytes) packed = pack(stored, size);
    g_autoptr(GError) failure = NULL;
    if (!at_failed() && !store(path, packed, &failure)) {
        g_message("the other weights are packed without the cache: %s", failure->message);
        loader->packed_folder = NULL;
    }
    kept = map_if_whole(path, size);
    return kept ? kept : g_steal_pointer(&packed);
}

Tensor iq_engine_weight(IqLoader *loader, const char *name)
{
    AtStored stored = describe(loader, name);
    if (loader->error)
        return NO_TENSOR;
    g_autoptr(GPtrArray) buffers = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    g_ptr_array_add(buffers, find_or_pack(loader, name, &stored));
    iq_parameters_hold(loader->parameters, buffers);
    Tensor weight =
        ate_packed(&loader->parameters->scope, g_bytes_get_data(buffers->pdata[0], NULL),
                   stored.rows, stored.columns);
    return check(loader, name) ? weight : NO_TENSOR;
}
