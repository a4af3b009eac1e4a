/* Tiny model folders without weights, whose vocabularies hold the example corpus's words and, for
 * other words, single letters. Each returns `folder`. */
#pragma once

#include "tests/support/test.h"

const char *test_tiny_t5(const char *folder);
const char *test_tiny_bert(const char *folder);
/* Writes config.json for a run that learns the training examples with such a model into run/, and
 * is scored on them. Returns its name. */
const char *test_tiny_run(const char *method);
