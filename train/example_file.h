/* Examples in an HDF5 file. */
#pragma once

#include "infer/example.h"

/* Leaves the cause of a failure in `errno`. */
bool iq_examples_write(const char *path, const GPtrArray *examples);
/* NULL if the file is damaged. */
GPtrArray *iq_examples_read(const char *path);
