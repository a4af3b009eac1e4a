/* What the ranks of a group do together. Each must call these in the same order. */
#pragma once

#include "infer/model.h"
#include "tch/group.h"

/* Succeeds if all ranks are `ok`. The first that is not keeps its error; that of the others becomes
 * IQ_ERROR_ELSEWHERE, so that a cause is reported once. */
bool iq_ranks_agree(AtGroup *group, bool ok, GError **error);
/* The first rank's value. */
gint64 iq_ranks_share(AtGroup *group, gint64 value);

/* As iq_model_predict. Each rank reads its share of the documents, and gets all results. */
GPtrArray *iq_ranks_predict(AtGroup *group, const IqModel *model, const GPtrArray *corpus,
                            const GPtrArray *examples, GError **error);
