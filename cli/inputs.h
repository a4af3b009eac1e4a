/* The options that say how documents are read. */
#pragma once

#include "data/reader.h"

typedef struct {
    char *format, *encoding, *text_field, *abbreviations;
} InputOptions;

/* For a list of GOptionEntry. */
#define INPUT_ENTRIES(options)                                                                     \
    {"input-format",                                                                               \
     0,                                                                                            \
     0,                                                                                            \
     G_OPTION_ARG_STRING,                                                                          \
     &(options)->format,                                                                           \
     "text, json, jsonl or csv (default: by each file's extension)",                               \
     "F"},                                                                                         \
        {"text-field",                                                                             \
         0,                                                                                        \
         0,                                                                                        \
         G_OPTION_ARG_STRING,                                                                      \
         &(options)->text_field,                                                                   \
         "The field or column that holds the text (default: text)",                                \
         "NAME"},                                                                                  \
        {"encoding",                                                                               \
         0,                                                                                        \
         0,                                                                                        \
         G_OPTION_ARG_STRING,                                                                      \
         &(options)->encoding,                                                                     \
         "The input's encoding (default: UTF-8)",                                                  \
         "E"},                                                                                     \
    {                                                                                              \
        "abbreviations", 0, 0, G_OPTION_ARG_FILENAME, &(options)->abbreviations,                   \
            "Further words whose full stop ends no sentence", "FILE"                               \
    }

IqReader *inputs_open(const InputOptions *options, char *const *inputs, GError **error);
void input_options_clear(InputOptions *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(InputOptions, input_options_clear)
