/* What `inquit statements` does with annotated corpora. */
#pragma once

#include "data/parse/pairing.h"
#include "metrics/report/run.h"
#include "statements/statements.h"

/* Prints the scores of cross-validation, and writes a forest unless `output` is NULL. */
bool train_forest(const char *corpus_path, IqPairing *pairing, const IqLexicon *lexicon,
                  const char *output, GError **error);

/* Prints the table, and writes a run folder. A split may be NULL. */
bool score_rules(const char *const splits[IQ_REPORTED_SPLITS], IqPairing *pairing,
                 const IqLexicon *lexicon, const IqForest *forest, const char *output,
                 GError **error);
