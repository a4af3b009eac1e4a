/* Classes of characters as Transformers' tokenizers draw them, and BERT's cleaning of text. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Unicode's property, which GLib's test falls short of. */
static inline bool iq_is_white_space(gunichar c)
{
    return g_unichar_isspace(c) || c == '\v' || c == 0x85;
}

typedef struct {
    bool lower_case, strip_accents, isolate_ideographs;
    bool keeps_dot; /* whether "İ" is lowered to "i" and a combining dot */
} IqBertCleaning;

/* Drops control characters, and makes all white space plain. */
char *iq_bert_clean(IqBertCleaning options, const char *text);
