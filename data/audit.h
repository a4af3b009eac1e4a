/* Warns of what would harm training, or make its scores mislead. */
#pragma once

#include "data/document.h"
#include "data/subword/tokenizer.h"

typedef struct {
    int window;
    const IqTokenizer *tokenizer; /* whose pieces fill the window; NULL for whole tokens */
    bool has_only_names;          /* its groups teach nothing else */
} IqAuditOptions;

/* The first of the corpora is for training. Any other may be NULL. */
void iq_audit(GPtrArray *const *splits, int count, IqAuditOptions options);
