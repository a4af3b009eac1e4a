#include "model/ragged.h"

IqRagged iq_ragged(Scope *scope, const GArray *lengths, const IqPass *pass)
{
    g_autoptr(GPtrArray) forward = iq_int_lists_new();
    g_autoptr(GPtrArray) reversed = iq_int_lists_new();
    for (int n = 0, first = 0; n < iq_len(lengths); first += iq_ints(lengths)[n++]) {
        g_ptr_array_add(forward, iq_ints_new());
        g_ptr_array_add(reversed, iq_ints_new());
        for (int t = 0; t < iq_ints(lengths)[n]; t++) {
            iq_ints_push(forward->pdata[n], first + t);
            iq_ints_push(reversed->pdata[n], first + iq_ints(lengths)[n] - 1 - t);
        }
    }
    IqPadded padded = iq_pad(scope, forward, 0, pass);
    int stride = (int)at_size(padded.ids, 1);
    g_autoptr(GArray) places = iq_ints_new();
    g_autoptr(GArray) reversed_places = iq_ints_new();
    for (int n = 0; n < iq_len(lengths); n++)
        for (int t = 0; t < iq_ints(lengths)[n]; t++) {
            iq_ints_push(places, n * stride + t);
            iq_ints_push(reversed_places, n * stride + iq_ints(lengths)[n] - 1 - t);
        }
    return (IqRagged){
        .forward = {padded.ids, iq_ints_tensor(scope, places, pass->device)},
        .reversed = {iq_pad(scope, reversed, 0, pass).ids,
                     iq_ints_tensor(scope, reversed_places, pass->device)},
        .mask = padded.mask,
    };
}

Tensor iq_spread(Scope *outer, IqLayout layout, Tensor rows)
{
    SCOPE(s);
    Tensor flat = atg_index_select(s, rows, 0, atg_reshape(s, layout.spread, DIMS(-1)));
    return atg_reshape(outer, flat, DIMS(at_size(layout.spread, 0), at_size(layout.spread, 1), -1));
}

Tensor iq_gather(Scope *outer, IqLayout layout, Tensor padded)
{
    SCOPE(s);
    return atg_index_select(outer, atg_reshape(s, padded, DIMS(-1, at_size(padded, 2))), 0,
                            layout.gather);
}
