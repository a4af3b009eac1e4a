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
    IqRange *names;       /* for each markable: its own, or empty */
    bool *is_personal;    /* likewise: whether that name is a person's */
    GHashTable *by_title; /* a title's lemma, to the Person who bears it */
    GHashTable *by_word;  /* the first and the last word of a person's name, to the Person */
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
    if (iq_has_tag(parse, head, "NE") ? *iq_word(parse, head)->entity != '\0'
                                      : is_long && g_str_equal(iq_word(parse, head)->entity, "ORG"))
        return own;
    bool is_named = next < markable->tokens.end && iq_has_tag(parse, next, "N* FM ADJA") &&
                    iq_among(iq_word(parse, next)->entity, "ORG MISC");
    return is_named ? iq_name_around(parse, next) : (IqRange){0};
}

/* Two proper nouns behind a title are a person, whatever the recogniser says. */
static IqRange find_titled_name(const IqParse *parse, const IqMarkable *markable)
{
    IQ_EACH_CHILD (child, parse, markable->head) {
        IqRelation relation = iq_word(parse, child)->relation;
        IqRange name = {child, child + 1};
        while (name.begin > markable->head + 1 && iq_has_tag(parse, name.begin - 1, "NE") &&
               iq_word(parse, name.begin - 1)->head == child)
            name.begin--;
        if ((relation == IQ_APPOSITION || relation == IQ_KERNEL) &&
            iq_has_tag(parse, child, "NE") && iq_range_size(name) > 1 &&
            (!g_str_equal(iq_word(parse, child)->entity, "ORG") ||
             !iq_word(parse, name.begin)->opens_entity))
            return name;
    }
    return (IqRange){0};
}

/* A recogniser often takes "Kanzlerin" into a name, or "des Mannes" for one. */
static IqRange without_titles(const IqParse *parse, const IqMarkable *markable, IqRange name)
{
    bool has_article = markable->kind != IQ_PROPER && markable->kind != IQ_BARE;
    for (; iq_range_size(name) > 0; name.begin++) {
        bool is_noun = iq_has_tag(parse, name.begin, "NN") &&
                       ((name.begin == markable->head && has_article) ||
                        (iq_range_size(name) > 2 && iq_has_tag(parse, name.begin + 1, "NE")));
        if (!is_noun && !iq_has_tag(parse, name.begin, "ART") &&
            !iq_has_form(parse, name.begin, "*führer* *chef* *minister* dr. prof."))
            break;
    }
    return name;
}

/* Empty if the markable names nobody. */
static IqRange find_personal_name(const IqPeople *people, const IqMarkable *markable)
{
    const IqParse *parse = people->parse;
    IqRange name = is_tagged_person(people, markable->name)
                       ? without_titles(parse, markable, markable->name)
                       : (IqRange){0};
    if (iq_range_size(name) == 0 && is_title(parse, markable->head))
        name = find_titled_name(parse, markable);
    if (iq_range_size(name) == 0 && is_title(parse, markable->head))
        name = without_titles(parse, markable, find_distant_name(people, markable));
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

static void note(const IqParse *parse, GHashTable *people, const char *key, Person person)
{
    Person *known = g_hash_table_lookup(people, key);
    if (!known) {
        g_hash_table_insert(people, (void *)key, g_memdup2(&person, sizeof person));
        return;
    }
    known->gender |= person.gender;
    if (iq_range_size(known->name) == 1)
        known->name = person.name;
    else if (!may_be_same(parse, known->name, person.name))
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

static void read_name(IqPeople *people, int index)
{
    const IqParse *parse = people->parse;
    const IqMarkable *markable = iq_markable(people->markables, index);
    if (!iq_has_tag(parse, markable->head, "N*"))
        return;
    IqRange name = find_personal_name(people, markable);
    people->is_personal[index] = iq_range_size(name) > 0;
    people->names[index] = people->is_personal[index] ? name : find_institution(people, markable);
    if (!people->is_personal[index])
        return;
    Person person = {name, title_gender(parse, markable, name)};
    note(parse, people->by_word, iq_word(parse, name.end - 1)->lower, person);
    if (iq_range_size(name) > 1)
        note(parse, people->by_word, iq_word(parse, name.begin)->lower, person);
    if (markable->head < name.begin && !markable->is_coordination)
        note(parse, people->by_title, iq_word(parse, markable->head)->lemma, person);
}

IqPeople *iq_people_new(const IqParse *parse, const GArray *markables)
{
    IqPeople *people = g_new(IqPeople, 1);
    *people = (IqPeople){parse,
                         markables,
                         g_new0(IqRange, markables->len + 1),
                         g_new0(bool, markables->len + 1),
                         g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free),
                         g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free)};
    for (int w = 0; w < iq_len(parse->words); w++)
        people->has_entities |= *iq_word(parse, w)->entity != '\0';
    for (int m = 0; m < iq_len(markables); m++)
        read_name(people, m);
    /* "der Arzt Lahms" is not Lahm. */
    for (int m = 0; m < iq_len(markables); m++) {
        IqRange name = people->names[m];
        const IqMarkable *markable = iq_markable(markables, m);
        if (name.begin > markable->head && find_owner(people, name.end - 1) &&
            !(iq_word(parse, markable->head)->morphology & IQ_IN_GENITIVE)) {
            people->names[m] = (IqRange){0};
            people->is_personal[m] = false;
        }
    }
    return people;
}

void iq_people_free(IqPeople *people)
{
    if (!people)
        return;
    g_free(people->names);
    g_free(people->is_personal);
    g_hash_table_unref(people->by_title);
    g_hash_table_unref(people->by_word);
    g_free(people);
}

/* "der Kanzler", without an adjective or attribute, is the one person who bears that title. */
static const Person *find_bearer(const IqPeople *people, const IqMarkable *markable)
{
    const IqParse *parse = people->parse;
    if (!iq_has_tag(parse, markable->head - 1, "ART APPRART") ||
        markable->tokens.end > markable->head + 1 || markable->readings == IQ_PLURAL)
        return NULL;
    const Person *bearer =
        g_hash_table_lookup(people->by_title, iq_word(parse, markable->head)->lemma);
    if (!bearer || iq_range_size(bearer->name) == 0 || bearer->name.begin > markable->head)
        return NULL;
    return g_hash_table_lookup(people->by_word, iq_word(parse, bearer->name.end - 1)->lower);
}

/* A surname alone is often tagged as a noun or a place, and is then known by its other uses. */
static const Person *find_person(const IqPeople *people, int index)
{
    const IqMarkable *markable = iq_markable(people->markables, index);
    IqRange name = people->names[index];
    bool is_tagged = people->is_personal[index];
    if (!is_tagged && markable->kind == IQ_DEFINITE)
        return find_bearer(people, markable);
    if (!is_tagged && markable->kind != IQ_BARE && markable->kind != IQ_PROPER)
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

bool iq_describes_person(const IqPeople *people, int index)
{
    const IqMarkable *markable = iq_markable(people->markables, index);
    return is_title(people->parse, markable->head) &&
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
    if (person && iq_range_size(person->name) > 0 &&
        (!people->is_personal[index] || (iq_range_size(person->name) >= iq_range_size(name) &&
                                         may_be_same(people->parse, name, person->name))))
        name = person->name;
    while (iq_range_size(name) > 0 && iq_is_punctuation(people->parse, name.begin))
        name.begin++;
    name = iq_trim(people->parse, name);
    return iq_range_size(name) > 0 ? iq_document_substring(people->parse->document, name) : NULL;
}
