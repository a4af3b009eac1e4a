/* What a model is to learn from a run's corpora: its labels, outputs and languages, and which of
 * those each corpus can teach. */
#pragma once

#include "train/dataset.h"

/* Fills the empty `manifest` but for its inventory, and each dataset's supervision. `ancestor` may
 * be NULL. */
bool iq_curriculum_plan(IqManifest *manifest, const IqConfig *config, const GPtrArray *datasets,
                        const IqManifest *ancestor, GError **error);
/* Completes the planned manifest, once its labels have their kin. `ancestry` may be NULL. */
void iq_curriculum_take_inventory(IqManifest *manifest, const GPtrArray *datasets,
                                  const IqAncestry *ancestry);
