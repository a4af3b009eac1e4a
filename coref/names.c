/* The resolver scores each link. Who speaks is known here too, which rules out most antecedents. */
#include "coref/names.h"

#include "coref/people.h"

#include <math.h>

/* Added to the resolver's scores, whose margins are near 1. */
/* Added to the resolver's scores, whose margins are near 1. */
static const float FOR_A_PERSON = 1.5f, FOR_A_SPEAKER = 0.5f, FOR_A_SUBJECT = 0.5f,
                   PER_SENTENCE = 0.3f;
/* Scores times the sharpness are log odds, of which a name needs the least share. */
static const double SHARPNESS = 3, LEAST_SHARE = 0.6;

typedef struct {
    const IqParse *parse;
    const IqCorefModel *model;
    const IqDiscourse *discourse;
    const GArray *markables;
    const IqPeople *people;
    int *markable_of; /* for each word, one more than the largest markable that it heads */
    bool *speaks;     /* for each markable */
    GPtrArray *names; /* likewise; NULL or "" for none */
} Cast;

/* In "Angaben der Polizei" and "seiner Meinung", the noun is not who speaks. */
static bool is_utterance(const IqParse *parse, int noun)
{
    return iq_has_form(
        parse, noun,
        "*angabe *angaben *aussage *aussagen ansicht auffassung meinung einschätzung *information "
        "informationen worten darstellung auskunft *schätzung schätzungen berechnungen "
        "erkenntnissen "
        "*bericht *berichten *meldung *meldungen *mitteilung überzeugung *erklärung forderung");
}

static int find_owner(const IqParse *parse, int noun)
{
    IQ_EACH_CHILD (child, parse, noun)
        if (iq_has_tag(parse, child, "PPOSAT") ||
            (iq_word(parse, child)->relation == IQ_ATTRIBUTE &&
             (!*iq_preposition(parse, child) || iq_among(iq_preposition(parse, child), "von"))))
            return child;
    return IQ_NO_WORD;
}

/* The markable that a group's speaker is, or -1. A relative pronoun stands for its clause's noun.
 */
static int find_speaker(const Cast *cast, const IqGroup *group)
{
    const IqParse *parse = cast->parse;
    const GArray *speaker = iq_group_speaker(group);
    int head = speaker ? iq_head_of(parse, iq_range_at(speaker, 0)) : IQ_NO_WORD;
    if (iq_has_tag(parse, head, "PRELS"))
        head = iq_word(parse, head)->head == IQ_NO_WORD
                   ? IQ_NO_WORD
                   : iq_word(parse, iq_word(parse, head)->head)->head;
    while (head != IQ_NO_WORD && is_utterance(parse, head))
        head = find_owner(parse, head);
    /* A name inside another phrase is that phrase, unless the two are different people. */
    int word = head;
    while (head != IQ_NO_WORD && !cast->markable_of[head] && iq_has_tag(parse, head, "N* FM"))
        head = iq_word(parse, head)->head;
    IqRange name = head != word && head != IQ_NO_WORD && cast->markable_of[head]
                       ? iq_markable(cast->markables, cast->markable_of[head] - 1)->name
                       : (IqRange){0};
    if (iq_range_size(name) > 0 && iq_has_tag(parse, word, "NE") &&
        (word < name.begin || word >= name.end))
        return -1;
    return head == IQ_NO_WORD ? -1 : cast->markable_of[head] - 1;
}

/* What can be called "er" or "sie" and say something. */
static bool can_speak(const Cast *cast, int index)
{
    const IqMarkable *markable = iq_markable(cast->markables, index);
    IqRelation relation = iq_word(cast->parse, markable->head)->relation;
    return cast->speaks[index] || iq_is_person(cast->people, index) ||
           markable->kind == IQ_PERSONAL ||
           (!iq_is_pronoun(markable) &&
            (relation == IQ_SUBJECT || relation == IQ_DATIVE ||
             g_str_equal(iq_preposition(cast->parse, markable->head), "von")));
}

/* -INFINITY if the pronoun cannot mean the markable. "Dieser" means the nearest that is no subject.
 */
static float merit(const Cast *cast, int pronoun, const IqChoices *choices, int link)
{
    int index = iq_link(choices, link)->antecedent;
    const IqMarkable *own = iq_markable(cast->markables, pronoun),
                     *other = iq_markable(cast->markables, index);
    const IqWord *head = iq_word(cast->parse, other->head);
    int distance = iq_word(cast->parse, own->head)->sentence - head->sentence;
    bool is_introduced = other->kind == IQ_INDEFINITE && iq_describes_person(cast->people, index);
    bool is_person = iq_is_person(cast->people, index) ||
                     iq_describes_person(cast->people, index) || other->kind == IQ_PERSONAL;
    if (!(own->readings & iq_people_readings(cast->people, index)) || !can_speak(cast, index) ||
        (other->is_quoted && !own->is_quoted))
        return -INFINITY;
    if (own->kind == IQ_DEMONSTRATIVE)
        return distance > 1 ? -INFINITY : (float)(-link - 3 * (head->relation == IQ_SUBJECT));
    return iq_link_score(cast->model->weights, choices, link) +
           FOR_A_SPEAKER * (float)(cast->speaks[index] || is_introduced) +
           FOR_A_PERSON * (float)is_person + FOR_A_SUBJECT * (float)(head->relation == IQ_SUBJECT) -
           PER_SENTENCE * (float)distance;
}

static const char *name_of(const Cast *cast, int index)
{
    return index == IQ_NO_ANTECEDENT || !cast->names->pdata[index] ? "" : cast->names->pdata[index];
}

/* A pronoun always has an antecedent. The candidates that have one name count together. */
static const char *resolve_pronoun(const Cast *cast, int pronoun, const IqChoices *choices)
{
    int links = iq_len(choices->links);
    g_autofree double *odds = g_new(double, links);
    double total = 0;
    for (int l = 1; l < links; l++)
        total += odds[l] = exp(SHARPNESS * merit(cast, pronoun, choices, l));
    for (int l = 1; l < links; l++) {
        const char *name = name_of(cast, iq_link(choices, l)->antecedent);
        double sum = 0;
        for (int k = l; *name && k < links; k++)
            sum += g_str_equal(name, name_of(cast, iq_link(choices, k)->antecedent)) ? odds[k] : 0;
        if (sum > LEAST_SHARE * total)
            return name;
    }
    return "";
}

/* "der Minister" has an antecedent only where the resolver says so; "der 53-Jährige" always has. */
static const char *resolve_noun(const Cast *cast, int index, const IqChoices *choices)
{
    const IqMarkable *markable = iq_markable(cast->markables, index);
    if (iq_has_form(cast->parse, markable->head, "*-jährige *-jährigen"))
        return resolve_pronoun(cast, index, choices);
    if (iq_child(cast->parse, markable->head, IQ_ATTRIBUTE) != IQ_NO_WORD)
        return "";
    int antecedent = iq_best_antecedent(cast->model->weights, choices);
    return antecedent != IQ_NO_ANTECEDENT &&
                   (markable->readings & iq_people_readings(cast->people, antecedent))
               ? name_of(cast, antecedent)
               : "";
}

/* "A und B", if each has a name. */
static char *name_all(const Cast *cast, int head)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (int word = head, next; word != IQ_NO_WORD; word = next) {
        next = iq_child(cast->parse, word, IQ_CONJUNCT);
        g_autofree char *name = cast->markable_of[word]
                                    ? iq_people_name(cast->people, cast->markable_of[word] - 1)
                                    : NULL;
        if (!name)
            return NULL;
        if (!g_str_equal(names->str, name))
            g_string_append_printf(names, "%s%s",
                                   word == head         ? ""
                                   : next == IQ_NO_WORD ? " und "
                                                        : ", ",
                                   name);
    }
    return g_strdup(names->str);
}

/* The markables before it have their names. */
static char *find_name(const Cast *cast, int index)
{
    const IqMarkable *markable = iq_markable(cast->markables, index);
    char *name = markable->is_coordination ? name_all(cast, markable->head)
                                           : iq_people_name(cast->people, index);
    if (name || markable->is_coordination || markable->kind == IQ_SPEECH_ROLE ||
        markable->kind == IQ_NEUTRAL || markable->kind >= IQ_INDEFINITE)
        return name;
    g_auto(IqChoices) choices = iq_choices_new();
    iq_discourse_choices(cast->discourse, index, &choices);
    return g_strdup(
        (iq_is_pronoun(markable) ? resolve_pronoun : resolve_noun)(cast, index, &choices));
}

void iq_name_speakers(GPtrArray *groups, const IqParse *parse, const IqCorefModel *model)
{
    g_autoptr(IqDiscourse) discourse = iq_discourse_new(parse, model->settings);
    const GArray *markables = iq_discourse_markables(discourse);
    g_autoptr(IqPeople) people = iq_people_new(parse, markables);
    g_autofree int *markable_of = g_new0(int, parse->words->len + 1);
    g_autofree bool *speaks = g_new0(bool, markables->len + 1);
    for (int m = iq_len(markables) - 1; m >= 0; m--)
        markable_of[iq_markable(markables, m)->head] = m + 1;
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    Cast cast = {parse, model, discourse, markables, people, markable_of, speaks, names};
    for (int g = 0; g < iq_len(groups); g++) {
        int speaker = find_speaker(&cast, groups->pdata[g]);
        if (speaker >= 0)
            speaks[speaker] = true;
    }
    for (int m = 0; m < iq_len(markables); m++)
        g_ptr_array_add(names, find_name(&cast, m));
    for (int g = 0; g < iq_len(groups); g++)
        iq_group_take_detail(groups->pdata[g], IQ_SPEAKER_NAME,
                             g_strdup(name_of(&cast, find_speaker(&cast, groups->pdata[g]))));
}
