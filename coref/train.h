/* A structured perceptron with latent antecedents (Björkelund and Kuhn 2014): the corpus says which
 * mentions corefer, and the weights so far say which of them is the antecedent. Each corpus is a
 * GPtrArray of IqParse with mentions. */
#pragma once

#include "coref/model.h"
#include "metrics/chains.h"

/* The order of the documents is seeded. */
IqCorefModel *iq_coref_train(const GPtrArray *corpus, IqProsodyChoice prosody);

/* Both give an IqChainScores for each document, without the corpus's chains of one mention. */
GArray *iq_coref_evaluate(const IqCorefModel *model, const GPtrArray *corpus, GError **error);
/* Document d lies in fold d % folds. */
GArray *iq_coref_cross_validate(const GPtrArray *corpus, IqProsodyChoice prosody, int folds,
                                GError **error);
