/* A text as a reader sees it, however it was typed and wrapped. */
#pragma once

#include "data/segment/language.h"
#include "data/spelling.h"

enum {
    IQ_LONGEST_ENTRY = 24, /* letters; what a list holds is shorter */
    IQ_CHARACTER_BYTES = 4
};

/* A visible character, composed with the accents that follow it; or ' ' for any white space. */
typedef struct {
    gunichar c;
    int begin, end; /* code points in the text */
} Letter;

typedef struct {
    const IqLanguage *language;
    Letter *items;
    int count;
} Letters;

/* The line break in a hyphenated word is left out. */
Letters iq_letters_read(const char *text, const IqLanguage *language);
void iq_letters_clear(Letters *letters);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Letters, iq_letters_clear)

/* There is space all around the text. */
static inline gunichar iq_letter(const Letters *letters, int index)
{
    return index >= 0 && index < letters->count ? letters->items[index].c : ' ';
}

static inline int iq_letters_skip(const Letters *letters, int index, gboolean (*wanted)(gunichar))
{
    while (index < letters->count && wanted(letters->items[index].c))
        index++;
    return index;
}

/* The first letters of a range, which are enough to look it up. */
typedef struct {
    char text[IQ_LONGEST_ENTRY * IQ_CHARACTER_BYTES + 1];
} Key;

Key iq_letters_key(const Letters *letters, int begin, int end);
/* In lower case, and with ' and - for any apostrophe and hyphen. */
Key iq_letters_plain_key(const Letters *letters, int begin, int end);

static inline gboolean iq_is_word_character(gunichar c)
{
    return c < 0x80 ? g_ascii_isalnum(c) : g_unichar_isalnum(c) || c == IQ_LOST_CHARACTER;
}

static inline gunichar iq_plain_mark(gunichar c)
{
    if (c == U'’' || c == U'‘' || c == U'´' || c == '`')
        return '\'';
    return c == U'‐' || c == U'‑' ? '-' : c;
}
