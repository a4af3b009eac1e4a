/* A random forest (Breiman 2001) that answers yes or no. */
#pragma once

#include "base/json.h"

enum {
    IQ_FOREST_FEATURES = 12
};

/* The first feature is a category, and is only compared for equality. */
typedef struct {
    double features[IQ_FOREST_FEATURES];
    bool label;
} IqSample;

typedef struct IqForest IqForest;

/* `samples` holds one IqSample or more. The draws are seeded. */
IqForest *iq_forest_grow(const GArray *samples);
/* The mean share of yes in the sample's leaves. */
double iq_forest_vote(const IqForest *forest, const IqSample *sample);

IqForest *iq_forest_load(const char *path, GError **error);
bool iq_forest_save(const IqForest *forest, const char *path, GError **error);
void iq_forest_free(IqForest *forest);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(IqForest, iq_forest_free)
