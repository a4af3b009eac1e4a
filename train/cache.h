/* Prepared examples in HDF5 files, named by a fingerprint of all that they depend on. */
#pragma once

#include "infer/model.h"

/* The examples of a corpus, from `folder` if they are there. A cache that cannot be read or written
 * costs a warning. NULL for `folder` means the user's cache. */
GPtrArray *iq_cached_examples(const char *folder, const IqModel *model, const GPtrArray *corpus,
                              IqPurpose purpose, GError **error);
