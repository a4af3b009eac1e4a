/* What a training corpus says of the shape of each part, so that no word is decided alone. The
 * shapes are a JSON object with an entry for each part, and are stored with the model. Where they
 * are NULL, as for a model of release 0.1.0, any shape is as good as another. */
#pragma once

#include "data/document.h"

/* The `known` shapes, which may be NULL, stand where the corpus does not contradict them. */
cJSON *spans_shapes_measure(const GPtrArray *corpus, const cJSON *known);

/* For each of a part's possible words, the logit that it belongs to the part. */
typedef struct {
    const char *part;
    const float *logits;
    int stride; /* from one word's to the next */
    IqRange tokens;
} SpansEvidence;

/* Gives a group the likeliest spans for each of `count` parts. */
void spans_shapes_decode(const cJSON *shapes, const SpansEvidence *evidence, int count,
                         IqGroup *group);
/* The mean probability of the words that would belong to a part if each were decided alone. */
double spans_sureness(const SpansEvidence *evidence, int count);

/* Lets a quote that starts at an opening mark run to the closing one, if the corpus's quotes do. */
void spans_shapes_pair_marks(const cJSON *shapes, IqDocument *document);
