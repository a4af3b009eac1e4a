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

static void add_voter(GHashTable *voters, const IqLanguage *language)
{
    g_autofree void **words =
        g_hash_table_get_keys_as_array(language->lists[IQ_LIST_COMMON_WORDS], NULL);
    for (void **word = words; *word; word++) {
        void *rival = NULL;
        bool is_taken = g_hash_table_lookup_extended(voters, *word, NULL, &rival);
        if (!is_taken || (rival && !((const IqLanguage *)rival)->code))
            g_hash_table_insert(voters, *word, (void *)language);
        else if (language->code)
            g_hash_table_insert(voters, *word, NULL);
    }
}

/* From each word to its language, or to NULL if it has two. The neutral rules yield to any other.
 */
static void *list_voters(G_GNUC_UNUSED void *unused)
{
    int count;
    const IqLanguage *languages = iq_languages(&count);
    GHashTable *voters = g_hash_table_new(g_str_hash, g_str_equal);
    for (int i = 0; i < count; i++)
        add_voter(voters, &languages[i]);
    return voters;
}

/* Returns the number of words. `votes` has a place for each of all the `languages`. */
static int count_votes(const char *text, const IqLanguage *languages, int *votes)
{
    static GOnce once = G_ONCE_INIT;
    GHashTable *voters = g_once(&once, list_voters, NULL);
    g_auto(Letters) letters = iq_letters_read(text, iq_language_rules(NULL));
    int words = 0;
    for (int begin = 0, end; begin < letters.count; begin = end + 1) {
        end = iq_letters_skip(&letters, begin, iq_is_word_character);
        if (end == begin || g_unichar_isdigit(iq_letter(&letters, begin)))
            continue;
        Key word = iq_letters_plain_key(&letters, begin, end);
        const IqLanguage *voter = g_hash_table_lookup(voters, word.text);
        if (voter)
            votes[voter - languages]++;
        words++;
    }
    return words;
}

static const char *detect(const char *text)
{
    int count, best = 0, against = 0;
    const IqLanguage *languages = iq_languages(&count);
    g_autofree int *votes = g_new0(int, count);
    int words = count_votes(text, languages, votes);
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
