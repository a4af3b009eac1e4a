/* libtorch's kernels want sequences padded to one length. They are padded only for those. */
#include "tch/libtorch/handles.hpp"

#include <ATen/ops/arange.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/gelu.h>
#include <ATen/ops/layer_norm.h>
#include <ATen/ops/lstm.h>
#include <ATen/ops/pow.h>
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
    std::optional<at::Tensor> bias = tch::get_optional(layer.bias);
    return tch::linear(x, get(layer.weight).to(x.dtype()), bias ? bias->to(x.dtype()) : bias);
}

/* The queries, keys and values. */
std::vector<at::Tensor> project(const at::Tensor &x, const AtAttention &attention)
{
    const AtLinear *layers = attention.projections;
    if (!at_defined(layers[1].weight))
        return project(x, layers[0]).chunk(3, 1);
    return {project(x, layers[0]), project(x, layers[1]), project(x, layers[2])};
}

/* [N,H,T,d], computed in float32. */
at::Tensor rotate(const at::Tensor &x, double base)
{
    at::TensorOptions floats = x.options().dtype(at::kFloat);
    at::Tensor rates =
        at::pow(base, at::arange(0, x.size(3), 2, floats).div(x.size(3))).reciprocal();
    at::Tensor angles = at::arange(x.size(2), floats).outer(rates);
    at::Tensor cosines = angles.cos(), sines = angles.sin();
    std::vector<at::Tensor> halves = x.to(at::kFloat).chunk(2, 3);
    return at::cat({halves[0].mul(cosines).sub(halves[1].mul(sines)),
                    halves[1].mul(cosines).add(halves[0].mul(sines))},
                   3)
        .to(x.dtype());
}

/* Where a query sees no key: [N,1,1,T], or [N,1,T,T] with a reach. */
at::Tensor unseen(const at::Tensor &sequences, int reach)
{
    at::Tensor is_padding = sequences[IS_PADDING].view({sequences.size(1), 1, 1, -1});
    if (reach == 0)
        return is_padding;
    at::Tensor positions = at::arange(sequences.size(2), sequences.options());
    return is_padding.logical_or(positions.sub(positions.unsqueeze(1)).abs().gt(reach));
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

Tensor atg_self_attention(Scope *s, Tensor x, const AtAttention *attention, Tensor sequences,
                          double dropout)
{
    return tch::guard([&] {
        constexpr double masked = -1e9; /* finite, so that a row of them does not give NaN */
        at::Tensor input = get(x), layout = get(sequences);
        std::vector<at::Tensor> parts = project(input, *attention);
        for (at::Tensor &part : parts) /* to [N,H,T,d] */
            part = pad(part, layout, false).unflatten(2, {attention->heads, -1}).transpose(1, 2);
        for (int i = 0; i < 2 && attention->rotary_base != 0; i++)
            parts[i] = rotate(parts[i], attention->rotary_base);
        at::Tensor mask = unseen(layout, attention->reach).to(input.dtype()).mul(masked);
        at::Tensor mixed = tch::attention(parts[0], parts[1], parts[2], mask, dropout,
                                          1 / std::sqrt(parts[0].size(3)));
        return tch::put(s, unpad(mixed.transpose(1, 2).flatten(2), layout, false, input.size(0)));
    });
}

Tensor atg_normalize_sum(Scope *s, Tensor a, Tensor b, Tensor weight, Tensor bias, double epsilon)
{
    RETURN_TENSOR(s, at::layer_norm(at_defined(b) ? get(a).add(get(b)) : get(a), {get(a).size(-1)},
                                    get(weight), tch::get_optional(bias), epsilon));
}

Tensor atg_feed_forward(Scope *s, Tensor x, AtLinear expand, AtLinear contract, bool gated)
{
    return tch::guard([&] {
        at::Tensor hidden = project(get(x), expand);
        if (!gated)
            return tch::put(s, project(at::gelu(hidden), contract));
        std::vector<at::Tensor> halves = hidden.chunk(2, 1);
        return tch::put(s, project(at::gelu(halves[0]).mul(halves[1]), contract));
    });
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
