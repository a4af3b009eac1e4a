/* AdamW with clipping and a schedule. */
#pragma once

#include "model/parameters.h"
#include "train/config.h"

typedef struct IqOptimizer IqOptimizer;

/* `config` is lent. */
IqOptimizer *iq_optimizer_new(const IqParameters *parameters, const IqConfig *config,
                              int total_steps);
void iq_optimizer_free(IqOptimizer *optimizer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(IqOptimizer, iq_optimizer_free)

/* The share of the peak rate for `step`, counted from 0. */
double iq_optimizer_schedule(const IqOptimizer *optimizer, int step);
/* Applies and clears the gradients. Returns their norm; if that is not finite, changes no weight.
 */
double iq_optimizer_step(IqOptimizer *optimizer, int step);

/* Puts the moving averages, if there are any, in place of the weights; a second call undoes it. */
void iq_optimizer_swap_averages(IqOptimizer *optimizer);

/* The weights that learn, with their moments and averages: all that a checkpoint stores. */
const IqParameters *iq_optimizer_state(const IqOptimizer *optimizer);
