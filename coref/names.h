/* Finds the name behind each group's speaker. */
#pragma once

#include "coref/model.h"

/* `groups` count in the parse's words. A name that is in doubt stays empty. */
void iq_name_speakers(GPtrArray *groups, const IqParse *parse, const IqCorefModel *model);
