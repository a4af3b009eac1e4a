/* Probabilities for all that a head puts out. For the files of this folder only.
 *
 * A model has such an opinion of a batch. The targets of training are one too: certain where they
 * come from gold groups, and NaN where the corpus does not say. */
#pragma once

#include "infer/encoder/spans/spans.h"

typedef struct {
    GArray *starts;     /* W*slots floats */
    GArray *readings;   /* SpansReading */
    GArray *membership; /* R*K floats */
    GArray *labels;     /* A*(types+media) floats; all 0 for an unknown type or medium */
} SpansOpinion;

/* That no quote starts on any of so many words. */
SpansOpinion spans_opinion_empty(const Spans *spans, int words);
/* The mean of the heads, which read each anchor whose probability reaches `least`. */
SpansOpinion spans_opinion(const Spans *spans, const SpansBatch *batch, double least);
void spans_opinion_clear(SpansOpinion *opinion);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SpansOpinion, spans_opinion_clear)

/* The floats of one reading. */
typedef struct {
    float *membership, *labels;
} SpansAnswers;

/* Appends a reading. Its answers are 0, and can be set until the next one is added. */
SpansAnswers spans_opinion_add(SpansOpinion *opinion, const Spans *spans, SpansReading reading);

/* The method's `teach`. */
bool spans_teach(const IqModel *model, const GPtrArray *corpus, const GPtrArray *examples,
                 GPtrArray *lessons, GError **error);
/* Adds what an example's lesson says of it. It is the batch's example `index`. */
void spans_add_lesson(SpansOpinion *opinion, const Spans *spans, const SpansBatch *batch, int index,
                      const IqExample *example);

typedef struct {
    SpansOpinion opinion;
    GArray *auxiliary; /* W*(2K+types) floats */
} SpansTargets;

/* What a batch asks of a head. Its examples have one supervision. */
SpansTargets spans_targets(const Spans *spans, const SpansBatch *batch, const GPtrArray *corpus,
                           const GPtrArray *examples);
void spans_targets_clear(SpansTargets *targets);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SpansTargets, spans_targets_clear)
