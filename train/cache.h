/* Prepared examples and lessons in HDF5 files, named by a fingerprint of all that they depend on.
 */
#pragma once

#include "infer/model.h"

/* The examples of a corpus, from `folder` if they are there. A cache that cannot be read or written
 * costs a warning. NULL for `folder` means the user's cache. */
GPtrArray *iq_cached_examples(const char *folder, const IqModel *model, const GPtrArray *corpus,
                              IqPurpose purpose, GError **error);
/* Likewise, what the trained model of this name teaches about each document. */
GPtrArray *iq_cached_lessons(const char *folder, const char *teacher, int device,
                             const GPtrArray *corpus, GError **error);
