/* tokenizer.json describes each stage as a step with a "type" and options, or as a "Sequence" of
 * them. What we do not implement is refused by its name. */
#pragma once

#include "base/json.h"

/* The steps of a stage in their order, borrowed. `stage` may be NULL. */
GPtrArray *iq_steps_list(const cJSON *stage);
const char *iq_step_type(const cJSON *step);

/* Always false. `stage` is its name in a message. */
bool iq_step_refuse(const char *stage, const cJSON *step, GError **error);
/* Fails unless each option of `step` that `wanted` has too is null or the same there. `wanted` is
 * an object in JSON with single quotation marks. */
bool iq_step_require(const cJSON *step, const char *wanted, GError **error);
/* Fails unless the stage's steps have these `types`, which ends with NULL. */
bool iq_pre_tokenizer_require(const GPtrArray *steps, const char *const *types, GError **error);
