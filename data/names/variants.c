#include "data/names/variants.h"

#include "data/segment/letters.h"

#include <string.h>

enum {
    SHORTEST_STEM = 3,
    SHORTEST_ACRONYM = 2,
    LONGEST_ACRONYM = 8,
    MOST_WORDS_IN_ACRONYM = 12,
    LONGEST_MINOR_WORD = 3 /* "für", "of", "des": an acronym may pass over it */
};

static bool is_apostrophe(gunichar c)
{
    return iq_plain_mark(c) == '\'' || c == U'ʼ';
}

/* Unicode does not decompose these, but newspapers spell Wałęsa and Yıldırım either way. */
static gunichar without_stroke(gunichar c)
{
    static const gunichar pairs[][2] = {{U'ł', 'l'}, {U'ø', 'o'}, {U'đ', 'd'}, {U'ı', 'i'}};
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++)
        if (pairs[i][0] == c)
            return pairs[i][1];
    return c;
}

static void end_word(GStrvBuilder *words, GString *word)
{
    if (word->len > 0)
        g_strv_builder_add(words, word->str);
    g_string_truncate(word, 0);
}

GStrv iq_name_words(const char *name)
{
    g_autoptr(GString) plain = g_string_new(name);
    g_string_replace(plain, "´", "'", 0); /* which would decompose into a space */
    g_autofree char *decomposed = g_utf8_normalize(plain->str, -1, G_NORMALIZE_NFKD);
    g_autofree char *text = g_utf8_casefold(decomposed, -1);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_autoptr(GString) word = g_string_new(NULL);
    for (const char *p = text; *p; p = g_utf8_next_char(p)) {
        gunichar c = g_utf8_get_char(p);
        if (is_apostrophe(c) && g_str_equal(g_utf8_next_char(p), "s"))
            break;
        if (is_apostrophe(c) || g_unichar_iszerowidth(c) || c == IQ_SOFT_HYPHEN)
            continue;
        /* The marks that take room are the vowels of Indian scripts. */
        if (g_unichar_isalnum(c) || g_unichar_type(c) == G_UNICODE_SPACING_MARK)
            g_string_append_unichar(word, without_stroke(c));
        else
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

/* Only the last word of a person's name is inflected: neither Andrea Berg nor Andrea is Andreas
 * Berg. */
static bool is_same_word(GStrv shorter, int i, GStrv fuller, int j)
{
    if (g_str_equal(shorter[i], fuller[j]))
        return true;
    /* "Anna M." is how papers spare a name, but a lone letter is none. */
    if (is_initial_of(shorter[i], fuller[j]))
        return shorter[1] != NULL;
    bool is_last = !shorter[i + 1] && (!fuller[j + 1] || g_str_has_prefix(shorter[i], fuller[j]));
    return is_last && iq_name_words_agree(shorter[i], fuller[j], IQ_PERSON);
}

static bool shortens_person(GStrv shorter, GStrv fuller)
{
    int i = 0, last = (int)g_strv_length(shorter) - 1, end = (int)g_strv_length(fuller);
    for (int j = 0; i <= last && j < end; j++)
        i += is_same_word(shorter, i, fuller, j);
    return i > last &&
           (is_same_word(shorter, 0, fuller, 0) || is_same_word(shorter, last, fuller, end - 1));
}

static bool is_prefix(GStrv words, GStrv fuller, IqKind kind)
{
    for (; *words; words++, fuller++)
        if (!*fuller || !iq_name_words_agree(*words, *fuller, kind))
            return false;
    return true;
}

/* A minor word may give a letter or not: the "der" of "Bund der Deutschen Katholischen Jugend"
 * gives none. It recurs once for each letter. */
static bool spells_initials(const char *letters, GStrv words)
{
    for (; *words; words++) {
        if (g_utf8_get_char(letters) == g_utf8_get_char(*words) &&
            spells_initials(g_utf8_next_char(letters), words + 1))
            return true;
        if (g_utf8_strlen(*words, -1) > LONGEST_MINOR_WORD)
            return false;
    }
    return !*letters;
}

static bool is_acronym(GStrv shorter, GStrv fuller)
{
    g_autofree char *letters = g_strjoinv("", shorter);
    glong length = g_utf8_strlen(letters, -1);
    return length >= SHORTEST_ACRONYM && length <= LONGEST_ACRONYM &&
           g_strv_length(fuller) <= MOST_WORDS_IN_ACRONYM && spells_initials(letters, fuller);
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
