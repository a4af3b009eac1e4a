/* Stored tensors in the form that the CPU engine takes. */
#pragma once

#include "model/parameters.h"

/* Where the packed matrices of these weights are kept between runs. NULL, with a message, if that
 * cannot be written. */
char *iq_packed_folder(const IqWeights *weights);

/* Both belong to the loader's parameters. The stored tensor must exist, with one or two dimensions.
 * The second is for a linear layer's weight, which is packed, or mapped from the loader's folder.
 */
Tensor iq_engine_values(IqLoader *loader, const char *name);
Tensor iq_engine_weight(IqLoader *loader, const char *name);
