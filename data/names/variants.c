#include "data/names/variants.h"

#include <string.h>

enum {
    SHORTEST_STEM = 3,
    SHORTEST_ACRONYM = 2,
    LONGEST_ACRONYM = 8,
    LONGEST_MINOR_WORD = 3 /* "für", "of", "des": an acronym may pass over it */
};

static bool is_apostrophe(gunichar c)
{
    return c == '\'' || c == U'’';
}

static void end_word(GStrvBuilder *words, GString *word)
{
    if (word->len > 0)
        g_strv_builder_add(words, word->str);
    g_string_truncate(word, 0);
}

GStrv iq_name_words(const char *name)
{
    g_autofree char *folded = g_utf8_casefold(name, -1);
    g_autofree char *text = g_utf8_normalize(folded, -1, G_NORMALIZE_NFKD);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_autoptr(GString) word = g_string_new(NULL);
    for (const char *p = text; *p; p = g_utf8_next_char(p)) {
        gunichar c = g_utf8_get_char(p);
        if (is_apostrophe(c) && g_str_equal(g_utf8_next_char(p), "s"))
            break;
        if (g_unichar_isalnum(c))
            g_string_append_unichar(word, c);
        else if (!is_apostrophe(c) && !g_unichar_iszerowidth(c) && c != U'\xAD')
            end_word(words, word);
    }
    end_word(words, word);
    return g_strv_builder_end(words);
}

static bool is_ending(const char *rest, IqKind kind)
{
    static const char *const endings[] = {"e", "n", "r", "m", "en", "er", "em", "es", NULL};
    return !*rest || g_str_equal(rest, "s") ||
           (kind != IQ_PERSON && g_strv_contains(endings, rest));
}

bool iq_name_words_agree(const char *a, const char *b, IqKind kind)
{
    size_t stem = 0;
    while (a[stem] && a[stem] == b[stem])
        stem++;
    if (!a[stem] && !b[stem])
        return true;
    return stem >= SHORTEST_STEM && is_ending(a + stem, kind) && is_ending(b + stem, kind);
}

static bool is_initial_of(const char *initial, const char *word)
{
    return !*g_utf8_next_char(initial) && g_str_has_prefix(word, initial);
}

/* Only the last word of a person's name is inflected: Andrea Berg is not Andreas Berg. */
static bool is_same_word(GStrv shorter, int i, GStrv fuller, int j)
{
    if (g_str_equal(shorter[i], fuller[j]))
        return true;
    if (!shorter[i + 1])
        return iq_name_words_agree(shorter[i], fuller[j], IQ_PERSON);
    return is_initial_of(shorter[i], fuller[j]);
}

static bool shortens_person(GStrv shorter, GStrv fuller)
{
    int i = 0, j = 0, last = (int)g_strv_length(shorter) - 1;
    for (; shorter[i] && fuller[j]; j++)
        i += is_same_word(shorter, i, fuller, j);
    return !shorter[i] && (is_same_word(shorter, 0, fuller, 0) ||
                           is_same_word(shorter, last, fuller, (int)g_strv_length(fuller) - 1));
}

static bool is_prefix(GStrv words, GStrv fuller, IqKind kind)
{
    for (; *words; words++, fuller++)
        if (!*fuller || !iq_name_words_agree(*words, *fuller, kind))
            return false;
    return true;
}

static bool spells_initials(const char *letters, GStrv words)
{
    for (; *words; words++)
        if (g_utf8_get_char(letters) == g_utf8_get_char(*words))
            letters = g_utf8_next_char(letters);
        else if (g_utf8_strlen(*words, -1) > LONGEST_MINOR_WORD)
            return false;
    return !*letters;
}

static bool is_acronym(GStrv shorter, GStrv fuller)
{
    g_autofree char *letters = g_strjoinv("", shorter);
    glong length = g_utf8_strlen(letters, -1);
    return length >= SHORTEST_ACRONYM && length <= LONGEST_ACRONYM &&
           spells_initials(letters, fuller);
}

bool iq_name_shortens(GStrv shorter, GStrv fuller, IqKind kind)
{
    if (!*shorter || !*fuller)
        return false;
    if (kind == IQ_PERSON)
        return shortens_person(shorter, fuller);
    for (GStrv rest = fuller; *rest; rest++)
        if (is_prefix(shorter, rest, kind))
            return true;
    return is_acronym(shorter, fuller);
}
