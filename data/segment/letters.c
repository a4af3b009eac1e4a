#include "data/segment/letters.h"

enum {
    ZERO_WIDTH_SPACE = 0x200B,
    JOINER = 0x200D,
    FIRST_SKIN_TONE = 0x1F3FB,
    LAST_SKIN_TONE = 0x1F3FF
};

/* As in "Ein- und Ausfuhr", where the hyphen breaks no word. */
static bool opens_with_conjunction(const char *text)
{
    static const char *const conjunctions[] = {"und",  "oder", "bzw", "sowie", "bis", "als", "wie",
                                               "noch", "and",  "or",  "to",    "et",  "ou",  NULL};
    const char *end = text;
    while (g_unichar_isalpha(g_utf8_get_char(end)))
        end = g_utf8_next_char(end);
    g_autofree char *word = g_strndup(text, end - text);
    return g_strv_contains(conjunctions, word);
}

/* `text` follows a hyphen. Where its word goes on in the next line; else `text` itself. */
static const char *skip_line_break(const char *text)
{
    const char *end = text + strspn(text, " \t"), *rest = end + (*end == '\r');
    rest += *rest == '\n';
    if (rest == end)
        return text;
    rest += strspn(rest, " \t");
    return g_unichar_isalpha(g_utf8_get_char(rest)) && !opens_with_conjunction(rest) ? rest : text;
}

static bool continues_letter(gunichar previous, gunichar c)
{
    return g_unichar_ismark(c) || (c >= FIRST_SKIN_TONE && c <= LAST_SKIN_TONE) ||
           (previous == JOINER && g_unichar_type(c) == G_UNICODE_OTHER_SYMBOL);
}

static void add_character(GArray *letters, gunichar previous, Letter next)
{
    Letter *last = letters->len > 0 ? &g_array_index(letters, Letter, letters->len - 1) : NULL;
    if (last && last->c != ' ' && continues_letter(previous, next.c)) {
        gunichar composed;
        last->c = g_unichar_compose(last->c, next.c, &composed) ? composed : last->c;
        last->end = next.end;
        return;
    }
    if (g_unichar_isspace(next.c) || g_unichar_iscntrl(next.c) || next.c == ZERO_WIDTH_SPACE)
        next.c = ' ';
    if (!iq_is_invisible(next.c))
        g_array_append_val(letters, next);
}

GArray *iq_read_letters(const char *text)
{
    GArray *letters = g_array_new(FALSE, FALSE, sizeof(Letter));
    gunichar previous = 0;
    for (int offset = 0; *text;) {
        const char *start = text;
        gunichar c = iq_read_character(&text);
        int end = offset + (int)g_utf8_pointer_to_offset(start, text);
        add_character(letters, previous, (Letter){c, offset, end});
        const char *rest =
            iq_is_hyphen(c) && iq_is_word_character(previous) ? skip_line_break(text) : text;
        offset = end + (int)(rest - text);
        text = rest;
        previous = c;
    }
    return letters;
}
