#include "model/blocks.h"

#include <math.h>

/* The spread of PyTorch's uniform initial values. */
static IqInit for_inputs(int inputs)
{
    return (IqInit){0, 1 / sqrt(3.0 * inputs)};
}

IqLinear iq_linear_load(IqLoader *loader, const char *prefix, const char *name, int inputs,
                        int outputs, double bias)
{
    g_autofree char *path = g_strconcat(prefix, name, NULL);
    IqLinear layer;
    layer.weight = iq_load(loader, path, ".weight", for_inputs(inputs), DIMS(outputs, inputs));
    layer.bias = iq_load(loader, path, ".bias", (IqInit){bias, 0}, DIMS(outputs));
    return layer;
}

Tensor iq_linear(Scope *outer, IqLinear layer, Tensor x)
{
    SCOPE(s);
    AtType type = at_type(x);
    return atg_linear(outer, x, atg_to(s, layer.weight, type), atg_to(s, layer.bias, type));
}

Tensor iq_look_up(Scope *outer, Tensor table, const GArray *indices, int device)
{
    SCOPE(s);
    return atg_index_select(outer, table, 0, iq_ints_tensor(s, indices, device));
}

static void load_direction(IqLoader *loader, const char *path, int width, Tensor *weights)
{
    int state = width / 2, gates = 4 * state;
    weights[0] = iq_load(loader, path, "weight_ih", for_inputs(state), DIMS(gates, width));
    weights[1] = iq_load(loader, path, "weight_hh", for_inputs(state), DIMS(gates, state));
    weights[2] = iq_load(loader, path, "bias_ih", for_inputs(state), DIMS(gates));
    weights[3] = iq_load(loader, path, "bias_hh", for_inputs(state), DIMS(gates));
}

IqBiLstm iq_bilstm_load(IqLoader *loader, const char *prefix, const char *name, int width)
{
    g_autofree char *forward = g_strconcat(prefix, name, ".forward.", NULL);
    g_autofree char *backward = g_strconcat(prefix, name, ".backward.", NULL);
    IqBiLstm lstm;
    load_direction(loader, forward, width, lstm.forward);
    load_direction(loader, backward, width, lstm.backward);
    return lstm;
}

/* With the padding last in both directions, no state passes through it. */
static Tensor run_direction(Scope *outer, const Tensor *weights, IqLayout layout, Tensor x)
{
    SCOPE(s);
    return iq_gather(outer, layout, atg_lstm(s, iq_spread(s, layout, x), weights));
}

Tensor iq_bilstm_residual(Scope *outer, const IqBiLstm *lstm, const IqRagged *ragged, Tensor x,
                          double dropout)
{
    SCOPE(s);
    Tensor input = atg_dropout(s, x, dropout);
    Tensor forward = run_direction(s, lstm->forward, ragged->forward, input);
    Tensor backward = run_direction(s, lstm->backward, ragged->reversed, input);
    return atg_add(outer, x, atg_cat(s, TENSORS(forward, backward), 1));
}
