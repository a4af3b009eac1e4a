#include "model/compute.h"

bool iq_device_parse(const char *name, int *device, GError **error)
{
    g_autofree char *lower = g_ascii_strdown(name, -1);
    *device = AT_CPU;
    if (g_str_equal(lower, "cpu"))
        return true;
    if (g_str_equal(lower, "auto")) {
        *device = atc_cuda_devices() > 0 ? 0 : AT_CPU;
        return true;
    }
    guint64 index = 0;
    if (!g_str_equal(lower, "cuda") &&
        !(g_str_has_prefix(lower, "cuda:") &&
          g_ascii_string_to_unsigned(lower + strlen("cuda:"), 10, 0, G_MAXINT, &index, NULL)))
        return iq_fail(error, IQ_ERROR_USAGE, "the device is auto, cpu, cuda or cuda:N, not \"%s\"",
                       name);
    *device = (int)index;
    return *device < atc_cuda_devices() ||
           iq_fail(error, IQ_ERROR_COMPUTE, "there is no device %s: libtorch finds %d CUDA devices",
                   name, atc_cuda_devices());
}

bool iq_check_tensors(GError **error)
{
    IqErrorCode code = at_out_of_memory() ? IQ_ERROR_MEMORY : IQ_ERROR_COMPUTE;
    const char *message = at_take_error();
    return !message || iq_fail(error, code, "libtorch: %s", message);
}

Tensor iq_ints_tensor(Scope *scope, const GArray *values, int device)
{
    return at_from_data(scope, values->data, AT_INT32, DIMS(values->len), device);
}

Tensor iq_floats_tensor(Scope *scope, const GArray *values, int columns, int device)
{
    return at_from_data(scope, values->data, AT_FLOAT32, DIMS(values->len / columns, columns),
                        device);
}

GArray *iq_tensor_floats(Tensor tensor)
{
    GArray *values = iq_floats_new((int)at_count(tensor));
    at_to_data(tensor, AT_FLOAT32, values->data, values->len);
    return values;
}

IqPadded iq_pad(Scope *scope, const GPtrArray *rows, int fill, const IqPass *pass)
{
    int count = iq_len(rows), length = 1;
    for (int n = 0; n < count; n++)
        length = MAX(length, iq_len((GArray *)rows->pdata[n]));
    length = iq_round_up(length, 8);
    g_autofree int *ids = g_new(int, (size_t)count *length);
    g_autofree float *mask = g_new(float, (size_t)count *length);
    for (int n = 0; n < count; n++) {
        const GArray *row = rows->pdata[n];
        for (int t = 0; t < length; t++) {
            ids[(size_t)n * length + t] = t < iq_len(row) ? iq_ints(row)[t] : fill;
            mask[(size_t)n * length + t] = t < iq_len(row) ? 0 : IQ_MASKED;
        }
    }
    SCOPE(s);
    Tensor wide = at_from_data(s, mask, AT_FLOAT32, DIMS(count, 1, 1, length), pass->device);
    return (IqPadded){at_from_data(scope, ids, AT_INT32, DIMS(count, length), pass->device),
                      atg_to(scope, wide, pass->type)};
}

Tensor iq_embed(Scope *outer, const IqPass *pass, Tensor table, Tensor ids)
{
    SCOPE(s);
    if (at_defined(pass->row_of))
        ids = atg_reshape_as(s, atg_index_select(s, pass->row_of, 0, atg_reshape(s, ids, DIMS(-1))),
                             ids);
    return atg_embedding(outer, table, ids);
}

Tensor iq_split_heads(Scope *outer, Tensor x, int heads)
{
    SCOPE(s);
    return atg_transpose(outer, atg_reshape(s, x, DIMS(at_size(x, 0), at_size(x, 1), heads, -1)), 1,
                         2);
}

Tensor iq_merge_heads(Scope *outer, Tensor x)
{
    SCOPE(s);
    return atg_reshape(outer, atg_transpose(s, x, 1, 2), DIMS(at_size(x, 0), at_size(x, 2), -1));
}

void iq_keep_rows(Tensor rows, const Tensor *slots, int count)
{
    for (int i = 0; i < count; i++) {
        SCOPE(s);
        at_assign(slots[i], atg_index_select(s, slots[i], 0, rows));
    }
}
