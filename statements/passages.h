/* Text in quotation marks, and what tells a direct statement from a title or a highlight. */
#pragma once

#include "metrics/score.h"
#include "statements/forest.h"
#include "statements/lexicon.h"

typedef struct {
    IqRange tokens; /* with the marks */
    IqSample sample;
} IqPassage;

/* The outermost passages, in order. One that is still open at the end of its paragraph is none. */
GArray *iq_passages_find(const IqParse *parse, const IqLexicon *lexicon);

/* An IqSample for each passage. It is a yes if most of it lies in a Direct quote and in no other,
 * which would make it part of a mixed statement. `groups` count in the parse's words. */
GArray *iq_passages_label(const IqParse *parse, const IqLexicon *lexicon, const GPtrArray *groups);

typedef struct {
    IqTally baseline, forest;
    int passages;
} IqPassageScores;

/* `documents` holds a GArray of IqSample for each. */
IqPassageScores iq_passages_cross_validate(const GPtrArray *documents, int folds);
/* Learns from all documents but those in one of `folds`; -1 leaves out none. NULL without samples.
 */
IqForest *iq_passages_learn(const GPtrArray *documents, int folds, int left_out);
