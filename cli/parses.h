/* What the commands that read parses share. */
#pragma once

#include "api/counts.h"
#include "api/journal.h"
#include "data/parse/conll.h"

typedef struct {
    char *columns, *encoding;
} ParseOptions;

/* For a list of GOptionEntry. */
#define PARSE_ENTRIES(options)                                                                     \
    {"columns",                                                                                    \
     0,                                                                                            \
     0,                                                                                            \
     G_OPTION_ARG_STRING,                                                                          \
     &(options)->columns,                                                                          \
     "The names of the columns (default: by their number)",                                        \
     "NAMES"},                                                                                     \
    {                                                                                              \
        "encoding", 0, 0, G_OPTION_ARG_STRING, &(options)->encoding,                               \
            "The input's encoding (default: UTF-8)", "E"                                           \
    }

static inline IqConllOptions conll_options(const ParseOptions *options)
{
    return (IqConllOptions){options->columns, options->encoding};
}

void parse_options_clear(ParseOptions *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ParseOptions, parse_options_clear)

typedef bool ParseUser(IqParse *parse, void *context, GError **error);

typedef struct {
    IqCounts documents;
    char *const *inputs; /* lent */
} ParseCounts;

/* Streams the parses to `use`. A bad one is reported and counted, and the others go on. */
bool for_each_parse(char *const *inputs, const ParseOptions *options, ParseUser *use, void *context,
                    ParseCounts *counts, GError **error);
/* Ends the output of such a stream, and sums it up. `ok` is false after an error that stopped it.
 */
bool finish_parses(IqJournal *journal, bool ok, ParseCounts counts, GError **error);
