/* A resolver that links each markable to its best antecedent, or to none. */
#pragma once

#include "coref/features.h"

typedef struct {
    IqCorefSettings settings;
    float *weights; /* IQ_FEATURE_SLOTS */
} IqCorefModel;

/* With all weights zero. */
IqCorefModel *iq_coref_model_new(IqCorefSettings settings);
IqCorefModel *iq_coref_model_load(const char *path, GError **error);
bool iq_coref_model_save(const IqCorefModel *model, const char *path, GError **error);
void iq_coref_model_free(IqCorefModel *model);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(IqCorefModel, iq_coref_model_free)

float iq_link_score(const float *weights, const IqChoices *choices, int link);
int iq_best_antecedent(const float *weights, const IqChoices *choices);
/* The settled mentions of all chains of two or more. */
GArray *iq_coref_resolve(const IqCorefModel *model, const IqParse *parse);
