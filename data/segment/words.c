/* A word is a run of letters and digits, with the marks that join such runs and the full stop of an
 * abbreviation; its language may cut it into pieces. Any other character stands alone. */
#include "data/segment/full_stops.h"
#include "data/segment/pieces.h"

static gunichar at(const Letters *text, int index)
{
    return iq_letter(text, index);
}

static bool is_one_of(gunichar c, const char *set)
{
    return g_utf8_strchr(set, -1, c) != NULL;
}

/* As in Anwohner:innen and jede:r. Behind an ending that is listed with a *, the word may go on. */
static bool gender_ending_at(const Letters *text, int begin)
{
    int end = iq_letters_skip(text, begin, g_unichar_isalpha);
    Key ending = iq_letters_key(text, begin, end);
    bool found = iq_language_lists(text->language, IQ_LIST_GENDER_ENDINGS, ending.text);
    for (size_t size = strlen(ending.text); !found && size > 0; size--) {
        g_autofree char *start = g_strdup_printf("%.*s*", (int)size, ending.text);
        found = iq_language_lists(text->language, IQ_LIST_GENDER_ENDINGS, start);
    }
    return found;
}

/* A full stop that has lost its space, as in "zu.Die" and "USA.Die", but not "z.B." */
static bool parts_sentences(const Letters *text, int index)
{
    return iq_is_word_character(at(text, index - 2)) && g_unichar_isupper(at(text, index + 1)) &&
           (g_unichar_islower(at(text, index - 1)) || g_unichar_islower(at(text, index + 2)));
}

/* Whether the character at `index` belongs inside a word, as in 3,5 or geht's or US-Armee. */
static bool joins(const Letters *text, int index)
{
    gunichar before = at(text, index - 1), c = at(text, index), after = at(text, index + 1);
    if (c == ' ' || !iq_is_word_character(after))
        return false;
    if (g_unichar_isdigit(before) && g_unichar_isdigit(after))
        return iq_language_lists_character(text->language, IQ_LIST_INSIDE_NUMBERS, c);
    if (c == '.')
        return !parts_sentences(text, index);
    if (is_one_of(c, ":·"))
        return g_unichar_islower(before) && gender_ending_at(text, index + 1);
    return is_one_of(c, "-‐‑_@&+*'’‘´`");
}

/* It ends at a bracket that it has not opened, such as that of a Markdown link. */
static int end_of_address(const Letters *text, int begin)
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

/* Its first character may be a hyphen. Adds the letters at which it is cut to `pieces`. */
static int end_of_word(const IqSegmenter *segmenter, const Letters *text, int begin, GArray *pieces)
{
    int first = begin + (at(text, begin) == '-');
    int end = iq_letters_skip(text, first, iq_is_word_character);
    if (at(text, end) == ':' && at(text, end + 1) == '/' && at(text, end + 2) == '/')
        return end_of_address(text, first);
    while (joins(text, end))
        end = iq_letters_skip(text, end + 1, iq_is_word_character);
    if (iq_cut_word(text, begin, end, pieces))
        return end;
    bool open_compound = at(text, end) == '-' && is_one_of(at(text, end + 1), " ,");
    return end + (open_compound ||
                  (at(text, end) == '.' && iq_keeps_full_stop(segmenter, text, first, end)));
}

/* Two commas before a word, and not behind one, are a typewriter's „. */
static bool opens_with_commas(const Letters *text, int begin)
{
    return at(text, begin) == ',' && at(text, begin + 1) == ',' &&
           is_one_of(at(text, begin - 1), " ([:.") && !is_one_of(at(text, begin + 2), " ,");
}

/* As in "Bahnhof und -steig", unless the language opens speech with one. */
static bool opens_with_hyphen(const Letters *text, int begin)
{
    return at(text, begin) == '-' && iq_is_word_character(at(text, begin + 1)) &&
           !iq_language_lists(text->language, IQ_LIST_DIALOGUE_DASHES, "-");
}

static int end_of_token(const IqSegmenter *segmenter, const Letters *text, int begin,
                        GArray *pieces)
{
    gunichar c = at(text, begin);
    if (iq_is_word_character(c) || opens_with_hyphen(text, begin)) {
        int elided = iq_end_of_elision(text, begin);
        return elided > begin ? elided : end_of_word(segmenter, text, begin, pieces);
    }
    int end = begin + 1 + opens_with_commas(text, begin);
    while (is_one_of(c, ".-=*_'`´‚‘’") && at(text, end) == c)
        end++;
    return end;
}

/* `*next` is the index of the first cut that no token has passed. */
static void add_token(IqDocument *document, IqRange token, const GArray *cuts, int *next)
{
    for (; cuts && *next < iq_len(cuts) && iq_ints(cuts)[*next] < token.end; ++*next) {
        int cut = iq_ints(cuts)[*next];
        if (cut > token.begin) {
            iq_document_add_token(document, (IqRange){token.begin, cut}, NULL);
            token.begin = cut;
            document->misaligned++;
        }
    }
    iq_document_add_token(document, token, NULL);
}

void iq_segment_words(const IqSegmenter *segmenter, IqDocument *document, const GArray *cuts)
{
    g_auto(Letters) text = iq_letters_read(document->text, iq_language_rules(document->language));
    g_autoptr(GArray) ends = iq_ints_new();
    for (int begin = 0, next_cut = 0;
         (begin = iq_letters_skip(&text, begin, g_unichar_isspace)) < text.count;) {
        g_array_set_size(ends, 0);
        iq_ints_push(ends, end_of_token(segmenter, &text, begin, ends));
        for (int i = 0; i < iq_len(ends); begin = iq_ints(ends)[i++]) {
            IqRange token = {text.items[begin].begin, text.items[iq_ints(ends)[i] - 1].end};
            add_token(document, token, cuts, &next_cut);
        }
    }
}
