/* Whole layers, which a back end may fuse. Include tch/tch.h.
 *
 * Sequences of different lengths lie one after another, as the rows of a matrix [P,D]. Whether they
 * are padded is the back end's business. Products are computed in the type of their input. */
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    Tensor weight, bias; /* the bias may be NO_TENSOR */
} AtLinear;

typedef struct {
    /* They give the queries, keys and values. The first alone may give all three, side by side, if
     * their width is a multiple of AT_JOINT_MULTIPLE. */
    AtLinear projections[3];
    int heads;
    int reach; /* the farthest that a query sees to either side, or 0 for no limit */
    /* Unless it is 0, values i and i + d/2 of a head's query or key at position t are rotated by
     * the angle t / rotary_base^(2i/d). */
    double rotary_base;
} AtAttention;

/* One direction, with PyTorch's order of gates. */
typedef struct {
    AtLinear input, state;
} AtLstm;

/* The rows of `table` that `indices` lists, or all of them if that is NO_TENSOR. */
typedef struct {
    Tensor table, indices;
} AtRows;

enum {
    AT_MAX_TERMS = 7,
    AT_JOINT_MULTIPLE = 16
};

/* Describes sequences to the layers below. */
Tensor atg_sequences(Scope *s, const int *lengths, int count, int device);

/* Scaled attention within each sequence, with its heads side by side. */
Tensor atg_self_attention(Scope *s, Tensor x, const AtAttention *attention, Tensor sequences,
                          double dropout);

/* layer_norm(a + b). `b` and `bias` may be NO_TENSOR. */
Tensor atg_normalize_sum(Scope *s, Tensor a, Tensor b, Tensor weight, Tensor bias, double epsilon);

/* contract(gelu(h)) for h = expand(x), with the exact GELU. If it is `gated`, h has two halves, and
 * the GELU of the first is multiplied by the second. */
Tensor atg_feed_forward(Scope *s, Tensor x, AtLinear expand, AtLinear contract, bool gated);

/* x + BiLSTM(dropout(x)), where x is the sum of the `terms`. Rows that a term repeats need to be
 * multiplied only once. `directions` are the forward and the backward one. */
Tensor atg_residual_bilstm(Scope *s, const AtRows *terms, int count, const AtLstm directions[2],
                           Tensor sequences, double dropout);

#ifdef __cplusplus
}
#endif
