/* Whole layers, which a back end may fuse. Include tch/tch.h.
 *
 * Sequences of different lengths lie one after another, as the rows of a matrix [P,D]. Whether they
 * are padded is the back end's business. Products are computed in the type of their input. */
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    Tensor weight, bias;
} AtLinear;

/* One direction, with PyTorch's order of gates. */
typedef struct {
    AtLinear input, state;
} AtLstm;

/* The rows of `table` that `indices` lists, or all of them if that is NO_TENSOR. */
typedef struct {
    Tensor table, indices;
} AtRows;

enum {
    AT_MAX_TERMS = 7
};

/* Describes sequences to the layers below. */
Tensor atg_sequences(Scope *s, const int *lengths, int count, int device);

/* Scaled attention within each sequence, with its heads side by side. `projections` give the
 * queries, keys and values. */
Tensor atg_self_attention(Scope *s, Tensor x, const AtLinear projections[3], Tensor sequences,
                          int heads, double dropout);

/* layer_norm(a + b) */
Tensor atg_normalize_sum(Scope *s, Tensor a, Tensor b, Tensor weight, Tensor bias, double epsilon);

/* contract(gelu(expand(x))), with the exact GELU. */
Tensor atg_feed_forward(Scope *s, Tensor x, AtLinear expand, AtLinear contract);

/* x + BiLSTM(dropout(x)), where x is the sum of the `terms`. Rows that a term repeats need to be
 * multiplied only once. `directions` are the forward and the backward one. */
Tensor atg_residual_bilstm(Scope *s, const AtRows *terms, int count, const AtLstm directions[2],
                           Tensor sequences, double dropout);

#ifdef __cplusplus
}
#endif
