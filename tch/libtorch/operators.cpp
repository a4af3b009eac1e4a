#include "tch/libtorch/handles.hpp"

#include <ATen/ops/binary_cross_entropy_with_logits.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/cross_entropy_loss.h>
#include <ATen/ops/dropout.h>
#include <ATen/ops/embedding.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/full.h>
#include <ATen/ops/gelu.h>
#include <ATen/ops/randn.h>
#include <ATen/ops/rms_norm.h>
#include <ATen/ops/scaled_dot_product_attention.h>
#include <ATen/ops/silu.h>

using tch::get;
using tch::get_optional;
using tch::sizes;

Tensor atg_full(Scope *s, const int64_t *shape, int rank, double value, AtType type, int device)
{
    RETURN_TENSOR(s, at::full(sizes(shape, rank), value,
                              at::dtype(tch::scalar_type(type)).device(tch::device(device))));
}

Tensor atg_empty(Scope *s, const int64_t *shape, int rank, AtType type, int device)
{
    RETURN_TENSOR(s, at::empty(sizes(shape, rank),
                               at::dtype(tch::scalar_type(type)).device(tch::device(device))));
}

Tensor atg_zeros_like(Scope *s, Tensor x)
{
    RETURN_TENSOR(s, get(x).new_zeros(get(x).sizes()));
}

Tensor atg_randn(Scope *s, const int64_t *shape, int rank)
{
    RETURN_TENSOR(s, at::randn(sizes(shape, rank)));
}

Tensor atg_to(Scope *s, Tensor x, AtType type)
{
    RETURN_TENSOR(s, get(x).to(tch::scalar_type(type)));
}

Tensor atg_to_device(Scope *s, Tensor x, int device)
{
    RETURN_TENSOR(s, get(x).to(tch::device(device)));
}

Tensor atg_clone(Scope *s, Tensor x)
{
    RETURN_TENSOR(s, get(x).clone());
}

Tensor atg_contiguous(Scope *s, Tensor x)
{
    RETURN_TENSOR(s, get(x).contiguous());
}

Tensor atg_reshape(Scope *s, Tensor x, const int64_t *shape, int rank)
{
    RETURN_TENSOR(s, get(x).reshape(sizes(shape, rank)));
}

Tensor atg_reshape_as(Scope *s, Tensor x, Tensor other)
{
    RETURN_TENSOR(s, get(x).reshape_as(get(other)));
}

Tensor atg_as_strided(Scope *s, Tensor x, const int64_t *shape, const int64_t *strides, int rank)
{
    RETURN_TENSOR(s, get(x).as_strided(sizes(shape, rank), sizes(strides, rank)));
}

Tensor atg_transpose(Scope *s, Tensor x, int dim0, int dim1)
{
    RETURN_TENSOR(s, get(x).transpose(dim0, dim1));
}

Tensor atg_narrow(Scope *s, Tensor x, int dim, int64_t start, int64_t length)
{
    RETURN_TENSOR(s, get(x).narrow(dim, start, length));
}

void atg_chunk(Scope *s, Tensor x, int dim, Tensor *parts, int count)
{
    std::fill_n(parts, count, Tensor{});
    tch::guard([&] {
        std::vector<at::Tensor> chunks = get(x).chunk(count, dim);
        for (int i = 0; i < count; i++)
            parts[i] = tch::put(s, chunks.at(i));
    });
}

Tensor atg_unfold(Scope *s, Tensor x, int dim, int64_t size)
{
    RETURN_TENSOR(s, get(x).unfold(dim, size, 1));
}

Tensor atg_flip(Scope *s, Tensor x, int dim)
{
    RETURN_TENSOR(s, get(x).flip({dim}));
}

Tensor atg_cat(Scope *s, const Tensor *parts, int count, int dim)
{
    RETURN_TENSOR(s, count == 1 ? get(parts[0]) : at::cat(get(parts, count), dim));
}

Tensor atg_index_select(Scope *s, Tensor x, int dim, Tensor indices)
{
    RETURN_TENSOR(s, get(x).index_select(dim, get(indices)));
}

Tensor atg_index_copy(Scope *s, Tensor x, int dim, Tensor indices, Tensor source)
{
    RETURN_TENSOR(s, get(x).index_copy(dim, get(indices).to(at::kLong), get(source)));
}

Tensor atg_embedding(Scope *s, Tensor table, Tensor indices)
{
    RETURN_TENSOR(s, at::embedding(get(table), get(indices)));
}

Tensor atg_add(Scope *s, Tensor a, Tensor b)
{
    RETURN_TENSOR(s, get(a).add(get(b)));
}

Tensor atg_sub(Scope *s, Tensor a, Tensor b)
{
    RETURN_TENSOR(s, get(a).sub(get(b)));
}

Tensor atg_mul(Scope *s, Tensor a, Tensor b)
{
    RETURN_TENSOR(s, get(a).mul(get(b)));
}

Tensor atg_div(Scope *s, Tensor a, Tensor b)
{
    RETURN_TENSOR(s, get(a).div(get(b)));
}

Tensor atg_mul_scalar(Scope *s, Tensor x, double factor)
{
    RETURN_TENSOR(s, get(x).mul(factor));
}

Tensor atg_matmul(Scope *s, Tensor a, Tensor b)
{
    RETURN_TENSOR(s, get(a).matmul(get(b)));
}

Tensor atg_mean(Scope *s, Tensor x, int dim)
{
    RETURN_TENSOR(s, get(x).mean({dim}, true));
}

Tensor atg_std(Scope *s, Tensor x, int dim)
{
    RETURN_TENSOR(s, get(x).std(at::IntArrayRef{dim}, true, true));
}

Tensor atg_logsumexp(Scope *s, Tensor x, int dim)
{
    RETURN_TENSOR(s, get(x).logsumexp({dim}, true));
}

Tensor atg_amax(Scope *s, Tensor x, int dim)
{
    RETURN_TENSOR(s, get(x).amax({dim}, true));
}

Tensor atg_segment_sum(Scope *s, Tensor x, Tensor owners, int count)
{
    RETURN_TENSOR(s, get(x).new_zeros({count, get(x).size(1)}).index_add(0, get(owners), get(x)));
}

Tensor atg_abs(Scope *s, Tensor x)
{
    RETURN_TENSOR(s, get(x).abs());
}

Tensor atg_sqrt(Scope *s, Tensor x)
{
    RETURN_TENSOR(s, get(x).sqrt());
}

Tensor atg_round(Scope *s, Tensor x)
{
    RETURN_TENSOR(s, get(x).round());
}

Tensor atg_clamp_min(Scope *s, Tensor x, double least)
{
    RETURN_TENSOR(s, get(x).clamp_min(least));
}

Tensor atg_sigmoid(Scope *s, Tensor x)
{
    RETURN_TENSOR(s, get(x).sigmoid());
}

Tensor atg_relu(Scope *s, Tensor x)
{
    RETURN_TENSOR(s, get(x).relu());
}

Tensor atg_silu(Scope *s, Tensor x)
{
    RETURN_TENSOR(s, at::silu(get(x)));
}

Tensor atg_gelu(Scope *s, Tensor x, bool tanh_approximation)
{
    RETURN_TENSOR(s, at::gelu(get(x), tanh_approximation ? "tanh" : "none"));
}

/* A CPU draws random numbers one by one, so each is made to decide four values. */
at::Tensor tch::dropout(const at::Tensor &x, double rate)
{
    if (rate == 0)
        return x;
    if (!x.is_cpu())
        return at::dropout(x, rate, true);
    at::Tensor draws =
        at::empty({x.numel() / 4 + 1}, at::kLong).random_(INT64_MIN, std::nullopt, std::nullopt);
    at::Tensor quarters = draws.view(at::kShort).narrow(0, 0, x.numel()).view(x.sizes());
    at::Tensor kept = quarters.to(at::kFloat).ge_(INT16_MIN + rate * (1 << 16));
    return x.mul(kept.div_(1 - rate).to(x.dtype()));
}

Tensor atg_dropout(Scope *s, Tensor x, double rate)
{
    RETURN_TENSOR(s, tch::dropout(get(x), rate));
}

Tensor atg_rms_norm(Scope *s, Tensor x, Tensor weight, double epsilon)
{
    RETURN_TENSOR(s, at::rms_norm(get(x), {get(x).size(-1)}, get(weight), epsilon));
}

at::Tensor tch::attention(const at::Tensor &q, const at::Tensor &k, const at::Tensor &v,
                          const std::optional<at::Tensor> &bias, double rate, double scale)
{
    if (rate == 0 || !q.is_cpu())
        return at::scaled_dot_product_attention(q, k, v, bias, rate, false, scale);
    /* A CPU has no fused kernel with dropout, and libtorch's stand-in draws its mask slowly. */
    at::Tensor scores = q.mul(scale).matmul(k.mT());
    return tch::dropout((bias ? scores.add_(*bias) : scores).softmax(-1), rate).matmul(v);
}

Tensor atg_attention(Scope *s, Tensor q, Tensor k, Tensor v, Tensor bias, double dropout,
                     double scale)
{
    RETURN_TENSOR(s, tch::attention(get(q), get(k), get(v), get_optional(bias), dropout, scale));
}

Tensor atg_cross_entropy(Scope *s, Tensor logits, Tensor labels)
{
    RETURN_TENSOR(s, at::cross_entropy_loss(get(logits), get(labels).to(at::kLong), {},
                                            at::Reduction::Sum, -1));
}

Tensor atg_binary_cross_entropy(Scope *s, Tensor logits, Tensor targets)
{
    RETURN_TENSOR(s, at::binary_cross_entropy_with_logits(get(logits), get(targets), {}, {},
                                                          at::Reduction::Sum));
}
