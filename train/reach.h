/* Most rows of a large vocabulary never get a gradient, and AdamW only lets them decay, all by the
 * same factor. So training holds just the rows that its examples reach, and one row of ones that
 * decays in place of the others. */
#pragma once

#include "infer/model.h"

typedef struct IqReach IqReach;

/* Narrows the model's tables, if its method lists any. */
IqReach *iq_reach_new(IqModel *model, const GPtrArray *examples);
/* For the passes that run while they are narrow; NO_TENSOR if none is. */
Tensor iq_reach_row_of(const IqReach *reach);
/* Gives the model its whole tables, as dense AdamW would have left them; and takes them away. */
void iq_reach_widen(const IqReach *reach);
void iq_reach_narrow(const IqReach *reach);
void iq_reach_free(IqReach *reach);
