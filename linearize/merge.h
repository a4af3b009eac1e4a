/* Joins what overlapping windows of one document found. */
#pragma once

#include "data/group.h"

typedef struct IqMerger IqMerger;

IqMerger *iq_merger_new(void);
/* Adds the next window, which begins and ends after the last one, and takes its groups. */
void iq_merger_take(IqMerger *merger, IqRange window, GPtrArray *groups);
/* Frees the merger, and returns the document's groups in reading order. */
GPtrArray *iq_merger_finish(IqMerger *merger);
