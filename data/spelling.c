#include "data/spelling.h"

#include <libxml/HTMLparser.h>

enum {
    LONGEST_ENTITY = 10,
    LAST_CHARACTER = 0x10FFFF,
    /* HTML reads these numbers, which Unicode leaves to controls, as Windows did. */
    FIRST_WINDOWS_BYTE = 0x80,
    LAST_WINDOWS_BYTE = 0x9F
};

static gunichar decode_number(const char *digits)
{
    bool is_hex = g_ascii_tolower(*digits) == 'x';
    guint64 number;
    if (!g_ascii_string_to_unsigned(digits + is_hex, is_hex ? 16 : 10, 1, LAST_CHARACTER, &number,
                                    NULL))
        return 0;
    if (number < FIRST_WINDOWS_BYTE || number > LAST_WINDOWS_BYTE)
        return g_unichar_validate(number) ? number : 0;
    g_autofree char *text =
        g_convert(&(char){(char)number}, 1, "UTF-8", "CP1252", NULL, NULL, NULL);
    return text ? g_utf8_get_char(text) : 0;
}

/* `name` is what stands between & and ;. 0 if it names nothing. */
static gunichar decode_entity(const char *name)
{
    if (*name == '#')
        return decode_number(name + 1);
    const htmlEntityDesc *entity = htmlEntityLookup((const xmlChar *)name);
    return entity ? entity->value : 0;
}

gunichar iq_read_character(const char **text)
{
    const char *start = *text;
    const char *end = *start == '&' ? memchr(start, ';', strnlen(start, LONGEST_ENTITY + 1)) : NULL;
    g_autofree char *name = end ? g_strndup(start + 1, end - start - 1) : NULL;
    gunichar decoded = name ? decode_entity(name) : 0;
    *text = decoded ? end + 1 : g_utf8_next_char(start);
    return decoded ? decoded : g_utf8_get_char(start);
}

char *iq_visible(const char *word)
{
    g_autoptr(GString) visible = g_string_new(NULL);
    for (const char *c = word; *c; c = g_utf8_next_char(c))
        if (!iq_is_invisible(g_utf8_get_char(c)))
            g_string_append_unichar(visible, g_utf8_get_char(c));
    return g_utf8_normalize(visible->str, -1, G_NORMALIZE_NFC);
}

static const char *skip_spaces(const char *text)
{
    while (g_unichar_isspace(g_utf8_get_char(text)))
        text = g_utf8_next_char(text);
    return text;
}

/* Between small letters the hyphen came with the break; in "US-Armee" it was there before. */
static char *decode_and_mend(const char *word)
{
    GString *mended = g_string_new(NULL);
    for (gunichar previous = 0, c; *word; previous = c) {
        c = iq_read_character(&word);
        const char *rest = iq_is_hyphen(c) ? skip_spaces(word) : word;
        if (rest == word || !g_unichar_islower(previous) ||
            !g_unichar_islower(g_utf8_get_char(rest)))
            g_string_append_unichar(mended, c);
        word = rest;
    }
    return g_string_free(mended, FALSE);
}

static const char *typewriter_mark(const char *word)
{
    static const char *const marks[][2] = {{",,", "„"},  {"‚‚", "„"},  {"``", "\""},
                                           {"´´", "\""}, {"‘‘", "\""}, {"’’", "\""}};
    for (size_t m = 0; m < G_N_ELEMENTS(marks); m++)
        if (g_str_equal(word, marks[m][0]))
            return marks[m][1];
    return NULL;
}

char *iq_spell(const char *word)
{
    if (g_str_is_ascii(word) && !strpbrk(word, "&-,`"))
        return NULL;
    g_autofree char *mended = decode_and_mend(word);
    const char *mark = typewriter_mark(mended);
    g_autofree char *spelling = mark ? g_strdup(mark) : iq_visible(mended);
    return g_str_equal(spelling, word) ? NULL : g_steal_pointer(&spelling);
}
