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

typedef struct {
    AtLstm directions[2];
} IqBiLstm;

/* Each direction has half the `width`, which must be even. */
IqBiLstm iq_bilstm_load(IqLoader *loader, const char *prefix, const char *name, int width);
