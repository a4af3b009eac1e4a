/* Weights for the device AT_ENGINE, and the choice of its kernels.
 *
 * The engine has vectors and matrices of float32 and int32, and the functions that tch/functions.h
 * lists as shared. Each call runs on the caller's thread alone. A row of a result depends only on
 * its own sequence, and not on the processor. */
#pragma once

#include "tch/tch.h"

/* A vector or matrix as a file holds it. Nothing need be aligned. */
typedef struct {
    const void *data;
    AtType type;
    int rank, rows, columns; /* a vector has one row */
    int64_t row_stride, column_stride;
    const void *scales; /* float32, a factor for each row; or NULL */
} AtStored;

/* Its values in float32. A large matrix stays where it lies, which must outlive the result, and
 * serves only to look up rows. */
Tensor ate_values(Scope *scope, const AtStored *stored);

/* The weight of a linear layer is packed first. Its bytes are the same on every machine, and change
 * only with this number. */
enum {
    AT_PACKED_FORMAT = 1
};

size_t ate_packed_size(int rows, int columns);
/* Fails unless all values are finite. */
void ate_pack(const AtStored *stored, void *packed);
/* `packed` must outlive the result. It is read fastest from a multiple of 64 bytes. */
Tensor ate_packed(Scope *scope, const void *packed, int rows, int columns);

/* The names of the kernels that this processor can run, fastest first; NULL past the last. */
const char *ate_kernels_available(int index);
/* Those in use: the fastest, unless others were chosen. */
const char *ate_kernels(void);
/* Not while the engine runs. False if they are not available. */
bool ate_choose_kernels(const char *name);
