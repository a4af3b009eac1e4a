#include "model/weights/weights.h"

#include "base/array.h"
#include "model/weights/integrity.h"

#include <sys/mman.h>
#include <unistd.h>

const IqWeightFormat iq_weight_formats[] = {
    {"model.safetensors", "model.safetensors.index.json"},
    {"pytorch_model.bin", "pytorch_model.bin.index.json"},
    {NULL, NULL},
};

int iq_type_size(AtType type)
{
    static const int sizes[] = {
        [AT_FLOAT32] = 4, [AT_FLOAT16] = 2, [AT_BFLOAT16] = 2, [AT_FLOAT64] = 8,
        [AT_INT8] = 1,    [AT_INT32] = 4,   [AT_INT64] = 8,
    };
    return sizes[type];
}

void iq_release_pages(const void *data, size_t size)
{
    size_t before = (uintptr_t)data % sysconf(_SC_PAGESIZE);
    madvise((char *)data - before, before + size, MADV_DONTNEED);
}

static IqWeights *weights_new(const char *path)
{
    IqWeights *weights = g_new0(IqWeights, 1);
    weights->path = g_strdup(path);
    weights->tensors = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    weights->buffers = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    return weights;
}

void iq_weights_free(IqWeights *weights)
{
    if (!weights)
        return;
    g_free(weights->path);
    g_hash_table_unref(weights->tensors);
    g_ptr_array_unref(weights->buffers);
    cJSON_Delete(weights->metadata);
    g_free(weights);
}

const IqStoredTensor *iq_weights_find(const IqWeights *weights, const char *name)
{
    return g_hash_table_lookup(weights->tensors, name);
}

/* Sets the extent, and the strides if there are none. False on overflow or a negative size. */
static bool measure(IqStoredTensor *tensor, bool has_strides)
{
    int64_t count = 1, last = 0, step;
    for (int d = tensor->rank - 1; d >= 0; d--) {
        if (!has_strides)
            tensor->strides[d] = count;
        if (tensor->shape[d] < 0 || tensor->strides[d] < 0 ||
            __builtin_mul_overflow(count, tensor->shape[d], &count) ||
            __builtin_mul_overflow(MAX(tensor->shape[d] - 1, 0), tensor->strides[d], &step) ||
            __builtin_add_overflow(last, step, &last) || last == INT64_MAX)
            return false;
    }
    tensor->extent = count == 0 ? 0 : last + 1;
    /* A tensor that repeats its storage could claim any size. */
    return count <= tensor->extent;
}

bool iq_weights_add(IqWeights *weights, const char *name, IqStoredTensor tensor, bool has_strides,
                    size_t size, GError **error)
{
    int64_t room = (int64_t)(size / iq_type_size(tensor.type));
    if (!measure(&tensor, has_strides) || tensor.extent > room ||
        (!has_strides && tensor.extent != room))
        return iq_fail_input(error, "the shape of \"%s\" does not fit its %zu bytes", name, size);
    g_hash_table_insert(weights->tensors, g_strdup(name), g_memdup2(&tensor, sizeof tensor));
    return true;
}

static bool read_file(IqWeights *weights, const char *path, GError **error)
{
    GBytes *file = iq_map_file(path, error);
    if (!file)
        return false;
    g_ptr_array_add(weights->buffers, file);
    bool ok = iq_has_extension(path, ".safetensors")
                  ? iq_safetensors_read(weights, file, error) &&
                        iq_verify_checksum(file, weights->metadata, error)
                  : iq_torch_file_read(weights, file, error);
    return ok || iq_fail_at(error, "%s: ", path);
}

IqWeights *iq_weights_load_file(const char *path, GError **error)
{
    g_autoptr(IqWeights) weights = weights_new(path);
    return read_file(weights, path, error) ? g_steal_pointer(&weights) : NULL;
}

GPtrArray *iq_weights_list_shards(const char *index_path, GError **error)
{
    g_autoptr(cJSON) index = iq_json_load_object(index_path, error);
    if (!index)
        return NULL;
    g_autoptr(GPtrArray) shards = g_ptr_array_new_with_free_func(g_free);
    const cJSON *map = iq_json_get(index, "weight_map"), *item;
    cJSON_ArrayForEach (item, map) {
        const char *name = cJSON_GetStringValue(item);
        if (!name || name[0] == '.' || strchr(name, '/')) {
            iq_fail_input(error, "%s: \"weight_map\" must name files in its own folder",
                          index_path);
            return NULL;
        }
        if (!g_ptr_array_find_with_equal_func(shards, name, g_str_equal, NULL))
            g_ptr_array_add(shards, g_strdup(name));
    }
    return g_steal_pointer(&shards);
}

static IqWeights *load_shards(const char *folder, const char *index_path, GError **error)
{
    g_autoptr(IqWeights) weights = weights_new(index_path);
    g_autoptr(GPtrArray) shards = iq_weights_list_shards(index_path, error);
    for (int i = 0; shards && i < iq_len(shards); i++) {
        g_autofree char *path = g_build_filename(folder, shards->pdata[i], NULL);
        if (!read_file(weights, path, error))
            return NULL;
    }
    return shards ? g_steal_pointer(&weights) : NULL;
}

IqWeights *iq_weights_load(const char *folder, GError **error)
{
    for (const IqWeightFormat *format = iq_weight_formats; format->whole; format++) {
        g_autofree char *whole = g_build_filename(folder, format->whole, NULL);
        g_autofree char *index = g_build_filename(folder, format->index, NULL);
        if (iq_file_exists(folder, format->whole))
            return iq_weights_load_file(whole, error);
        if (iq_file_exists(folder, format->index))
            return load_shards(folder, index, error);
    }
    iq_fail(error, IQ_ERROR_NOT_FOUND, "%s: no weights; expected %s or %s", folder,
            iq_weight_formats[0].whole, iq_weight_formats[1].whole);
    return NULL;
}
