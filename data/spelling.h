/* What a model reads for a token. The token's own text stays as it was given. */
#pragma once

#include <glib.h>
#include <stdbool.h>

enum {
    IQ_SOFT_HYPHEN = 0xAD,
    IQ_LOST_CHARACTER = 0xFFFD /* what a wrong decoding leaves of a letter */
};

/* Soft hyphens, byte-order marks, direction marks and their kin. */
static inline bool iq_is_invisible(gunichar c)
{
    return c >= 0x80 && g_unichar_type(c) == G_UNICODE_FORMAT;
}

static inline bool iq_is_hyphen(gunichar c)
{
    return c == '-' || c == U'‐' || c == IQ_SOFT_HYPHEN;
}

/* Reads a character and moves past it. An HTML entity such as &quot; or &#8222; is one. */
gunichar iq_read_character(const char **text);

/* Composed, and without invisible characters. */
char *iq_visible(const char *word);
/* The same, with entities decoded, a word that a line's end has broken made whole, and ,, and ``
 * as quotation marks. NULL if that is the word itself. */
char *iq_spell(const char *word);
