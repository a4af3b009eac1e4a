/* The options that say how documents are read. */
#pragma once

#include "data/reader.h"

#define INPUT_ENTRY(name, kind, place, help, value)                                                \
    {                                                                                              \
        name, 0, 0, G_OPTION_ARG_##kind, (void *)(place), help, value                              \
    }

/* For a list of GOptionEntry. */
#define INPUT_ENTRIES(options)                                                                     \
    INPUT_ENTRY(                                                                                   \
        "input-format", STRING, &(options)->format,                                                \
        "text, json, jsonl, csv, xlsx, markdown, html or tei (default: by each file's extension)", \
        "F"),                                                                                      \
        INPUT_ENTRY(                                                                               \
            "text-field", STRING, &(options)->text_field,                                          \
            "The text's field, such as body or data.text, or its column's number (default: text)", \
            "NAME"),                                                                               \
        INPUT_ENTRY("separator", STRING, &(options)->separator,                                    \
                    "The character between a table's cells, or tab (default: by its header)",      \
                    "C"),                                                                          \
        INPUT_ENTRY("quote-char", STRING, &(options)->quote_char,                                  \
                    "The character around a table's cells, or none (default: \")", "C"),           \
        INPUT_ENTRY("encoding", STRING, &(options)->encoding,                                      \
                    "The input's encoding (default: UTF-8)", "E"),                                 \
        INPUT_ENTRY("language", STRING, &(options)->language,                                      \
                    "The documents' language, such as de (default: by each one's field or text)",  \
                    "L"),                                                                          \
        INPUT_ENTRY("abbreviations", FILENAME, &(options)->abbreviations,                          \
                    "Further words whose full stop ends no sentence", "FILE")

/* Owns the strings that the entries set. */
typedef IqReadOptions InputOptions;

static inline void input_options_clear(InputOptions *options)
{
    const char *strings[] = {options->format,     options->text_field, options->separator,
                             options->quote_char, options->encoding,   options->abbreviations,
                             options->language};
    for (size_t i = 0; i < G_N_ELEMENTS(strings); i++)
        g_free((void *)strings[i]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(InputOptions, input_options_clear)
