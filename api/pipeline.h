/* Reads, predicts and delivers documents at the same time, in their order and in bounded memory.
 *
 * One thread reads and one delivers. On the CPU engine each core predicts a document of its own;
 * with libtorch the calling thread predicts them in chunks. */
#pragma once

#include "data/reader.h"
#include "infer/ranks.h"

/* One input. It has a prediction or a failure. */
typedef struct {
    IqDocument *document; /* NULL if it could not be read */
    IqDocument *predicted;
    GError *failure;
    gint64 position; /* the reader's, after it */
} IqOutcome;

/* Both are called from one thread, and stop the pipeline by failing. */
typedef struct {
    bool (*deliver)(void *context, const IqOutcome *outcome, GError **error);
    /* When the next outcome is not ready, and a few times a second while that lasts. */
    bool (*pause)(void *context, GError **error);
    void *context;
} IqRecipient;

/* After a failure the reader may still be waiting for a pipe, and can only be freed. All
 * ranks of the group must read the same files. */
bool iq_pipeline_run(IqReader *reader, const IqModel *model, AtGroup *group, IqRecipient recipient,
                     GError **error);
