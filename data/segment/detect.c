/* Each common word is a vote for the one language that lists it. */
#include "data/segment/detect.h"

#include "data/segment/letters.h"

enum {
    /* The winner needs this many votes, and some more for each of the runner-up's. */
    LEAST_VOTES = 3,
    VOTES_AGAINST_ONE = 2,
    /* About every third word of running text votes. Far fewer are a title or a quotation within
     * another language. */
    MOST_WORDS_FOR_A_VOTE = 8
};

/* The index of the language, or -1. The neutral rules yield to any other. */
static int find_voter(const IqLanguage *languages, int count, const char *word)
{
    int found = -1, neutral = -1;
    for (int i = 0; i < count; i++) {
        if (!iq_language_lists(&languages[i], IQ_LIST_COMMON_WORDS, word))
            continue;
        if (languages[i].code && found >= 0)
            return -1;
        *(languages[i].code ? &found : &neutral) = i;
    }
    return found >= 0 ? found : neutral;
}

/* Returns the number of words. */
static int count_votes(const char *text, const IqLanguage *languages, int count, int *votes)
{
    g_auto(Letters) letters = iq_letters_read(text, iq_language_rules(NULL));
    int words = 0;
    for (int begin = 0, end; begin < letters.count; begin = end + 1) {
        end = iq_letters_skip(&letters, begin, iq_is_word_character);
        if (end == begin || g_unichar_isdigit(iq_letter(&letters, begin)))
            continue;
        Key word = iq_letters_plain_key(&letters, begin, end);
        int voter = find_voter(languages, count, word.text);
        if (voter >= 0)
            votes[voter]++;
        words++;
    }
    return words;
}

static const char *detect(const char *text)
{
    int count, best = 0, against = 0;
    const IqLanguage *languages = iq_languages(&count);
    g_autofree int *votes = g_new0(int, count);
    int words = count_votes(text, languages, count, votes);
    for (int i = 1; i < count; i++) {
        against = MAX(against, MIN(votes[i], votes[best]));
        best = votes[i] > votes[best] ? i : best;
    }
    bool is_clear = votes[best] >= LEAST_VOTES + VOTES_AGAINST_ONE * against &&
                    votes[best] * MOST_WORDS_FOR_A_VOTE >= words;
    return is_clear ? languages[best].code : NULL;
}

void iq_document_find_language(IqDocument *document)
{
    const char *name = cJSON_GetStringValue(cJSON_GetObjectItem(document->extra, IQ_LANGUAGE_KEY));
    if (!document->language && name)
        document->language = iq_language_code(name);
    if (!document->language && document->text)
        document->language = detect(document->text);
}
