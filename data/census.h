/* What a corpus holds: the paper's Table 2. */
#pragma once

#include "data/document.h"

/* {"documents", "sentences", "tokens", "quotes", "all_roles"}, and by label {"types", "roles"}.
 * Each entry is {"count", "tokens"}. */
cJSON *iq_census(const GPtrArray *corpus);
/* As Markdown. */
char *iq_census_table(const cJSON *census);
