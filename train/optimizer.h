/* AdamW with clipping and a schedule. In a group it is ZeRO-2: each rank has all weights, but the
 * gradients, moments and averages of only a slice of each. */
#pragma once

#include "model/parameters.h"
#include "tch/group.h"
#include "train/config.h"

typedef struct IqOptimizer IqOptimizer;

/* All are lent. */
IqOptimizer *iq_optimizer_new(const IqParameters *parameters, const IqConfig *config,
                              int total_steps, AtGroup *group);
void iq_optimizer_free(IqOptimizer *optimizer);

/* The share of the peak rate for `step`, counted from 0. */
double iq_optimizer_schedule(const IqOptimizer *optimizer, int step);

/* Every rank calls this equally often in a step: after each backward pass, or in place of one. */
void iq_optimizer_end_pass(IqOptimizer *optimizer);
/* Takes the gradients. Returns [1], this rank's share in the sum of their squares. */
Tensor iq_optimizer_gather(Scope *scope, IqOptimizer *optimizer);
/* Applies them and lets them go. If their `norm` is not finite, no weight changes. */
void iq_optimizer_update(IqOptimizer *optimizer, int step, Tensor norm);
/* After an update that changed the weights. */
void iq_optimizer_average(IqOptimizer *optimizer, int step);

/* Puts the moving averages, if there are any, in place of the weights; a second call undoes it. */
void iq_optimizer_swap_averages(IqOptimizer *optimizer);

/* What this rank holds beside the weights and their gradients. */
int64_t iq_optimizer_bytes(const IqOptimizer *optimizer);
/* The weights that learn, with their moments and averages, whole: all that a checkpoint stores, for
 * any number of ranks. Only the first rank's list is filled. */
IqParameters *iq_optimizer_export(const IqOptimizer *optimizer);
bool iq_optimizer_import(IqOptimizer *optimizer, const IqWeights *checkpoint, GError **error);
