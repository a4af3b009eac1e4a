/* Layers that encoders and heads are made of, under PyTorch's tensor names. */
#pragma once

#include "model/parameters.h"

/* A new layer's biases start at `bias`. */
AtLinear iq_linear_load(IqLoader *loader, const char *prefix, const char *name, int inputs,
                        int outputs, double bias);
AtLinear iq_unbiased_load(IqLoader *loader, const char *prefix, const char *name, int inputs,
                          int outputs);
/* Computes in the type of `x`. */
Tensor iq_linear(Scope *outer, AtLinear layer, Tensor x);

/* The rows of `table` that `indices` lists. */
Tensor iq_look_up(Scope *outer, Tensor table, const GArray *indices, int device);

/* For each owner, the mean of its `rows` of `table`. The `owners` count up from 0 without a gap. */
Tensor iq_average_rows(Scope *outer, Tensor table, const GArray *rows, const GArray *owners,
                       int device);

/* sum + weight * term, where `sum` may be NO_TENSOR. */
Tensor iq_add_weighted(Scope *outer, Tensor sum, double weight, Tensor term);

typedef struct {
    AtLstm directions[2];
} IqBiLstm;

/* Each direction has half the `width`, which must be even. */
IqBiLstm iq_bilstm_load(IqLoader *loader, const char *prefix, const char *name, int width);
