/* Sequences of different lengths, stored one after another as the rows of a matrix [P,D]. Only the
 * operators that need it see padding. */
#pragma once

#include "model/compute.h"

typedef struct {
    Tensor spread; /* [N,T]: the row at each padded position */
    Tensor gather; /* [P]: the padded position of each row */
} IqLayout;

typedef struct {
    IqLayout forward, reversed; /* both put the padding last */
    Tensor mask;                /* [N,1,1,T]: 0, or IQ_MASKED for padding */
} IqRagged;

IqRagged iq_ragged(Scope *scope, const GArray *lengths, const IqPass *pass);

/* [P,D] to [N,T,D], and back. */
Tensor iq_spread(Scope *outer, IqLayout layout, Tensor rows);
Tensor iq_gather(Scope *outer, IqLayout layout, Tensor padded);
