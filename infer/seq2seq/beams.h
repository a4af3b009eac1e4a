/* Beam search for one source, under the grammar. It keeps to Transformers' semantics: the mask
 * follows the softmax, and search ends when no live beam beats the worst of `width` finished ones.
 */
#pragma once

#include "linearize/grammar.h"

typedef struct IqBeams IqBeams;

/* `candidates` are the sorted labels that the columns of a step's scores stand for. Lent. */
IqBeams *iq_beams_new(IqGrammar grammar, const GArray *candidates, int width,
                      double length_penalty);
void iq_beams_free(IqBeams *beams);

/* Extends the beams. Row b of `log_probabilities`, which starts at b * `stride`, belongs to beam b.
 * For each beam, sets the one that it continues and the token that it reads next. */
void iq_beams_step(IqBeams *beams, const float *log_probabilities, int stride, int *parents,
                   int *tokens);
bool iq_beams_done(const IqBeams *beams);
/* The labels of the best finished hypothesis. */
GArray *iq_beams_best(const IqBeams *beams, bool *cut_short);
