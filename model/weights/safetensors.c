/* Eight bytes of header length, a JSON header, then the tensors' bytes. */
#include "model/weights/weights.h"

static const char *const type_names[] = {
    [AT_FLOAT32] = "F32", [AT_FLOAT16] = "F16", [AT_BFLOAT16] = "BF16", [AT_FLOAT64] = "F64",
    [AT_INT8] = "I8",     [AT_INT32] = "I32",   [AT_INT64] = "I64",
};

const char *iq_safetensors_type_name(AtType type)
{
    return type_names[type];
}

static bool read_type(const char *name, AtType *type)
{
    for (size_t i = 0; i < G_N_ELEMENTS(type_names); i++)
        if (g_str_equal(name, type_names[i])) {
            *type = (AtType)i;
            return true;
        }
    return false;
}

/* The number of sizes in the list, or -1. */
static int read_sizes(const cJSON *list, int64_t *sizes, int most)
{
    int count = 0;
    const cJSON *item;
    cJSON_ArrayForEach (item, list)
        if (count == most || !iq_json_to_size(item, &sizes[count++]))
            return -1;
    return cJSON_IsArray(list) ? count : -1;
}

static bool read_entry(IqWeights *weights, const cJSON *entry, const char *data, size_t size,
                       GError **error)
{
    IqStoredTensor tensor = {0};
    int64_t offsets[2];
    const char *type = iq_json_string(entry, "dtype", "");
    tensor.rank = read_sizes(iq_json_get(entry, "shape"), tensor.shape, IQ_MAX_RANK);
    if (tensor.rank < 0 || read_sizes(iq_json_get(entry, "data_offsets"), offsets, 2) != 2 ||
        offsets[0] > offsets[1])
        return iq_fail_input(error, "the shape or offsets of \"%s\" are malformed", entry->string);
    if (!read_type(type, &tensor.type))
        return iq_fail_input(error, "\"%s\" has the unsupported type \"%s\"", entry->string, type);
    if ((size_t)offsets[1] > size)
        return iq_fail_input(error, "the file is truncated: \"%s\" ends %zu bytes after it does",
                             entry->string, (size_t)offsets[1] - size);
    tensor.data = data + offsets[0];
    return iq_weights_add(weights, entry->string, tensor, false, offsets[1] - offsets[0], error);
}

bool iq_safetensors_read(IqWeights *weights, GBytes *file, GError **error)
{
    size_t size;
    const char *data = g_bytes_get_data(file, &size);
    guint64 header_size = G_MAXUINT64;
    if (size >= sizeof header_size)
        memcpy(&header_size, data, sizeof header_size);
    if (size < sizeof header_size || header_size > size - sizeof header_size)
        return iq_fail_input(error, "the file is truncated, or not in safetensors format");
    g_autoptr(cJSON) header =
        iq_json_parse(data + sizeof header_size, header_size, "header", 1, error);
    if (!cJSON_IsObject(header))
        return header && iq_fail_input(error, "the header is no JSON object");
    cJSON_Delete(weights->metadata);
    weights->metadata = cJSON_DetachItemFromObjectCaseSensitive(header, "__metadata__");
    size_t start = sizeof header_size + header_size;
    const cJSON *entry;
    cJSON_ArrayForEach (entry, header)
        if (!read_entry(weights, entry, data + start, size - start, error))
            return false;
    return true;
}
