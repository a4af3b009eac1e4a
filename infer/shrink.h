/* Makes a smaller copy of a model, trained or only pretrained. */
#pragma once

#include "base/error.h"
#include "tch/tch.h"

typedef struct {
    /* Inputs as iq_reader_new takes them, whose words keep their pieces; ends with NULL. Without
     * any, the vocabulary stays whole. */
    const char *const *texts;
    AtType type; /* of the large matrices */
} IqShrinkOptions;

/* `output` must not exist, and appears when it is complete. */
bool iq_shrink(const char *name, const char *output, IqShrinkOptions options, GError **error);
