/* The scores of names as JSON, in fractions, and as Markdown, in percent. */
#pragma once

#include "metrics/names/score.h"

cJSON *iq_name_scores_to_json(const IqNameScores *scores);
char *iq_name_scores_table(const IqNameScores *scores);
