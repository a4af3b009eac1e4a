/* What a tokenizer.json does to text before it is split. */
#pragma once

#include "base/json.h"

typedef struct IqNormalizer IqNormalizer;

/* `stage` is the file's "normalizer", or NULL. `config` is tokenizer_config.json, which must not
 * contradict it. */
IqNormalizer *iq_normalizer_new(const cJSON *stage, const cJSON *config, GError **error);
void iq_normalizer_free(IqNormalizer *normalizer);

char *iq_normalize(const IqNormalizer *normalizer, const char *text);
