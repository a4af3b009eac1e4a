/* Adds to groups what a parse tells: the speaker's name, the target and the time. */
#pragma once

#include "coref/model.h"
#include "statements/details.h"
#include "statements/forest.h"

typedef struct {
    char *cues_path, *coref_path, *date_field; /* options */
    IqLexicon *lexicon;
    IqTimeWords *time_words;
    IqCorefModel *coref;
} Describer;

/* For a list of GOptionEntry. */
#define DESCRIBER_ENTRIES(describer)                                                               \
    {"cues",                                                                                       \
     0,                                                                                            \
     0,                                                                                            \
     G_OPTION_ARG_FILENAME,                                                                        \
     &(describer)->cues_path,                                                                      \
     "Further entries for the cue lexicon",                                                        \
     "FILE"},                                                                                      \
        {"coref",                                                                                  \
         0,                                                                                        \
         0,                                                                                        \
         G_OPTION_ARG_FILENAME,                                                                    \
         &(describer)->coref_path,                                                                 \
         "The resolver that finds names (default: de-coref)",                                      \
         "FILE"},                                                                                  \
    {                                                                                              \
        "date-field", 0, 0, G_OPTION_ARG_STRING, &(describer)->date_field,                         \
            "The field that holds an article's date (default: date)", "NAME"                       \
    }

#define PARSES_ENTRY(path)                                                                         \
    {                                                                                              \
        "parses", 0, 0, G_OPTION_ARG_FILENAME, path,                                               \
            "What scripts/parse prints for the input; adds names, targets and times", "P"          \
    }

/* Refuses the options without `parses`. */
bool describer_check(const Describer *describer, const char *parses, GError **error);
bool describer_load(Describer *describer, GError **error);
/* `document` has the parse's text, but may have other tokens. */
void describer_apply(const Describer *describer, IqDocument *document, const IqParse *parse);
void describer_clear(Describer *describer);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Describer, describer_clear)

/* Each loads the file at `path`, or for NULL the bundled model. */
IqCorefModel *load_coref_model(const char *path, GError **error);
IqForest *load_forest(const char *path, GError **error);
