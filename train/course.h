/* The examples of a run's corpora, and which of them each epoch visits. */
#pragma once

#include "train/dataset.h"

/* What is prepared for one corpus. */
typedef struct {
    const IqDataset *dataset;
    GPtrArray *examples, *lessons;
    GPtrArray *dev_targets, *dev_inputs; /* for the loss, and for prediction; may be NULL */
    int visits;                          /* examples in an epoch */
} IqUnit;

typedef struct {
    GArray *units;
    GPtrArray *documents, *examples; /* of all training splits, lent; the latter index the former */
    int epoch_size;
    bool has_dev; /* any unit */
} IqCourse;

static inline IqUnit *iq_course_unit(const IqCourse *course, int index)
{
    return &g_array_index(course->units, IqUnit, index);
}

bool iq_course_prepare(IqCourse *course, const IqConfig *config, const IqModel *model,
                       const GPtrArray *datasets, GError **error);
void iq_course_clear(IqCourse *course);

/* Lent examples, each as often as its corpus's weight asks. They depend on the arguments alone. */
GPtrArray *iq_course_epoch(const IqCourse *course, int seed, int epoch);
