/* T5's weights and sublayers. For the files of this folder only. */
#pragma once

#include "model/t5/t5.h"

typedef enum {
    T5_RELU,
    T5_GELU,
    T5_GELU_TANH,
    T5_SILU
} T5Activation;

typedef struct {
    Tensor norm, query, key, value, output;
} T5Attention;

typedef struct {
    Tensor norm, gate, up, down; /* `gate` only in gated models */
} T5FeedForward;

typedef struct {
    T5Attention self, cross; /* `cross` only in the decoder */
    T5FeedForward feed_forward;
} T5Layer;

typedef struct {
    bool is_decoder;
    int depth;
    T5Layer *layers;
    Tensor position_bias; /* [buckets,H] */
    Tensor norm;
} T5Stack;

struct IqT5 {
    cJSON *config;
    int width, inner_width, heads, head_width;
    int buckets, max_distance;
    double epsilon;
    T5Activation activation;
    bool gated, scales_output;
    Tensor embeddings, output_rows;
    T5Stack encoder, decoder;
};

/* A layer's matrices in the pass's type. Those that read the same input are joined. */
typedef struct {
    const T5Layer *norms;
    Tensor self_input, self_output;
    Tensor cross_query, cross_memory, cross_output;
    Tensor expand, contract;
} T5Matrices;

typedef struct {
    Tensor query, key, value; /* [N,H,T,d] */
} T5Heads;

T5Matrices t5_matrices(Scope *outer, const T5Layer *layer, AtType type);

/* `distance` is the key's position minus the query's. */
int t5_bucket(const IqT5 *t5, const T5Stack *stack, int distance);
/* [H,n]: the position bias for each of n buckets. */
Tensor t5_bucket_bias(Scope *outer, const T5Stack *stack, const GArray *buckets, int device);

/* In the following, `x` is the float32 residual stream [N,T,D]. */

/* In the pass's type. */
Tensor t5_normalize(Scope *outer, const IqT5 *t5, const IqPass *pass, Tensor x, Tensor weight);
/* x + dropout(h `output`) */
Tensor t5_add_projected(Scope *outer, const IqPass *pass, Tensor x, Tensor h, Tensor output);
T5Heads t5_project_self(Scope *outer, const IqT5 *t5, const IqPass *pass, const T5Matrices *w,
                        Tensor x);
/* Keys and values only. */
T5Heads t5_project_memory(Scope *outer, const IqT5 *t5, const T5Matrices *w, Tensor memory);
/* x + attention(heads, bias) `output` */
Tensor t5_attend(Scope *outer, const IqPass *pass, Tensor x, T5Heads heads, Tensor bias,
                 Tensor output);
Tensor t5_cross_attend(Scope *outer, const IqT5 *t5, const IqPass *pass, const T5Matrices *w,
                       Tensor x, T5Heads memory, Tensor mask);
Tensor t5_feed_forward(Scope *outer, const IqT5 *t5, const IqPass *pass, const T5Matrices *w,
                       Tensor x);
/* A stack's output, in the pass's type. */
Tensor t5_finish(Scope *outer, const IqT5 *t5, const IqPass *pass, const T5Stack *stack, Tensor x);
