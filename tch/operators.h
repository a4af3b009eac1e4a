/* ATen's operators, with PyTorch's names and meanings. Include tch/tch.h. */
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

Tensor atg_full(Scope *s, const int64_t *shape, int rank, double value, AtType type, int device);
Tensor atg_empty(Scope *s, const int64_t *shape, int rank, AtType type, int device);
Tensor atg_zeros_like(Scope *s, Tensor x);
/* Drawn on the CPU, so that a seed gives the same values on every device. */
Tensor atg_randn(Scope *s, const int64_t *shape, int rank);
Tensor atg_to(Scope *s, Tensor x, AtType type);
Tensor atg_to_device(Scope *s, Tensor x, int device);
Tensor atg_clone(Scope *s, Tensor x);
Tensor atg_contiguous(Scope *s, Tensor x);

Tensor atg_reshape_as(Scope *s, Tensor x, Tensor other);
Tensor atg_reshape(Scope *s, Tensor x, const int64_t *shape, int rank);
Tensor atg_as_strided(Scope *s, Tensor x, const int64_t *shape, const int64_t *strides, int rank);
Tensor atg_transpose(Scope *s, Tensor x, int dim0, int dim1);
Tensor atg_narrow(Scope *s, Tensor x, int dim, int64_t start, int64_t length);
/* Fills `parts` with `count` equal slices. */
void atg_chunk(Scope *s, Tensor x, int dim, Tensor *parts, int count);
Tensor atg_unfold(Scope *s, Tensor x, int dim, int64_t size);
Tensor atg_flip(Scope *s, Tensor x, int dim);
Tensor atg_cat(Scope *s, const Tensor *parts, int count, int dim);
Tensor atg_index_select(Scope *s, Tensor x, int dim, Tensor indices);
Tensor atg_index_copy(Scope *s, Tensor x, int dim, Tensor indices, Tensor source);
Tensor atg_embedding(Scope *s, Tensor table, Tensor indices);

Tensor atg_add(Scope *s, Tensor a, Tensor b);
Tensor atg_sub(Scope *s, Tensor a, Tensor b);
Tensor atg_mul(Scope *s, Tensor a, Tensor b);
Tensor atg_div(Scope *s, Tensor a, Tensor b);
Tensor atg_mul_scalar(Scope *s, Tensor x, double factor);
Tensor atg_matmul(Scope *s, Tensor a, Tensor b);
/* `bias` may be NO_TENSOR. */
Tensor atg_linear(Scope *s, Tensor x, Tensor weight, Tensor bias);
/* A weight for many calls of atg_linear outside autograd, and for nothing else. */
Tensor atg_pack(Scope *s, Tensor weight);
/* These keep the dimension that they reduce. */
Tensor atg_mean(Scope *s, Tensor x, int dim);
Tensor atg_std(Scope *s, Tensor x, int dim);
Tensor atg_logsumexp(Scope *s, Tensor x, int dim);
Tensor atg_amax(Scope *s, Tensor x, int dim);
/* [count,D]: row i is the sum of the rows of `x` whose entry in `owners` is i. */
Tensor atg_segment_sum(Scope *s, Tensor x, Tensor owners, int count);

Tensor atg_abs(Scope *s, Tensor x);
Tensor atg_sqrt(Scope *s, Tensor x);
Tensor atg_round(Scope *s, Tensor x);
Tensor atg_clamp_min(Scope *s, Tensor x, double least);
Tensor atg_sigmoid(Scope *s, Tensor x);
Tensor atg_relu(Scope *s, Tensor x);
Tensor atg_silu(Scope *s, Tensor x);
Tensor atg_gelu(Scope *s, Tensor x, bool tanh_approximation);
Tensor atg_dropout(Scope *s, Tensor x, double rate);
Tensor atg_rms_norm(Scope *s, Tensor x, Tensor weight, double epsilon);
/* softmax(scale q k' + bias) v on [N,H,T,d], by the fastest kernel that is correct. `bias` may be
 * NO_TENSOR. */
Tensor atg_attention(Scope *s, Tensor q, Tensor k, Tensor v, Tensor bias, double dropout,
                     double scale);
/* Summed over the rows of `logits` whose label is not -1. */
Tensor atg_cross_entropy(Scope *s, Tensor logits, Tensor labels);
/* Summed over all elements. */
Tensor atg_binary_cross_entropy(Scope *s, Tensor logits, Tensor targets);

#ifdef __cplusplus
}
#endif
