/* Which of a trained model's labels each label of a new scheme starts from. */
#pragma once

#include "train/dataset.h"

/* The label of the same name; else the one that the model `name`, whose labels are `old`, gives to
 * most nearly the same training tokens. Says what it chose, and which old labels are dropped. */
bool iq_find_kin(IqCounterparts *kin, const IqScheme *scheme, const IqScheme *old, const char *name,
                 const GPtrArray *datasets, int device, GError **error);
