/* Adds to groups what a parse tells: the target, the time and, where nobody has looked for it, the
 * speaker's name. */
#pragma once

#include "coref/model.h"
#include "statements/details.h"
#include "statements/forest.h"

typedef struct {
    char *cues_path, *coref_path, *date_field; /* options */
    IqLexicon *lexicon;
    IqTimeWords *time_words;
    IqCorefModel *coref;
} IqDescriber;

bool iq_describer_load(IqDescriber *describer, GError **error);
/* `document` has the parse's text, but may have other tokens. */
void iq_describer_apply(const IqDescriber *describer, IqDocument *document, const IqParse *parse);
void iq_describer_clear(IqDescriber *describer);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(IqDescriber, iq_describer_clear)

/* Each loads the file at `path`, or for NULL the bundled model. */
IqCorefModel *iq_load_coref_model(const char *path, GError **error);
IqForest *iq_load_forest(const char *path, GError **error);
