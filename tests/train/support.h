#pragma once

#include "tests/support/documents.h"
#include "tests/support/models.h"
#include "tests/support/program.h"
#include "train/run.h"

/* A run stops after so many steps; 0 for never. */
extern int steps_left;

/* Runs a configuration in this process, and gives its table or NULL. `assignments` are KEY=VALUE,
 * separated by spaces. */
const char *train_with(const char *path, const char *assignments, bool resume);

static inline bool train(const char *assignments, bool resume)
{
    return train_with("config.json", assignments, resume) != NULL;
}
