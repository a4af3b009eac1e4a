/* Scores as JSON, in fractions, and as Markdown, in percent. */
#pragma once

#include "metrics/score.h"

cJSON *iq_tally_to_json(IqTally tally);
cJSON *iq_scores_to_json(const IqScores *scores);

/* Begins a row. Labels come from users' files, and must stay text in a cell. */
void iq_append_label(GString *table, const char *label, int width);

/* The paper's table, with one row for each of `count` named results. */
char *iq_scores_table(const char *const *names, IqScores *const *scores, int count);
/* Every figure of one result. */
char *iq_scores_breakdown(const IqScores *scores);

/* The differences between two results on one corpus, with their intervals and p-values. */
cJSON *iq_differences_to_json(const IqScores *first, const IqScores *second);
char *iq_differences_table(const IqScores *first, const IqScores *second);
