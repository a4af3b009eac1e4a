#include "coref/people.h"

#define MASCULINE_NOUNS                                                                            \
    "*er *ent *ant *at *ist *or *eur *är *ral *chef *mann *herr *anwalt *arzt *papst *könig "    \
    "*bischof *oge *experte"
#define FEMININE_NOUNS "*erin *tin *orin *ärin *fin *gin *frau"
#define COMMON_NOUNS "*vorsitzende* *abgeordnete* *beauftragte* *jährige* *mitglied"
#define FEMININE_FIRST_NAMES "*a *e *i *y *th *id *un *in *el *is *es *it *ar *en *am"

typedef struct {
    IqRange name; /* empty if two people share the word */
    unsigned gender;
} Person;

struct IqPeople {
    const IqParse *parse;
    const GArray *markables;
    IqRange *names;      /* for each markable: its own, or empty */
    GHashTable *by_word; /* the first and the last word of a person's name, to the Person */
    bool has_entities;
};

static bool is_title(const IqParse *parse, int word)
{
    return iq_has_tag(parse, word, "NN") &&
           iq_has_lemma(parse, word, MASCULINE_NOUNS " " FEMININE_NOUNS " " COMMON_NOUNS);
}

/* Without a recogniser, two proper nouns in a row are taken for a person. */
static bool is_tagged_person(const IqPeople *people, IqRange name)
{
    if (iq_range_size(name) == 0)
        return false;
    return people->has_entities ? g_str_equal(iq_word(people->parse, name.begin)->entity, "PER")
                                : iq_range_size(name) > 1;
}

/* In "der Chef der Bahn, Hartmut Mehdorn", parsers give the name to "Bahn", or to nobody. */
static IqRange find_distant_name(const IqPeople *people, const IqMarkable *markable)
{
    const IqParse *parse = people->parse;
    int end = MIN(markable->tokens.end + 2, iq_sentence_of(parse, markable->head).end);
    for (int w = markable->head + 1; w < end && !iq_has_tag(parse, w, "V* PREL* KON"); w++) {
        IqRange name = iq_name_around(parse, w);
        if (name.begin != w || !is_tagged_person(people, name))
            continue;
        bool is_set_off =
            iq_has_form(parse, w - 1, ",") &&
            (name.end == iq_sentence_of(parse, w).end || iq_is_punctuation(parse, name.end));
        bool follows_thing =
            w < markable->tokens.end && iq_has_tag(parse, w - 1, "N*") && !is_title(parse, w - 1);
        return is_set_off || follows_thing ? name : (IqRange){0};
    }
    return (IqRange){0};
}

/* "Oslo" is not the name of "die Staatsanwaltschaft Oslo", nor "Polizei" a name at all. */
static IqRange find_institution(const IqPeople *people, const IqMarkable *markable)
{
    const IqParse *parse = people->parse;
    int head = markable->head, next = head + 1 + iq_has_form(parse, head + 1, "„");
    if (!people->has_entities)
        return iq_has_tag(parse, head, "NE") ? markable->name : (IqRange){0};
    IqRange own = iq_name_around(parse, head);
    while (own.begin < head && iq_has_tag(parse, own.begin, "ART"))
        own.begin++;
    bool is_long = iq_range_size(own) > 1 && markable->kind != IQ_INDEFINITE &&
                   iq_has_tag(parse, own.end - 1, "N* FM") &&
                   !iq_has_tag(parse, own.end - 2, "APPRART") &&
                   g_unichar_isupper(g_utf8_get_char(iq_word(parse, own.begin)->form));
    if (iq_has_tag(parse, head, "NE") ? *iq_word(parse, head)->entity
                                      : is_long && g_str_equal(iq_word(parse, head)->entity, "ORG"))
        return own;
    bool is_named = next < markable->tokens.end && iq_has_tag(parse, next, "N* FM ADJA") &&
                    iq_among(iq_word(parse, next)->entity, "ORG MISC");
    return is_named ? iq_name_around(parse, next) : (IqRange){0};
}

static IqRange find_own_name(const IqPeople *people, const IqMarkable *markable)
{
    const IqParse *parse = people->parse;
    IqRange name = markable->name;
    if (iq_is_pronoun(markable) || !iq_has_tag(parse, markable->head, "N*"))
        return (IqRange){0};
    if (!is_tagged_person(people, name) && is_title(parse, markable->head))
        name = find_distant_name(people, markable);
    if (!is_tagged_person(people, name))
        return find_institution(people, markable);
    /* A recogniser often takes "Kanzlerin" or "CDU-Chef" into the name. */
    while (iq_range_size(name) > 0 &&
           (iq_has_tag(parse, name.begin, "ART") ||
            iq_has_form(parse, name.begin, "*führer* *chef* *minister* dr. prof.") ||
            (iq_range_size(name) > 2 && is_title(parse, name.begin))))
        name.begin++;
    return name;
}

/* "Merkel", "Angela Merkel" and "Angela Dorothea Merkel" are; "Joachim Merkel" is another. */
static bool may_be_same(const IqParse *parse, IqRange a, IqRange b)
{
    IqRange shorter = iq_range_size(a) < iq_range_size(b) ? a : b,
            longer = iq_range_size(a) < iq_range_size(b) ? b : a;
    int w = shorter.begin;
    for (int v = longer.begin; v < longer.end && w < shorter.end; v++)
        w += g_str_has_prefix(iq_word(parse, w)->lower, iq_word(parse, v)->lower) ||
             g_str_has_prefix(iq_word(parse, v)->lower, iq_word(parse, w)->lower);
    return w == shorter.end;
}

static void note(IqPeople *people, int word, Person person)
{
    const char *key = iq_word(people->parse, word)->lower;
    Person *known = g_hash_table_lookup(people->by_word, key);
    if (!known) {
        g_hash_table_insert(people->by_word, (void *)key, g_memdup2(&person, sizeof person));
        return;
    }
    known->gender |= person.gender;
    if (iq_range_size(known->name) == 1)
        known->name = person.name;
    else if (!may_be_same(people->parse, known->name, person.name))
        known->name = (IqRange){0};
}

static unsigned title_gender(const IqParse *parse, const IqMarkable *markable, IqRange name)
{
    int title = markable->head < name.begin         ? markable->head
                : iq_has_form(parse, name.end, ",") ? name.end + 1
                                                    : IQ_NO_WORD;
    title += iq_has_tag(parse, title, "ART");
    if (!is_title(parse, title))
        return 0;
    return iq_has_lemma(parse, title, COMMON_NOUNS)     ? 0
           : iq_has_lemma(parse, title, FEMININE_NOUNS) ? IQ_FEMININE
                                                        : IQ_MASCULINE;
}

/* The person whose name this word is in the genitive, or NULL. */
static const Person *find_owner(const IqPeople *people, int word)
{
    const char *form = iq_word(people->parse, word)->lower;
    g_autofree char *nominative =
        g_str_has_suffix(form, "s") ? g_strndup(form, strlen(form) - 1) : NULL;
    return nominative ? g_hash_table_lookup(people->by_word, nominative) : NULL;
}

IqPeople *iq_people_new(const IqParse *parse, const GArray *markables)
{
    IqPeople *people = g_new(IqPeople, 1);
    *people = (IqPeople){parse, markables, g_new0(IqRange, markables->len + 1),
                         g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free)};
    for (int w = 0; w < iq_len(parse->words); w++)
        people->has_entities |= *iq_word(parse, w)->entity != '\0';
    for (int m = 0; m < iq_len(markables); m++) {
        IqRange name = people->names[m] = find_own_name(people, iq_markable(markables, m));
        if (!is_tagged_person(people, name))
            continue;
        Person person = {name, title_gender(parse, iq_markable(markables, m), name)};
        note(people, name.end - 1, person);
        if (iq_range_size(name) > 1)
            note(people, name.begin, person);
    }
    /* "der Arzt Lahms" is not Lahm. */
    for (int m = 0; m < iq_len(markables); m++) {
        IqRange name = people->names[m];
        const IqMarkable *markable = iq_markable(markables, m);
        if (name.begin > markable->head && find_owner(people, name.end - 1) &&
            !(iq_word(parse, markable->head)->morphology & IQ_IN_GENITIVE))
            people->names[m] = (IqRange){0};
    }
    return people;
}

void iq_people_free(IqPeople *people)
{
    if (!people)
        return;
    g_free(people->names);
    g_hash_table_unref(people->by_word);
    g_free(people);
}

/* A surname alone is often tagged as a noun or a place, and is then known by its other uses. */
static const Person *find_person(const IqPeople *people, int index)
{
    const IqMarkable *markable = iq_markable(people->markables, index);
    IqRange name = people->names[index];
    bool is_tagged = is_tagged_person(people, name);
    if (!is_tagged &&
        (iq_range_size(name) > 1 || (markable->kind != IQ_BARE && markable->kind != IQ_PROPER)))
        return NULL;
    int word = is_tagged ? name.end - 1 : markable->head;
    const Person *person = find_owner(people, word);
    person =
        person ? person : g_hash_table_lookup(people->by_word, iq_word(people->parse, word)->lower);
    return is_tagged || (person && iq_range_size(person->name) > 1) ? person : NULL;
}

bool iq_is_person(const IqPeople *people, int index)
{
    return find_person(people, index) != NULL;
}

bool iq_introduces_person(const IqPeople *people, int index)
{
    const IqMarkable *markable = iq_markable(people->markables, index);
    return markable->kind == IQ_INDEFINITE && is_title(people->parse, markable->head) &&
           iq_word(people->parse, markable->head)->relation == IQ_SUBJECT;
}

unsigned iq_people_readings(const IqPeople *people, int index)
{
    const IqMarkable *markable = iq_markable(people->markables, index);
    const Person *person = markable->is_coordination ? NULL : find_person(people, index);
    if (!person)
        return markable->readings;
    bool may_be_woman = iq_range_size(person->name) < 2 ||
                        iq_has_form(people->parse, person->name.begin, FEMININE_FIRST_NAMES);
    bool may_be_man = iq_range_size(person->name) < 2 ||
                      !iq_has_form(people->parse, person->name.begin, "*a *ine *ette");
    return person->gender ? person->gender
                          : (may_be_man ? IQ_MASCULINE : 0) | (may_be_woman ? IQ_FEMININE : 0);
}

char *iq_people_name(const IqPeople *people, int index)
{
    const Person *person = find_person(people, index);
    IqRange name = people->names[index];
    if (person && iq_range_size(person->name) >= MAX(iq_range_size(name), 1) &&
        may_be_same(people->parse, name, person->name))
        name = person->name;
    while (iq_range_size(name) > 0 && iq_is_punctuation(people->parse, name.begin))
        name.begin++;
    name = iq_trim(people->parse, name);
    return iq_range_size(name) > 0 ? iq_document_substring(people->parse->document, name) : NULL;
}
