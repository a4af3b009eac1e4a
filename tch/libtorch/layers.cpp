/* libtorch's kernels want sequences padded to one length. They are padded only for those. */
#include "tch/libtorch/handles.hpp"

#include <ATen/ops/cat.h>
#include <ATen/ops/gelu.h>
#include <ATen/ops/layer_norm.h>
#include <ATen/ops/lstm.h>
#include <ATen/ops/zeros.h>
#include <algorithm>
#include <c10/core/GradMode.h>

using tch::get;

namespace
{

/* The planes [N,T] of what describes sequences. With the padding last in both directions, no state
 * passes through it. */
enum Plane {
    ROWS, /* the row at each padded position */
    REVERSED_ROWS,
    PLACES, /* from its start, the padded position of each row */
    REVERSED_PLACES,
    IS_PADDING,
    PLANES
};

/* [P,D] to [N,T,D], and back. */
at::Tensor pad(const at::Tensor &x, const at::Tensor &sequences, bool reversed)
{
    at::Tensor rows = sequences[reversed ? REVERSED_ROWS : ROWS];
    return x.index_select(0, rows.flatten()).unflatten(0, rows.sizes());
}

at::Tensor unpad(const at::Tensor &padded, const at::Tensor &sequences, bool reversed, int64_t rows)
{
    at::Tensor places = sequences[reversed ? REVERSED_PLACES : PLACES].flatten().narrow(0, 0, rows);
    return padded.flatten(0, 1).index_select(0, places);
}

at::Tensor project(const at::Tensor &x, AtLinear layer)
{
    return tch::linear(x, get(layer.weight).to(x.dtype()), get(layer.bias).to(x.dtype()));
}

/* cuDNN warns at every call unless the weights lie in one buffer. */
std::vector<at::Tensor> in_one_buffer(const std::vector<at::Tensor> &tensors)
{
    std::vector<at::Tensor> flat;
    std::vector<int64_t> counts;
    for (const at::Tensor &tensor : tensors) {
        flat.push_back(tensor.flatten());
        counts.push_back(tensor.numel());
    }
    std::vector<at::Tensor> views = at::cat(flat).split_with_sizes(counts);
    for (size_t i = 0; i < views.size(); i++)
        views[i] = views[i].view(tensors[i].sizes());
    return views;
}

at::Tensor run_lstm(const at::Tensor &x, const AtLstm &lstm)
{
    std::vector<at::Tensor> all = {get(lstm.input.weight), get(lstm.state.weight),
                                   get(lstm.input.bias), get(lstm.state.bias)};
    at::Tensor zero = x.new_zeros({1, x.size(0), all[1].size(1)});
    return std::get<0>(at::lstm(x, {zero, zero}, x.is_cpu() ? all : in_one_buffer(all), true, 1, 0,
                                c10::GradMode::is_enabled(), false, true));
}

at::Tensor rows_of(AtRows term)
{
    return at_defined(term.indices) ? get(term.table).index_select(0, get(term.indices))
                                    : get(term.table);
}

} // namespace

Tensor atg_sequences(Scope *s, const int *lengths, int count, int device)
{
    return tch::guard([&] {
        constexpr int multiple = 8; /* as fused attention wants */
        int stride = (*std::max_element(lengths, lengths + count) + multiple - 1) & -multiple;
        at::Tensor sequences = at::zeros({PLANES, count, stride}, at::kInt);
        at::Tensor flat = sequences.flatten(1);
        auto planes = flat.accessor<int, 2>();
        for (int n = 0, first = 0; n < count; first += lengths[n++])
            for (int t = 0, start = n * stride; t < stride; t++) {
                planes[IS_PADDING][start + t] = t >= lengths[n];
                if (t >= lengths[n])
                    continue;
                int mirrored = lengths[n] - 1 - t;
                planes[ROWS][start + t] = first + t;
                planes[REVERSED_ROWS][start + t] = first + mirrored;
                planes[PLACES][first + t] = start + t;
                planes[REVERSED_PLACES][first + t] = start + mirrored;
            }
        return tch::put(s, sequences.to(tch::device(device), at::kInt, true));
    });
}

Tensor atg_self_attention(Scope *s, Tensor x, const AtLinear projections[3], Tensor sequences,
                          int heads, double dropout)
{
    return tch::guard([&] {
        constexpr double masked = -1e9; /* finite, so that a row of them does not give NaN */
        at::Tensor input = get(x), layout = get(sequences), parts[3]; /* [N,H,T,d] */
        for (int i = 0; i < 3; i++)
            parts[i] = pad(project(input, projections[i]), layout, false)
                           .unflatten(2, {heads, -1})
                           .transpose(1, 2);
        at::Tensor mask =
            layout[IS_PADDING].to(input.dtype()).mul(masked).view({layout.size(1), 1, 1, -1});
        at::Tensor mixed = tch::attention(parts[0], parts[1], parts[2], mask, dropout,
                                          1 / std::sqrt(parts[0].size(3)));
        return tch::put(s, unpad(mixed.transpose(1, 2).flatten(2), layout, false, input.size(0)));
    });
}

Tensor atg_normalize_sum(Scope *s, Tensor a, Tensor b, Tensor weight, Tensor bias, double epsilon)
{
    RETURN_TENSOR(
        s, at::layer_norm(get(a).add(get(b)), {get(a).size(-1)}, get(weight), get(bias), epsilon));
}

Tensor atg_feed_forward(Scope *s, Tensor x, AtLinear expand, AtLinear contract)
{
    RETURN_TENSOR(s, project(at::gelu(project(get(x), expand)), contract));
}

Tensor atg_residual_bilstm(Scope *s, const AtRows *terms, int count, const AtLstm directions[2],
                           Tensor sequences, double dropout)
{
    return tch::guard([&] {
        at::Tensor x = rows_of(terms[0]), layout = get(sequences), halves[2];
        for (int i = 1; i < count; i++)
            x = x.add(rows_of(terms[i]));
        at::Tensor input = tch::dropout(x, dropout);
        for (bool reversed : {false, true})
            halves[reversed] = unpad(run_lstm(pad(input, layout, reversed), directions[reversed]),
                                     layout, reversed, x.size(0));
        return tch::put(s, x.add(at::cat(halves, 1)));
    });
}
