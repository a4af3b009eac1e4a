/* Whether quotations have the right speakers' names; docs/scoring.md defines the figures. */
#pragma once

#include "data/document.h"
#include "metrics/tally.h"

/* Most are shares. A share's tally has the same counts on both sides, so that its F1 is the share.
 */
typedef enum {
    IQ_NAMES_PERSONS,      /* right, of the gold quotations by named persons */
    IQ_NAMES_SPEAKERS,     /* the same for all named speakers */
    IQ_NAMES_WRONG,        /* of the names given */
    IQ_NAMES_KIND,         /* right, of the found quotations by persons and organisations */
    IQ_NAMES_GENDER_RIGHT, /* of those that both sides give */
    IQ_NAMES_GENDER_GIVEN, /* of the gold's */
    IQ_NAMES_RIGHT,        /* no share: precision and recall of names */
    IQ_NAMES_MENTIONS,     /* likewise of their mentions */
    IQ_NAME_FIGURES
} IqNameFigure;

/* The figures before this one are also counted by gold type. */
#define IQ_NAME_FIGURES_BY_TYPE IQ_NAMES_WRONG

typedef struct {
    bool in_gold, in_prediction;             /* whether anybody has looked for names there */
    GArray *figures[IQ_NAME_FIGURES];        /* IqTally, of each document with something to count */
    GTree *by_type[IQ_NAME_FIGURES_BY_TYPE]; /* label to such an array */
    int unmatched;                           /* names of groups that overlap no gold group */
    int unfounded_genders;                   /* given where the gold says that there is none */
} IqNameScores;

void iq_name_scores_init(IqNameScores *scores);
void iq_name_scores_clear(IqNameScores *scores);
/* `predicted` may be NULL. */
void iq_name_scores_add(IqNameScores *scores, const IqDocument *gold, const IqDocument *predicted);

/* A share or an F1, from 0 to 1. */
double iq_names_figure(const IqNameScores *scores, IqNameFigure figure);
