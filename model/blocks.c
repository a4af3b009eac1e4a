#include "model/blocks.h"

#include <math.h>

/* The spread of PyTorch's uniform initial values. */
static IqInit for_inputs(int inputs)
{
    return (IqInit){0, 1 / sqrt(3.0 * inputs)};
}

AtLinear iq_unbiased_load(IqLoader *loader, const char *prefix, const char *name, int inputs,
                          int outputs)
{
    g_autofree char *path = g_strconcat(prefix, name, NULL);
    return (AtLinear){iq_load_weight(loader, path, ".weight", for_inputs(inputs), outputs, inputs)};
}

AtLinear iq_linear_load(IqLoader *loader, const char *prefix, const char *name, int inputs,
                        int outputs, double bias)
{
    g_autofree char *path = g_strconcat(prefix, name, NULL);
    AtLinear layer = iq_unbiased_load(loader, prefix, name, inputs, outputs);
    layer.bias = iq_load(loader, path, ".bias", (IqInit){bias, 0}, DIMS(outputs));
    return layer;
}

Tensor iq_linear(Scope *outer, AtLinear layer, Tensor x)
{
    SCOPE(s);
    AtType type = at_type(x);
    Tensor bias = at_defined(layer.bias) ? atg_to(s, layer.bias, type) : NO_TENSOR;
    return atg_linear(outer, x, atg_to(s, layer.weight, type), bias);
}

Tensor iq_look_up(Scope *outer, Tensor table, const GArray *indices, int device)
{
    SCOPE(s);
    return atg_index_select(outer, table, 0, iq_ints_tensor(s, indices, device));
}

Tensor iq_average_rows(Scope *outer, Tensor table, const GArray *rows, const GArray *owners,
                       int device)
{
    SCOPE(s);
    g_autoptr(GArray) sizes = iq_floats_new(iq_ints(owners)[owners->len - 1] + 1);
    for (int r = 0; r < iq_len(owners); r++)
        iq_floats(sizes)[iq_ints(owners)[r]]++;
    Tensor sums = atg_segment_sum(s, iq_look_up(s, table, rows, device),
                                  iq_ints_tensor(s, owners, device), iq_len(sizes));
    return atg_div(outer, sums, iq_floats_tensor(s, sizes, 1, device));
}

Tensor iq_add_weighted(Scope *outer, Tensor sum, double weight, Tensor term)
{
    SCOPE(s);
    Tensor share = atg_mul_scalar(s, term, weight);
    return at_defined(sum) ? atg_add(outer, sum, share) : at_keep(outer, share);
}

static AtLstm load_direction(IqLoader *loader, const char *path, int width)
{
    int state = width / 2, gates = 4 * state;
    AtLstm lstm;
    lstm.input.weight = iq_load_weight(loader, path, "weight_ih", for_inputs(state), gates, width);
    lstm.state.weight = iq_load_weight(loader, path, "weight_hh", for_inputs(state), gates, state);
    lstm.input.bias = iq_load(loader, path, "bias_ih", for_inputs(state), DIMS(gates));
    lstm.state.bias = iq_load(loader, path, "bias_hh", for_inputs(state), DIMS(gates));
    return lstm;
}

IqBiLstm iq_bilstm_load(IqLoader *loader, const char *prefix, const char *name, int width)
{
    g_autofree char *forward = g_strconcat(prefix, name, ".forward.", NULL);
    g_autofree char *backward = g_strconcat(prefix, name, ".backward.", NULL);
    IqBiLstm lstm;
    lstm.directions[0] = load_direction(loader, forward, width);
    lstm.directions[1] = load_direction(loader, backward, width);
    return lstm;
}
