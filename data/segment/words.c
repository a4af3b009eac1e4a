/* A word is a run of letters and digits, with the marks that join such runs and the full stop of an
 * abbreviation. Any other character stands alone. */
#include "data/segment/segment.h"

enum {
    LONGEST_ABBREVIATION = 24
};

/* A visible character, composed with the accents that follow it. */
typedef struct {
    gunichar c;
    int begin, end; /* code points in the text */
} Letter;

typedef struct {
    const IqSegmenter *segmenter;
    const Letter *letters;
    int count;
} Text;

static GArray *read_letters(const char *text)
{
    const gunichar joiner = 0x200D, zero_width_space = 0x200B;
    GArray *letters = g_array_new(FALSE, FALSE, sizeof(Letter));
    gunichar previous = 0;
    for (int offset = 0; *text; text = g_utf8_next_char(text), offset++) {
        gunichar c = g_utf8_get_char(text);
        Letter *last = letters->len > 0 ? &g_array_index(letters, Letter, letters->len - 1) : NULL;
        bool is_space = g_unichar_isspace(c) || g_unichar_iscntrl(c) || c == zero_width_space;
        bool continues_emoji = (c >= 0x1F3FB && c <= 0x1F3FF) ||
                               (previous == joiner && g_unichar_type(c) == G_UNICODE_OTHER_SYMBOL);
        if (last && last->c != ' ' && (g_unichar_ismark(c) || continues_emoji)) {
            gunichar composed;
            last->c = g_unichar_compose(last->c, c, &composed) ? composed : last->c;
            last->end = offset + 1;
        } else if (is_space || !iq_is_invisible(c)) {
            g_array_append_vals(letters, (&(Letter){is_space ? ' ' : c, offset, offset + 1}), 1);
        }
        previous = c;
    }
    return letters;
}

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

/* Whether the character at `index` belongs inside a word, as in 3,5 or geht's or US-Armee. */
static bool joins(const Text *text, int index)
{
    gunichar before = at(text, index - 1), c = at(text, index), after = at(text, index + 1);
    if (!g_unichar_isalnum(after))
        return false;
    if (g_unichar_isdigit(before) && g_unichar_isdigit(after))
        return is_one_of(c, ".,:–'’");
    if (c == '.')
        return !(g_unichar_islower(before) && g_unichar_isupper(after)) ||
               !g_unichar_isalnum(at(text, index - 2));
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

/* Whether the full stop at `end` belongs to the word before it. */
static bool keeps_full_stop(const Text *text, int begin, int end)
{
    if (at(text, end + 1) == '.' && at(text, end + 2) == '.')
        return false;
    int last = end;
    while (last > begin && g_unichar_isalnum(at(text, last - 1)))
        last--;
    g_autofree char *word = spell(text, begin, end + 1), *ending = spell(text, last, end + 1);
    if (is_ordinal(word))
        return !opener_follows(text, end + 1) && !is_one_of(at(text, end + 1), "“”\"»«");
    bool is_initial = end - last == 1 && g_unichar_isalpha(at(text, last));
    return is_initial || g_hash_table_contains(text->segmenter->abbreviations, ending) ||
           g_hash_table_contains(text->segmenter->abbreviations, word) ||
           g_str_has_suffix(ending, "str.");
}

static int end_of_address(const Text *text, int begin)
{
    int end = begin;
    while (at(text, end) != ' ' && !is_one_of(at(text, end), "„“”\"»«<>"))
        end++;
    while (is_one_of(at(text, end - 1), ".,;:!?)]"))
        end--;
    return end;
}

static int end_of_word(const Text *text, int begin)
{
    int end = skip(text, begin, g_unichar_isalnum);
    if (at(text, end) == ':' && at(text, end + 1) == '/' && at(text, end + 2) == '/')
        return end_of_address(text, begin);
    while (joins(text, end))
        end = skip(text, end + 1, g_unichar_isalnum);
    bool open_compound = at(text, end) == '-' && is_one_of(at(text, end + 1), " ,");
    return end + (open_compound || (at(text, end) == '.' && keeps_full_stop(text, begin, end)));
}

static int end_of_token(const Text *text, int begin)
{
    gunichar c = at(text, begin);
    if (g_unichar_isalnum(c))
        return end_of_word(text, begin);
    if (c == '-' && g_unichar_isalnum(at(text, begin + 1)))
        return end_of_word(text, begin + 1);
    int end = begin + 1;
    while (is_one_of(c, ".-=*_'") && at(text, end) == c)
        end++;
    return end;
}

void iq_segment_words(const IqSegmenter *segmenter, IqDocument *document, const GArray *cuts)
{
    g_autoptr(GArray) letters = read_letters(document->text);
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
