/* A row of the tables: the runs that differ only in their seed, or a published result. */
#pragma once

#include "metrics/report/run.h"
#include "metrics/resample.h"

enum {
    IQ_REPORTED_METRICS = IQ_METRIC_TYPE + 1,
    IQ_FIGURES = 3 * IQ_REPORTED_METRICS, /* precision, recall and F1 of each */
    IQ_JOINT_F1 = 3 * IQ_METRIC_JOINT + 2
};

extern const char *const iq_figure_names[IQ_FIGURES / IQ_REPORTED_METRICS];

/* NaN where it is unknown; the deviation is unknown for one run. */
typedef struct {
    double mean, deviation;
} IqSpread;

typedef struct {
    const char *family, *size, *method, *hardware; /* interned, and maybe empty */
    GPtrArray *swept;    /* the keys, interned, that tell it from others of its model and method */
    const char *variant; /* those keys with their values, in one line */
    GPtrArray *runs;     /* lent IqRunRecord; none if it is published */
    IqSpread figures[IQ_REPORTED_SPLITS][IQ_FIGURES]; /* in percent */
    IqInterval interval[IQ_REPORTED_SPLITS];          /* of joint F1, likewise */
    IqSpread training, predicting;                    /* seconds */
} IqSystem;

/* Where a figure stands among a split's scores, as "exact", "cue" and F1 do. */
typedef struct {
    const char *section; /* NULL for the official score */
    const char *label;
    int figure; /* into iq_figure_names */
} IqScorePath;

/* An array that owns its IqSystem, by family, size and method; the published ones come first.
 * Asking for those fails unless the runs were scored on the paper's documents. */
GPtrArray *iq_systems_new(const GPtrArray *runs, bool with_published, GError **error);
/* In percent; unknown unless every run has it. */
IqSpread iq_system_score(const IqSystem *system, int split, IqScorePath path);

static inline bool iq_is_published(const IqSystem *system)
{
    return system->runs->len == 0;
}

/* The order of two sizes, the smaller first. */
int iq_compare_sizes(const char *a, const char *b);
/* A setting's value as a reader would write it; empty if the run has no such key. Interned. */
const char *iq_run_setting(const IqRunRecord *run, const char *key);
