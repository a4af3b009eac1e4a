#include "data/segment/letters.h"

enum {
    ZERO_WIDTH_SPACE = 0x200B,
    JOINER = 0x200D,
    FIRST_SKIN_TONE = 0x1F3FB,
    LAST_SKIN_TONE = 0x1F3FF
};

/* As in "Ein- und Ausfuhr", where the hyphen breaks no word. */
static bool opens_with_conjunction(const char *text, const IqLanguage *language)
{
    const char *end = text;
    while (g_unichar_isalpha(g_utf8_get_char(end)))
        end = g_utf8_next_char(end);
    g_autofree char *word = g_strndup(text, end - text);
    return iq_language_lists(language, IQ_LIST_CONJUNCTIONS, word);
}

/* `text` follows a hyphen. Where its word goes on in the next line; else `text` itself. */
static const char *skip_line_break(const char *text, const IqLanguage *language)
{
    const char *end = text + strspn(text, " \t"), *rest = end + (*end == '\r');
    rest += *rest == '\n';
    if (rest == end)
        return text;
    rest += strspn(rest, " \t");
    return g_unichar_isalpha(g_utf8_get_char(rest)) && !opens_with_conjunction(rest, language)
               ? rest
               : text;
}

static bool continues_letter(gunichar previous, gunichar c)
{
    return g_unichar_ismark(c) || (c >= FIRST_SKIN_TONE && c <= LAST_SKIN_TONE) ||
           (previous == JOINER && g_unichar_type(c) == G_UNICODE_OTHER_SYMBOL);
}

static void add_character(Letters *letters, gunichar previous, Letter next)
{
    Letter *last = letters->count > 0 ? &letters->items[letters->count - 1] : NULL;
    if (last && last->c != ' ' && continues_letter(previous, next.c)) {
        gunichar composed;
        last->c = g_unichar_compose(last->c, next.c, &composed) ? composed : last->c;
        last->end = next.end;
        return;
    }
    if (g_unichar_isspace(next.c) || g_unichar_iscntrl(next.c) || next.c == ZERO_WIDTH_SPACE)
        next.c = ' ';
    if (!iq_is_invisible(next.c))
        letters->items[letters->count++] = next;
}

Letters iq_letters_read(const char *text, const IqLanguage *language)
{
    Letters letters = {language, g_new(Letter, strlen(text) + 1)};
    gunichar previous = 0;
    for (int offset = 0; *text;) {
        if (g_ascii_isalnum(*text) || *text == ' ') { /* most letters need none of what follows */
            previous = (guchar)*text++;
            letters.items[letters.count++] = (Letter){previous, offset, offset + 1};
            offset++;
            continue;
        }
        const char *start = text;
        gunichar c = iq_read_character(&text);
        int end = offset + (int)g_utf8_pointer_to_offset(start, text);
        add_character(&letters, previous, (Letter){c, offset, end});
        bool may_break = iq_is_hyphen(c) && iq_is_word_character(previous);
        const char *rest = may_break ? skip_line_break(text, language) : text;
        offset = end + (int)(rest - text);
        text = rest;
        previous = c;
    }
    return letters;
}

void iq_letters_clear(Letters *letters)
{
    g_free(letters->items);
}

static Key spell_key(const Letters *letters, int begin, int end, bool is_plain)
{
    Key key;
    char *place = key.text;
    for (int i = begin; i < MIN(end, begin + IQ_LONGEST_ENTRY); i++) {
        gunichar c = iq_letter(letters, i);
        if (c >= 'a' && c <= 'z') /* the commonest case, without calls */
            *place++ = (char)c;
        else
            place += g_unichar_to_utf8(is_plain ? g_unichar_tolower(iq_plain_mark(c)) : c, place);
    }
    *place = '\0';
    return key;
}

Key iq_letters_key(const Letters *letters, int begin, int end)
{
    return spell_key(letters, begin, end, false);
}

Key iq_letters_plain_key(const Letters *letters, int begin, int end)
{
    return spell_key(letters, begin, end, true);
}
