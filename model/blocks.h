/* Layers that encoders and heads are made of, under PyTorch's tensor names. */
#pragma once

#include "model/parameters.h"
#include "model/ragged.h"

typedef struct {
    Tensor weight, bias;
} IqLinear;

/* A new layer's biases start at `bias`. */
IqLinear iq_linear_load(IqLoader *loader, const char *prefix, const char *name, int inputs,
                        int outputs, double bias);
/* Computes in the type of `x`. */
Tensor iq_linear(Scope *outer, IqLinear layer, Tensor x);

/* The rows of `table` that `indices` lists. */
Tensor iq_look_up(Scope *outer, Tensor table, const GArray *indices, int device);

typedef struct {
    Tensor forward[4], backward[4];
} IqBiLstm;

/* Each direction has half the `width`, which must be even. */
IqBiLstm iq_bilstm_load(IqLoader *loader, const char *prefix, const char *name, int width);
/* x + BiLSTM(dropout(x)), for the rows [P,width] of ragged sequences. */
Tensor iq_bilstm_residual(Scope *outer, const IqBiLstm *lstm, const IqRagged *ragged, Tensor x,
                          double dropout);
