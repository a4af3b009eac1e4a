/* The one training loop, for every method. */
#pragma once

#include "train/dataset.h"
#include "train/run_folder.h"

/* Says whether the user wants to stop, upon which the loop saves a checkpoint and fails with
 * IQ_ERROR_STOPPED. `listening` is false in the last call, after which nobody would save one. */
typedef bool IqStopWatch(bool listening);

typedef struct {
    const IqConfig *config;
    IqModel *model;
    IqRunFolder *folder;
    const GPtrArray *datasets;
    IqStopWatch *watch; /* may be NULL */
    AtGroup *group;     /* likewise */
} IqTraining;

/* Trains from the folder's checkpoint, or from the start, and leaves the best model in model/. */
bool iq_train_loop(const IqTraining *training, IqRunState *state, GError **error);
