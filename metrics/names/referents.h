/* Whom a predicted name denotes, of those that the gold document names; docs/scoring.md has the
 * rule. */
#pragma once

#include "data/document.h"

typedef struct IqReferents IqReferents;

/* Borrows from both documents. */
IqReferents *iq_referents_new(const IqDocument *gold, const IqDocument *predicted);
void iq_referents_free(IqReferents *referents);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(IqReferents, iq_referents_free)

/* The gold name, or NULL if the predicted one denotes nobody, or nobody in particular. */
const char *iq_referent(IqReferents *referents, const char *predicted_name);
