/* Steps the network for many sources, and hands each one's scores to its search. */
#pragma once

#include "infer/seq2seq/seq2seq.h"

typedef struct {
    const GArray *source;
    const GArray *candidates; /* the tokens that it wants scores for */
    /* As iq_beams_step. Returns false once the search is over. */
    bool (*step)(void *search, const float *log_probabilities, int stride, int *parents,
                 int *tokens);
    void *search;
} IqJob;

/* Runs all jobs to their end, with the decoder that `decode.engine` names. */
bool iq_run_jobs(const IqModel *model, const IqJob *jobs, int count, GError **error);
