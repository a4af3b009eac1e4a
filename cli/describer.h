/* The options for what a parse adds to groups. */
#pragma once

#include "api/describer.h"
#include "cli/command.h"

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
static inline bool describer_check(const IqDescriber *describer, const char *parses, GError **error)
{
    return parses || !(describer->cues_path || describer->coref_path || describer->date_field) ||
           fail_usage(error, "--cues, --coref and --date-field need --parses");
}
