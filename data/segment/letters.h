/* A text as a reader sees it, however it was typed and wrapped. */
#pragma once

#include "data/spelling.h"

/* A visible character, composed with the accents that follow it; or ' ' for any white space. */
typedef struct {
    gunichar c;
    int begin, end; /* code points in the text */
} Letter;

/* A GArray of Letter. The line break in a hyphenated word is left out. */
GArray *iq_read_letters(const char *text);

static inline gboolean iq_is_word_character(gunichar c)
{
    return g_unichar_isalnum(c) || c == IQ_LOST_CHARACTER;
}
