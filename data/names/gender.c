#include "data/names/gender.h"

#include "data/segment/language.h"
#include "data/segment/letters.h"

enum {
    ARTICLE_REACH = 3, /* "die frühere grüne Abgeordnete" */
    ROLE_REACH = 2     /* "Meier, stellvertretende Sprecherin" */
};

static const char *spelling(const IqDocument *document, int token)
{
    bool exists = token >= 0 && token < iq_len(document->tokens);
    return exists ? iq_document_token(document, token)->spelling : "";
}

static bool is_capitalised(const IqDocument *document, int token)
{
    return g_unichar_isupper(g_utf8_get_char(spelling(document, token)));
}

/* An entry that begins with a star stands for all words that end with the rest. */
static bool is_listed(const IqDocument *document, int token, IqList list)
{
    const IqLanguage *language = iq_language_rules(document->language);
    g_autofree char *word = g_utf8_strdown(spelling(document, token), -1);
    bool found = iq_language_lists(language, list, word);
    bool is_noun = list >= IQ_LIST_FEMALE_WORDS && list <= IQ_LIST_EITHER_WORDS;
    for (size_t length = strlen(word), i = 1;
         is_noun && !found && i <= MIN(length, IQ_LONGEST_ENTRY - 1); i++) {
        char ending[IQ_LONGEST_ENTRY + 1] = "*";
        memcpy(ending + 1, word + length - i, i);
        found = iq_language_lists(language, list, ending);
    }
    return found;
}

static IqGender listed_gender(const IqDocument *document, int token, IqList female, IqList male)
{
    return is_listed(document, token, female) ? IQ_FEMALE
           : is_listed(document, token, male) ? IQ_MALE
                                              : IQ_NO_GENDER;
}

static IqGender article_gender(const IqDocument *document, int token)
{
    return listed_gender(document, token, IQ_LIST_FEMALE_ARTICLES, IQ_LIST_MALE_ARTICLES);
}

static IqGender pronoun_gender(const IqDocument *document, int token)
{
    return listed_gender(document, token, IQ_LIST_FEMALE_PRONOUNS, IQ_LIST_MALE_PRONOUNS);
}

IqTitle iq_name_title(const IqDocument *document, IqRange name)
{
    int token = name.begin - 1;
    return is_listed(document, token, IQ_LIST_MALE_TITLES)     ? IQ_MALE_TITLE
           : is_listed(document, token, IQ_LIST_FEMALE_TITLES) ? IQ_FEMALE_TITLE
           : is_listed(document, token, IQ_LIST_MAIDEN_TITLES) ? IQ_MAIDEN_TITLE
                                                               : IQ_NO_TITLE;
}

/* Behind a noun, "der" may be a plural: "nach Angaben der Forscher". */
static IqGender article_before(const IqDocument *document, int noun)
{
    for (int t = noun - 1; t >= noun - ARTICLE_REACH; t--)
        if (article_gender(document, t))
            return is_capitalised(document, t - 1) ? IQ_NO_GENDER : article_gender(document, t);
    return IQ_NO_GENDER;
}

/* Where articles have a gender, one must show that a male word is no plural. */
static IqGender noun_gender(const IqDocument *document, int token, bool is_singular)
{
    if (is_listed(document, token, IQ_LIST_EITHER_WORDS))
        return article_before(document, token);
    IqGender gender = listed_gender(document, token, IQ_LIST_FEMALE_WORDS, IQ_LIST_MALE_WORDS);
    bool may_be_plural =
        gender == IQ_MALE && !is_singular &&
        iq_language_uses(iq_language_rules(document->language), IQ_LIST_MALE_ARTICLES) &&
        article_before(document, token) != IQ_MALE;
    return may_be_plural ? IQ_NO_GENDER : gender;
}

/* With an article or a name, the role is rather the subject of a new clause. */
static IqGender apposition_gender(const IqDocument *document, int comma)
{
    if (!g_str_equal(spelling(document, comma), ",") || article_gender(document, comma + 1))
        return IQ_NO_GENDER;
    for (int t = comma + 1; t <= comma + ROLE_REACH; t++)
        if (noun_gender(document, t, true))
            return is_capitalised(document, t + 1) ? IQ_NO_GENDER : noun_gender(document, t, true);
    return IQ_NO_GENDER;
}

IqGender iq_name_gender(const IqDocument *document, IqRange name)
{
    IqTitle title = iq_name_title(document, name);
    if (title)
        return title == IQ_MALE_TITLE ? IQ_MALE : IQ_FEMALE;
    IqGender gender = noun_gender(document, name.begin - 1, true);
    return gender ? gender : apposition_gender(document, name.end);
}

static bool is_possessor(const IqDocument *document, int token)
{
    return g_str_equal(spelling(document, token + 1), "'s") ||
           g_str_equal(spelling(document, token + 1), "’s");
}

IqGender iq_phrase_gender(const IqDocument *document, IqRange phrase, bool is_singular)
{
    if (iq_range_size(phrase) == 1 && pronoun_gender(document, phrase.begin))
        return is_singular || !is_listed(document, phrase.begin, IQ_LIST_PLURAL_PRONOUNS)
                   ? pronoun_gender(document, phrase.begin)
                   : IQ_NO_GENDER;
    /* The head comes before any later article or preposition. */
    for (int t = phrase.begin; t < phrase.end; t++) {
        if (t > phrase.begin && is_listed(document, t, IQ_LIST_COMMON_WORDS))
            break;
        IqGender gender = noun_gender(document, t, is_singular);
        if (gender && !is_possessor(document, t))
            return gender;
    }
    return IQ_NO_GENDER;
}

IqGender iq_pronoun_gender(const IqDocument *document, IqRange tokens)
{
    for (int t = tokens.begin; t < tokens.end; t++)
        if (pronoun_gender(document, t) && !is_listed(document, t, IQ_LIST_PLURAL_PRONOUNS))
            return pronoun_gender(document, t);
    return IQ_NO_GENDER;
}

IqGender iq_gender_majority(const int votes[IQ_GENDERS], int fewest)
{
    int female = votes[IQ_FEMALE], male = votes[IQ_MALE];
    return MAX(female, male) < fewest ? IQ_NO_GENDER
           : female > 2 * male        ? IQ_FEMALE
           : male > 2 * female        ? IQ_MALE
                                      : IQ_NO_GENDER;
}
