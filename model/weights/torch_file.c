/* A state dict from torch.save: a pickle that refers to storages by key. The storages are files in
 * the same zip archive or, before PyTorch 1.6, follow the pickle. */
#include "base/archive.h"
#include "base/array.h"
#include "model/weights/pickle.h"
#include "model/weights/weights.h"

/* The description of a storage is ("storage", type, key, device, count). */
static bool read_storage(const IqPickleValue *storage, const char **key, AtType *type)
{
    static const char *const names[] = {
        [AT_FLOAT32] = "torch.FloatStorage",     [AT_FLOAT16] = "torch.HalfStorage",
        [AT_BFLOAT16] = "torch.BFloat16Storage", [AT_FLOAT64] = "torch.DoubleStorage",
        [AT_INT8] = "torch.CharStorage",         [AT_INT32] = "torch.IntStorage",
        [AT_INT64] = "torch.LongStorage",
    };
    const IqPickleValue *name = iq_pickle_item(storage, 1, IQ_PICKLE_GLOBAL);
    const IqPickleValue *id = iq_pickle_item(storage, 2, IQ_PICKLE_STRING);
    for (size_t i = 0; name && id && i < G_N_ELEMENTS(names); i++)
        if (g_str_equal(name->text, names[i])) {
            *key = id->text;
            *type = (AtType)i;
            return true;
        }
    return false;
}

/* The number of sizes, or -1. */
static int read_sizes(const IqPickleValue *list, int64_t *sizes)
{
    if (!list || list->items->len > IQ_MAX_RANK)
        return -1;
    for (int d = 0; d < iq_len(list->items); d++) {
        const IqPickleValue *size = iq_pickle_item(list, d, IQ_PICKLE_INT);
        sizes[d] = size ? size->number : -1;
    }
    return iq_len(list->items);
}

/* A tensor is _rebuild_tensor_v2(storage, offset, shape, strides, …). */
static bool add_tensor(IqWeights *weights, const char *name, const IqPickleValue *call,
                       GHashTable *storages, GError **error)
{
    if (call && g_str_equal(call->text, "torch._utils._rebuild_parameter"))
        call = iq_pickle_item(call, 0, IQ_PICKLE_CALL);
    IqStoredTensor tensor = {0};
    const char *key = NULL;
    const IqPickleValue *offset = iq_pickle_item(call, 1, IQ_PICKLE_INT);
    tensor.rank = read_sizes(iq_pickle_item(call, 2, IQ_PICKLE_LIST), tensor.shape);
    if (!call || !offset || tensor.rank < 0 ||
        !g_str_equal(call->text, "torch._utils._rebuild_tensor_v2") ||
        read_sizes(iq_pickle_item(call, 3, IQ_PICKLE_LIST), tensor.strides) != tensor.rank ||
        !read_storage(iq_pickle_item(call, 0, IQ_PICKLE_PERSISTENT), &key, &tensor.type))
        return iq_fail_input(error, "\"%s\" is not a plain tensor", name);
    GBytes *storage = g_hash_table_lookup(storages, key);
    size_t size = storage ? g_bytes_get_size(storage) : 0, unit = iq_type_size(tensor.type);
    if (!storage || (guint64)offset->number > size / unit)
        return iq_fail_input(error, "the file is truncated: the data of \"%s\" is missing", name);
    g_ptr_array_add(weights->buffers, g_bytes_ref(storage));
    size_t skipped = offset->number * unit;
    tensor.data = (const char *)g_bytes_get_data(storage, NULL) + skipped;
    return iq_weights_add(weights, name, tensor, true, size - skipped, error);
}

static bool add_tensors(IqWeights *weights, const IqPickleValue *dict, GHashTable *storages,
                        GError **error)
{
    if (dict->kind != IQ_PICKLE_DICT)
        return iq_fail_input(error, "not a PyTorch state dict");
    for (int i = 0; i < iq_len(dict->items); i += 2) {
        const IqPickleValue *name = iq_pickle_item(dict, i, IQ_PICKLE_STRING);
        if (name && !add_tensor(weights, name->text, iq_pickle_item(dict, i + 1, IQ_PICKLE_CALL),
                                storages, error))
            return false;
    }
    return true;
}

static bool keep_member(const char *name, GBytes *content, void *members,
                        G_GNUC_UNUSED GError **error)
{
    g_hash_table_insert(members, g_path_get_basename(name), g_bytes_ref(content));
    return true;
}

static bool read_zip(IqWeights *weights, GBytes *file, GHashTable *members, GError **error)
{
    if (!iq_stored_zip_map(file, members) &&
        !iq_archive_read(file, (gint64)g_bytes_get_size(file), keep_member, members, error))
        return iq_fail_at(error, "the file is truncated or damaged: ");
    GBytes *description = g_hash_table_lookup(members, "data.pkl");
    if (!description)
        return iq_fail_input(error, "not a PyTorch state dict: data.pkl is missing");
    g_auto(IqPickle) pickle = iq_pickle_open(description);
    const IqPickleValue *dict = iq_pickle_read(&pickle, error);
    return dict && add_tensors(weights, dict, members, error);
}

/* Each storage is its element count and its bytes. Only the pickle knows the elements' size. */
static void read_legacy_storages(IqPickle *pickle, GBytes *file, const IqPickleValue *keys,
                                 GHashTable *storages)
{
    g_autoptr(GHashTable) units = g_hash_table_new(g_str_hash, g_str_equal);
    for (int i = 0; i < iq_len(pickle->values); i++) {
        const IqPickleValue *value = pickle->values->pdata[i];
        const char *key;
        AtType type;
        if (value->kind == IQ_PICKLE_PERSISTENT && read_storage(value, &key, &type))
            g_hash_table_insert(units, (void *)key, GINT_TO_POINTER(iq_type_size(type)));
    }
    const IqPickleValue *key;
    for (int i = 0; (key = iq_pickle_item(keys, i, IQ_PICKLE_STRING)); i++) {
        guint64 count = G_MAXUINT64, size;
        const guint8 *header = iq_pickle_take(pickle, sizeof count);
        if (header)
            memcpy(&count, header, sizeof count);
        size_t start = pickle->position,
               unit = GPOINTER_TO_SIZE(g_hash_table_lookup(units, key->text));
        if (!g_uint64_checked_mul(&size, count, unit) || !iq_pickle_take(pickle, size))
            return;
        g_hash_table_insert(storages, g_strdup(key->text),
                            g_bytes_new_from_bytes(file, start, size));
    }
}

static bool read_legacy(IqWeights *weights, GBytes *file, GHashTable *storages, GError **error)
{
    enum {
        MAGIC,
        VERSION,
        SYSTEM,
        STATE_DICT,
        STORAGE_KEYS,
        PICKLES
    };
    g_auto(IqPickle) pickle = iq_pickle_open(file);
    const IqPickleValue *values[PICKLES];
    for (int i = 0; i < PICKLES; i++)
        if (!(values[i] = iq_pickle_read(&pickle, error)))
            return false;
    read_legacy_storages(&pickle, file, values[STORAGE_KEYS], storages);
    return add_tensors(weights, values[STATE_DICT], storages, error);
}

bool iq_torch_file_read(IqWeights *weights, GBytes *file, GError **error)
{
    g_autoptr(GHashTable) storages =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref);
    bool is_zip = g_bytes_get_size(file) >= 2 && memcmp(g_bytes_get_data(file, NULL), "PK", 2) == 0;
    return is_zip ? read_zip(weights, file, storages, error)
                  : read_legacy(weights, file, storages, error);
}
