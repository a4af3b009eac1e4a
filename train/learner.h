/* A model while it learns: one optimiser step at a time, alone or as one rank of a group. */
#pragma once

#include "train/optimizer.h"
#include "train/reach.h"

typedef struct {
    const IqConfig *config;
    IqModel *model;
    AtGroup *group;
    IqReach *reach;
    IqOptimizer *optimizer;
    IqPass pass;
    int pieces; /* in one pass; this and `pass.checkpointing` give way when memory is short */
} IqLearner;

/* `examples` are all that it will learn from. The arguments are lent. */
IqLearner iq_learner_start(IqModel *model, const IqConfig *config, const GPtrArray *examples,
                           int total_steps, AtGroup *group);
void iq_learner_clear(IqLearner *learner);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(IqLearner, iq_learner_clear)

typedef struct {
    double loss, norm; /* the batch's mean loss, and the norm of its gradient */
    bool stop;         /* any rank has asked to */
} IqStep;

/* Learns from the whole group's batch of examples from `corpus`. `result->stop` holds this rank's
 * wish. If the result is not finite, no weight has changed. */
bool iq_learner_step(IqLearner *learner, int step, const GPtrArray *corpus, const GPtrArray *batch,
                     IqStep *result, GError **error);

/* Between these two the model is as it would be saved, and cannot learn. */
void iq_learner_pause(IqLearner *learner);
void iq_learner_resume(IqLearner *learner);
/* The mean loss of a paused model. */
double iq_learner_loss(const IqLearner *learner, const GPtrArray *corpus,
                       const GPtrArray *examples);
