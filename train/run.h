/* A whole run: train, predict dev and test with the best model, cross-validate, and score. */
#pragma once

#include "train/loop.h"

typedef struct {
    int device;
    bool resume;
    IqStopWatch *watch; /* may be NULL */
    AtGroup *group;     /* likewise; only its first rank writes */
} IqRunOptions;

/* Fills the run folder. Returns the table of scores, which is empty without a split to score. */
char *iq_run(const IqConfig *config, const IqRunOptions *options, GError **error);
