/* Every function that a back end provides, as X(result, name, parameters, arguments, back end).
 * VOID is the same without a result. The public headers say what each does; from these lists come a
 * back end's table and the functions that lead to it. */
#pragma once

// clang-format off

/* Both back ends have these. */
#define AT_SHARED_FUNCTIONS(X, VOID) \
    X(Tensor, at_from_data, (Scope *scope, const void *data, AtType type, const int64_t *shape, int rank, int device), (scope, data, type, shape, rank, device), on(device)) \
    VOID(at_to_data, (Tensor tensor, AtType type, void *data, int64_t count), (tensor, type, data, count), of(tensor)) \
    X(AtType, at_type, (Tensor tensor), (tensor), of(tensor)) \
    X(int64_t, at_size, (Tensor tensor, int dim), (tensor, dim), of(tensor)) \
    X(int64_t, at_count, (Tensor tensor), (tensor), of(tensor)) \
    X(Tensor, atg_to, (Scope *s, Tensor x, AtType type), (s, x, type), of(x)) \
    X(Tensor, atg_reshape, (Scope *s, Tensor x, const int64_t *shape, int rank), (s, x, shape, rank), of(x)) \
    X(Tensor, atg_narrow, (Scope *s, Tensor x, int dim, int64_t start, int64_t length), (s, x, dim, start, length), of(x)) \
    X(Tensor, atg_cat, (Scope *s, const Tensor *parts, int count, int dim), (s, parts, count, dim), of(parts[0])) \
    X(Tensor, atg_index_select, (Scope *s, Tensor x, int dim, Tensor indices), (s, x, dim, indices), of(x)) \
    X(Tensor, atg_add, (Scope *s, Tensor a, Tensor b), (s, a, b), of(a)) \
    X(Tensor, atg_div, (Scope *s, Tensor a, Tensor b), (s, a, b), of(a)) \
    X(Tensor, atg_mul_scalar, (Scope *s, Tensor x, double factor), (s, x, factor), of(x)) \
    X(Tensor, atg_segment_sum, (Scope *s, Tensor x, Tensor owners, int count), (s, x, owners, count), of(x)) \
    X(Tensor, atg_sigmoid, (Scope *s, Tensor x), (s, x), of(x)) \
    X(Tensor, atg_dropout, (Scope *s, Tensor x, double rate), (s, x, rate), of(x)) \
    X(Tensor, atg_normalize_sum, (Scope *s, Tensor a, Tensor b, Tensor weight, Tensor bias, double epsilon), (s, a, b, weight, bias, epsilon), of(a)) \
    X(Tensor, atg_linear, (Scope *s, Tensor x, Tensor weight, Tensor bias), (s, x, weight, bias), of(x)) \
    X(Tensor, atg_sequences, (Scope *s, const int *lengths, int count, int device), (s, lengths, count, device), on(device)) \
    X(Tensor, atg_self_attention, (Scope *s, Tensor x, const AtAttention *attention, Tensor sequences, double dropout), (s, x, attention, sequences, dropout), of(x)) \
    X(Tensor, atg_feed_forward, (Scope *s, Tensor x, AtLinear expand, AtLinear contract, bool gated), (s, x, expand, contract, gated), of(x)) \
    X(Tensor, atg_residual_bilstm, (Scope *s, const AtRows *terms, int count, const AtLstm directions[2], Tensor sequences, double dropout), (s, terms, count, directions, sequences, dropout), of(sequences))

/* Only libtorch has these. */
#define AT_LIBTORCH_FUNCTIONS(X, VOID) \
    X(Tensor, at_borrow, (Scope *scope, const float *data, const int64_t *shape, const int64_t *strides, int rank), (scope, data, shape, strides, rank), at_libtorch()) \
    X(double, at_item, (Tensor tensor), (tensor), at_libtorch()) \
    X(int, at_rank, (Tensor tensor), (tensor), at_libtorch()) \
    X(bool, at_equal, (Tensor a, Tensor b), (a, b), at_libtorch()) \
    VOID(at_copy, (Tensor target, Tensor source), (target, source), at_libtorch()) \
    VOID(at_swap, (Tensor a, Tensor b), (a, b), at_libtorch()) \
    X(Tensor, at_parameter, (Scope *scope, Tensor value, bool requires_grad), (scope, value, requires_grad), at_libtorch()) \
    X(bool, at_requires_grad, (Tensor tensor), (tensor), at_libtorch()) \
    VOID(at_backward, (Tensor loss), (loss), at_libtorch()) \
    X(Tensor, at_take_grad, (Scope *scope, Tensor parameter), (scope, parameter), at_libtorch()) \
    X(Tensor, at_checkpoint, (Scope *scope, AtBlock *block, const void *context, size_t context_size, const Tensor *inputs, int count), (scope, block, context, context_size, inputs, count), at_libtorch()) \
    X(Tensor, ato_sum_squares, (Scope *scope, const Tensor *tensors, int count), (scope, tensors, count), at_libtorch()) \
    VOID(ato_adamw, (const Tensor *parameters, const Tensor *gradients, const Tensor *means, const Tensor *variances, int count, const AtAdamW *options), (parameters, gradients, means, variances, count, options), at_libtorch()) \
    VOID(ato_average, (const Tensor *averages, const Tensor *parameters, int count, double share), (averages, parameters, count, share), at_libtorch()) \
    X(AtDevice, atc_inspect_device, (int device), (device), at_libtorch()) \
    X(int64_t, atc_peak_bytes, (int device), (device), at_libtorch()) \
    VOID(atc_limit_cpu_tensors, (int64_t bytes), (bytes), at_libtorch()) \
    VOID(atc_seed, (uint64_t seed), (seed), at_libtorch()) \
    X(size_t, atc_compile_step_attention, (int width, AtType type, int capability), (width, type, capability), at_libtorch()) \
    X(Tensor, atg_full, (Scope *s, const int64_t *shape, int rank, double value, AtType type, int device), (s, shape, rank, value, type, device), at_libtorch()) \
    X(Tensor, atg_empty, (Scope *s, const int64_t *shape, int rank, AtType type, int device), (s, shape, rank, type, device), at_libtorch()) \
    X(Tensor, atg_zeros_like, (Scope *s, Tensor x), (s, x), at_libtorch()) \
    X(Tensor, atg_randn, (Scope *s, const int64_t *shape, int rank), (s, shape, rank), at_libtorch()) \
    X(Tensor, atg_to_device, (Scope *s, Tensor x, int device), (s, x, device), at_libtorch()) \
    X(Tensor, atg_clone, (Scope *s, Tensor x), (s, x), at_libtorch()) \
    X(Tensor, atg_contiguous, (Scope *s, Tensor x), (s, x), at_libtorch()) \
    X(Tensor, atg_reshape_as, (Scope *s, Tensor x, Tensor other), (s, x, other), at_libtorch()) \
    X(Tensor, atg_as_strided, (Scope *s, Tensor x, const int64_t *shape, const int64_t *strides, int rank), (s, x, shape, strides, rank), at_libtorch()) \
    X(Tensor, atg_transpose, (Scope *s, Tensor x, int dim0, int dim1), (s, x, dim0, dim1), at_libtorch()) \
    VOID(atg_chunk, (Scope *s, Tensor x, int dim, Tensor *parts, int count), (s, x, dim, parts, count), at_libtorch()) \
    X(Tensor, atg_unfold, (Scope *s, Tensor x, int dim, int64_t size), (s, x, dim, size), at_libtorch()) \
    X(Tensor, atg_flip, (Scope *s, Tensor x, int dim), (s, x, dim), at_libtorch()) \
    X(Tensor, atg_index_copy, (Scope *s, Tensor x, int dim, Tensor indices, Tensor source), (s, x, dim, indices, source), at_libtorch()) \
    X(Tensor, atg_embedding, (Scope *s, Tensor table, Tensor indices), (s, table, indices), at_libtorch()) \
    X(Tensor, atg_sub, (Scope *s, Tensor a, Tensor b), (s, a, b), at_libtorch()) \
    X(Tensor, atg_mul, (Scope *s, Tensor a, Tensor b), (s, a, b), at_libtorch()) \
    X(Tensor, atg_matmul, (Scope *s, Tensor a, Tensor b), (s, a, b), at_libtorch()) \
    X(Tensor, atg_pack, (Scope *s, Tensor weight), (s, weight), at_libtorch()) \
    X(Tensor, atg_mean, (Scope *s, Tensor x, int dim), (s, x, dim), at_libtorch()) \
    X(Tensor, atg_std, (Scope *s, Tensor x, int dim), (s, x, dim), at_libtorch()) \
    X(Tensor, atg_logsumexp, (Scope *s, Tensor x, int dim), (s, x, dim), at_libtorch()) \
    X(Tensor, atg_amax, (Scope *s, Tensor x, int dim), (s, x, dim), at_libtorch()) \
    X(Tensor, atg_abs, (Scope *s, Tensor x), (s, x), at_libtorch()) \
    X(Tensor, atg_sqrt, (Scope *s, Tensor x), (s, x), at_libtorch()) \
    X(Tensor, atg_round, (Scope *s, Tensor x), (s, x), at_libtorch()) \
    X(Tensor, atg_clamp_min, (Scope *s, Tensor x, double least), (s, x, least), at_libtorch()) \
    X(Tensor, atg_relu, (Scope *s, Tensor x), (s, x), at_libtorch()) \
    X(Tensor, atg_silu, (Scope *s, Tensor x), (s, x), at_libtorch()) \
    X(Tensor, atg_gelu, (Scope *s, Tensor x, bool tanh_approximation), (s, x, tanh_approximation), at_libtorch()) \
    X(Tensor, atg_rms_norm, (Scope *s, Tensor x, Tensor weight, double epsilon), (s, x, weight, epsilon), at_libtorch()) \
    X(Tensor, atg_attention, (Scope *s, Tensor q, Tensor k, Tensor v, Tensor bias, double dropout, double scale), (s, q, k, v, bias, dropout, scale), at_libtorch()) \
    X(Tensor, atg_cross_entropy, (Scope *s, Tensor logits, Tensor labels), (s, logits, labels), at_libtorch()) \
    X(Tensor, atg_binary_cross_entropy, (Scope *s, Tensor logits, Tensor targets), (s, logits, targets), at_libtorch()) \
    X(Tensor, atg_step_plan, (Scope *s, const AtCached *sequences, int count), (s, sequences, count), at_libtorch()) \
    X(Tensor, atg_step_attention, (Scope *s, Tensor input, Tensor plan, int layer, int heads, Tensor bias), (s, input, plan, layer, heads, bias), at_libtorch()) \
    X(AtGroup *, atd_join, (const AtRendezvous *rendezvous), (rendezvous), at_libtorch()) \
    VOID(atd_leave, (AtGroup *group, bool together), (group, together), at_libtorch_if_loaded()) \
    X(const AtRendezvous *, atd_rendezvous, (const AtGroup *group), (group), at_libtorch()) \
    VOID(atd_all_reduce, (AtGroup *group, Tensor tensor), (group, tensor), at_libtorch()) \
    VOID(atd_all_gather, (AtGroup *group, Tensor whole, Tensor part), (group, whole, part), at_libtorch()) \
    X(AtScatter *, atd_scatter_new, (AtGroup *group, const Tensor *parameters, const Tensor *shards, int count), (group, parameters, shards, count), at_libtorch()) \
    VOID(atd_scatter_finish, (AtScatter *scatter), (scatter), at_libtorch()) \
    VOID(atd_scatter_free, (AtScatter *scatter), (scatter), at_libtorch_if_loaded())

// clang-format on
