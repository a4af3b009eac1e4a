/* The options of the commands that read annotated corpora. */
#pragma once

#include "data/corpus.h"

typedef struct {
    char *map_path, *encoding, *text_field;
    char **annotators;
    cJSON *labels; /* set by corpus_options_load */
} CorpusOptions;

/* For a list of GOptionEntry. */
#define CORPUS_ENTRIES(options)                                                                    \
    {"labels",                                                                                     \
     0,                                                                                            \
     0,                                                                                            \
     G_OPTION_ARG_FILENAME,                                                                        \
     &(options)->map_path,                                                                         \
     "A JSON object that names the quotes' labels, and renames or drops others",                   \
     "FILE"},                                                                                      \
        {"annotator",                                                                              \
         0,                                                                                        \
         0,                                                                                        \
         G_OPTION_ARG_STRING_ARRAY,                                                                \
         &(options)->annotators,                                                                   \
         "Keep one version of each text: that of the first NAME who has one, or of `any`",         \
         "NAME"},                                                                                  \
        {"text-field",                                                                             \
         0,                                                                                        \
         0,                                                                                        \
         G_OPTION_ARG_STRING,                                                                      \
         &(options)->text_field,                                                                   \
         "The field that holds the text (default: text)",                                          \
         "NAME"},                                                                                  \
    {                                                                                              \
        "encoding", 0, 0, G_OPTION_ARG_STRING, &(options)->encoding,                               \
            "The input's encoding (default: UTF-8)", "E"                                           \
    }

/* Reads the label map, and lends all to `import`. */
bool corpus_options_load(CorpusOptions *options, IqImportOptions *import, GError **error);
void corpus_options_clear(CorpusOptions *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CorpusOptions, corpus_options_clear)
