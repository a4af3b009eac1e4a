#include "data/segment/full_stops.h"

static bool is_one_of(gunichar c, const char *set)
{
    return g_utf8_strchr(set, -1, c) != NULL;
}

static bool is_listed(const Letters *letters, IqList list, int begin, int end)
{
    Key key = iq_letters_key(letters, begin, end);
    return iq_language_lists(letters->language, list, key.text);
}

static bool opener_follows(const Letters *letters, int index)
{
    int begin = iq_letters_skip(letters, index, g_unichar_isspace);
    begin += is_one_of(iq_letter(letters, begin), "„“\"»«");
    return begin >= letters->count || is_listed(letters, IQ_LIST_OPENERS, begin,
                                                iq_letters_skip(letters, begin, g_unichar_isalpha));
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
static bool follows_counting_word(const Letters *letters, int number)
{
    int begin = number - 1;
    while (g_unichar_isalpha(iq_letter(letters, begin - 1)))
        begin--;
    return iq_letter(letters, number - 1) == ' ' &&
           is_listed(letters, IQ_LIST_COUNTING_WORDS, begin, number - 1);
}

static bool is_abbreviation(const IqSegmenter *segmenter, const IqLanguage *language,
                            const char *word)
{
    return iq_language_lists(language, IQ_LIST_ABBREVIATIONS, word) ||
           g_hash_table_contains(segmenter->abbreviations, word);
}

static bool has_abbreviated_ending(const IqLanguage *language, const char *word)
{
    for (; *word && iq_language_uses(language, IQ_LIST_ABBREVIATED_ENDINGS); word++)
        if (iq_language_lists(language, IQ_LIST_ABBREVIATED_ENDINGS, word))
            return true;
    return false;
}

static bool number_follows(const Letters *letters, int index)
{
    return g_unichar_isdigit(iq_letter(letters, index + (iq_letter(letters, index) == ' ')));
}

bool iq_keeps_full_stop(const IqSegmenter *segmenter, const Letters *letters, int begin, int end)
{
    const IqLanguage *language = letters->language;
    if (iq_letter(letters, end + 1) == '.' && iq_letter(letters, end + 2) == '.')
        return false;
    int last = end;
    while (last > begin && iq_is_word_character(iq_letter(letters, last - 1)))
        last--;
    Key word = iq_letters_key(letters, begin, end + 1);
    Key ending = iq_letters_key(letters, last, end + 1);
    if (language->has_ordinals && is_ordinal(word.text))
        return !opener_follows(letters, end + 1) && !follows_counting_word(letters, begin) &&
               !is_one_of(iq_letter(letters, end + 1), "“”\"»«");
    bool is_initial = end - last == 1 && g_unichar_isalpha(iq_letter(letters, last)) &&
                      !is_listed(letters, IQ_LIST_ONE_LETTER_WORDS, begin, end);
    return is_initial || is_abbreviation(segmenter, language, ending.text) ||
           is_abbreviation(segmenter, language, word.text) ||
           has_abbreviated_ending(language, ending.text) ||
           (iq_language_lists(language, IQ_LIST_BEFORE_NUMBERS, word.text) &&
            number_follows(letters, end + 1));
}
