/* A word is a run of letters and digits, with the marks that join such runs and the full stop of an
 * abbreviation. Any other character stands alone. */
#include "data/segment/letters.h"
#include "data/segment/segment.h"

enum {
    LONGEST_ABBREVIATION = 24
};

typedef struct {
    const IqSegmenter *segmenter;
    const Letter *letters;
    int count;
} Text;

static gunichar at(const Text *text, int index)
{
    return index >= 0 && index < text->count ? text->letters[index].c : ' ';
}

static bool is_one_of(gunichar c, const char *set)
{
    return g_utf8_strchr(set, -1, c) != NULL;
}

/* The first characters of a range, which is enough to look it up. */
static char *spell(const Text *text, int begin, int end)
{
    GString *word = g_string_new(NULL);
    for (int i = begin; i < MIN(end, begin + LONGEST_ABBREVIATION); i++)
        g_string_append_unichar(word, at(text, i));
    return g_string_free(word, FALSE);
}

static int skip(const Text *text, int index, gboolean (*wanted)(gunichar))
{
    while (index < text->count && wanted(at(text, index)))
        index++;
    return index;
}

static bool is_listed(const Text *text, int begin, int end, const char *const *words)
{
    g_autofree char *word = spell(text, begin, end);
    return g_strv_contains(words, word);
}

/* As in Anwohner:innen and jede:r. */
static bool gender_ending_at(const Text *text, int begin)
{
    static const char *const endings[] = {"in", "e", "r", "n", "m", "s", "er", "en", NULL};
    g_autofree char *start = spell(text, begin, begin + (int)strlen("innen"));
    return g_str_equal(start, "innen") ||
           is_listed(text, begin, skip(text, begin, g_unichar_isalpha), endings);
}

/* A full stop that has lost its space, as in "zu.Die" and "USA.Die", but not "z.B." */
static bool parts_sentences(const Text *text, int index)
{
    return iq_is_word_character(at(text, index - 2)) && g_unichar_isupper(at(text, index + 1)) &&
           (g_unichar_islower(at(text, index - 1)) || g_unichar_islower(at(text, index + 2)));
}

/* Whether the character at `index` belongs inside a word, as in 3,5 or geht's or US-Armee. */
static bool joins(const Text *text, int index)
{
    gunichar before = at(text, index - 1), c = at(text, index), after = at(text, index + 1);
    if (!iq_is_word_character(after))
        return false;
    if (g_unichar_isdigit(before) && g_unichar_isdigit(after))
        return is_one_of(c, ".,:–'’");
    if (c == '.')
        return !parts_sentences(text, index);
    if (is_one_of(c, ":·"))
        return g_unichar_islower(before) && gender_ending_at(text, index + 1);
    return is_one_of(c, "-‐‑_@&+*'’‘´`");
}

static bool opener_follows(const Text *text, int index)
{
    int begin = skip(text, index, g_unichar_isspace);
    begin += is_one_of(at(text, begin), "„“\"»«");
    g_autofree char *word = spell(text, begin, skip(text, begin, g_unichar_isalpha));
    return begin >= text->count || g_hash_table_contains(text->segmenter->openers, word);
}

static bool is_ordinal(const char *word)
{
    size_t digits = strspn(word, "0123456789"), roman = strspn(word, "IVX");
    size_t month = digits > 0 && word[digits] == '.' ? strspn(word + digits + 1, "0123456789") : 0;
    return (digits > 0 && digits <= 3 && g_str_equal(word + digits, ".")) ||
           (roman > 0 && g_str_equal(word + roman, ".")) ||
           (digits <= 2 && month > 0 && month <= 2 && g_str_equal(word + digits + 1 + month, "."));
}

/* Whether the word before a number shows that it is no ordinal, as in "auf Platz 3." */
static bool follows_counting_word(const Text *text, int number)
{
    static const char *const words[] = {"Platz",   "Rang",  "Seite",  "Nummer",  "Gleis",
                                        "Linie",   "Stufe", "Absatz", "Artikel", "Paragraf",
                                        "Kapitel", "rund",  "knapp",  "fast",    NULL};
    int begin = number - 1;
    while (g_unichar_isalpha(at(text, begin - 1)))
        begin--;
    return at(text, number - 1) == ' ' && is_listed(text, begin, number - 1, words);
}

/* Whether the full stop at `end` belongs to the word before it. */
static bool keeps_full_stop(const Text *text, int begin, int end)
{
    if (at(text, end + 1) == '.' && at(text, end + 2) == '.')
        return false;
    int last = end;
    while (last > begin && iq_is_word_character(at(text, last - 1)))
        last--;
    g_autofree char *word = spell(text, begin, end + 1), *ending = spell(text, last, end + 1);
    if (is_ordinal(word))
        return !opener_follows(text, end + 1) && !follows_counting_word(text, begin) &&
               !is_one_of(at(text, end + 1), "“”\"»«");
    bool is_initial = end - last == 1 && g_unichar_isalpha(at(text, last));
    return is_initial || g_hash_table_contains(text->segmenter->abbreviations, ending) ||
           g_hash_table_contains(text->segmenter->abbreviations, word) ||
           g_str_has_suffix(ending, "str.");
}

/* It ends at a bracket that it has not opened, such as that of a Markdown link. */
static int end_of_address(const Text *text, int begin)
{
    int end = begin;
    for (int open = 0; !is_one_of(at(text, end), " „“”\"»«<>"); end++) {
        open += is_one_of(at(text, end), "([") - is_one_of(at(text, end), ")]");
        if (open < 0)
            break;
    }
    while (is_one_of(at(text, end - 1), ".,;:!?'‘’"))
        end--;
    return end;
}

static int end_of_word(const Text *text, int begin)
{
    int end = skip(text, begin, iq_is_word_character);
    if (at(text, end) == ':' && at(text, end + 1) == '/' && at(text, end + 2) == '/')
        return end_of_address(text, begin);
    while (joins(text, end))
        end = skip(text, end + 1, iq_is_word_character);
    bool open_compound = at(text, end) == '-' && is_one_of(at(text, end + 1), " ,");
    return end + (open_compound || (at(text, end) == '.' && keeps_full_stop(text, begin, end)));
}

/* Two commas before a word, and not behind one, are a typewriter's „. */
static bool opens_with_commas(const Text *text, int begin)
{
    return at(text, begin) == ',' && at(text, begin + 1) == ',' &&
           is_one_of(at(text, begin - 1), " ([:.") && !is_one_of(at(text, begin + 2), " ,");
}

static int end_of_token(const Text *text, int begin)
{
    gunichar c = at(text, begin);
    if (iq_is_word_character(c))
        return end_of_word(text, begin);
    if (c == '-' && iq_is_word_character(at(text, begin + 1)))
        return end_of_word(text, begin + 1);
    int end = begin + 1 + opens_with_commas(text, begin);
    while (is_one_of(c, ".-=*_'`´‚‘’") && at(text, end) == c)
        end++;
    return end;
}

void iq_segment_words(const IqSegmenter *segmenter, IqDocument *document, const GArray *cuts)
{
    g_autoptr(GArray) letters = iq_read_letters(document->text);
    Text text = {segmenter, (const Letter *)(void *)letters->data, iq_len(letters)};
    for (int begin = 0, end, cut = 0; (begin = skip(&text, begin, g_unichar_isspace)) < text.count;
         begin = end) {
        end = end_of_token(&text, begin);
        IqRange token = {text.letters[begin].begin, text.letters[end - 1].end};
        for (; cuts && cut < iq_len(cuts) && iq_ints(cuts)[cut] < token.end; cut++)
            if (iq_ints(cuts)[cut] > token.begin) {
                iq_document_add_token(document, (IqRange){token.begin, iq_ints(cuts)[cut]}, NULL);
                token.begin = iq_ints(cuts)[cut];
                document->misaligned++;
            }
        iq_document_add_token(document, token, NULL);
    }
}
