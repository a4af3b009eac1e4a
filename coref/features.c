#include "coref/features.h"

enum {
    PRONOUN_REACH = 40, /* markables */
    NOUN_REACH = 100,
    SHORTEST_STEM = 4,
    SHORTEST_SHARED_END = 8
};

/* What a markable brings to each of its links. */
typedef struct {
    guint form, lemma, entity, text;
    IqRelation relation;
    int sentence;
    int same_lemma;  /* the last markable before it with its lemma, or IQ_NO_ANTECEDENT */
    int occurrences; /* of the lemma so far */
    int modifiers;   /* bits: an adjective, an attribute, a clause */
    bool is_prepositional;
    guint prosody[2 * IQ_PROSODIC_FEATURES]; /* 0 where the feature does not apply */
} Traits;

struct IqDiscourse {
    const IqParse *parse;
    GArray *markables;
    Traits *traits;
};

IqChoices iq_choices_new(void)
{
    return (IqChoices){g_array_new(FALSE, FALSE, sizeof(IqLink)), iq_ints_new()};
}

void iq_choices_clear(IqChoices *choices)
{
    g_array_unref(choices->links);
    g_array_unref(choices->features);
}

/* FNV-1a. Unlike GLib's hash, it is the same on every platform. */
static guint hash_more(guint hash, guint value)
{
    return (hash ^ value) * 16777619u;
}

static guint hash_text(guint hash, const char *text)
{
    for (; *text; text++)
        hash = hash_more(hash, (guchar)*text);
    return hash;
}

static guint hash_of(const char *text)
{
    return hash_text(2166136261u, text);
}

static void emit(GArray *features, const char *name, const guint *values, size_t count)
{
    guint hash = hash_of(name);
    for (size_t i = 0; i < count; i++)
        hash = hash_more(hash ^ hash >> 15, values[i]);
    iq_ints_push(features, (int)((hash ^ hash >> 16) % IQ_FEATURE_SLOTS));
}

/* One feature: a name, and the values that it joins. */
#define FEATURE(name, ...)                                                                         \
    emit(features, name, (guint[]){__VA_ARGS__}, G_N_ELEMENTS(((guint[]){__VA_ARGS__})))

static bool is_content_word(const IqParse *parse, int word)
{
    return iq_has_tag(parse, word, "N* ADJA CARD FM");
}

static void add_prosody(Traits *traits, const IqParse *parse, const IqProminence *prominences,
                        IqRange phrase, IqProsodyChoice choice)
{
    int words = 0;
    for (int w = phrase.begin; w < phrase.end; w++)
        words += !iq_is_punctuation(parse, w);
    for (int f = 0; f < 2 * IQ_PROSODIC_FEATURES; f++) {
        unsigned chosen = f % 2                            ? choice.all_phrases
                          : words <= IQ_SHORT_PHRASE_WORDS ? choice.short_phrases
                                                           : 0;
        g_autofree char *value =
            chosen & IQ_BIT(f / 2) ? iq_prosody_value(f / 2, parse, prominences, phrase) : NULL;
        traits->prosody[f] = value ? hash_of(value) : 0;
    }
}

static Traits describe(const IqParse *parse, const IqMarkable *markable)
{
    const IqWord *head = iq_word(parse, markable->head);
    bool is_named = iq_range_size(markable->name) > 0;
    Traits traits = {
        .form = hash_of(head->lower),
        .lemma = hash_of(head->lemma),
        .entity = hash_of(is_named ? iq_word(parse, markable->name.begin)->entity : "none"),
        .relation = head->relation,
        .sentence = head->sentence,
        .is_prepositional = *iq_preposition(parse, markable->head) != '\0',
    };
    for (int w = markable->tokens.begin; w < markable->tokens.end; w++)
        if (is_content_word(parse, w))
            traits.text = hash_text(traits.text, iq_word(parse, w)->lemma);
    IQ_EACH_CHILD (child, parse, markable->head) {
        IqRelation relation = iq_word(parse, child)->relation;
        traits.modifiers |=
            iq_has_tag(parse, child, "ADJA") | iq_has_tag(parse, child, "PPOSAT") << 1 |
            (child > markable->head && (relation == IQ_ATTRIBUTE || relation == IQ_MODIFIER)) << 2 |
            (relation == IQ_RELATIVE || relation == IQ_CLAUSE) << 2;
    }
    return traits;
}

IqDiscourse *iq_discourse_new(const IqParse *parse, IqCorefSettings settings)
{
    IqDiscourse *discourse = g_new(IqDiscourse, 1);
    GArray *markables = iq_markables_find(parse, settings.with_prepositions);
    *discourse = (IqDiscourse){parse, markables, g_new(Traits, markables->len + 1)};
    g_autofree IqProminence *prominences = iq_prominences(parse);
    g_autoptr(GHashTable) latest = g_hash_table_new(NULL, NULL);
    for (int m = 0; m < iq_len(markables); m++) {
        Traits *traits = &discourse->traits[m];
        *traits = describe(parse, iq_markable(markables, m));
        add_prosody(traits, parse, prominences, iq_markable(markables, m)->tokens,
                    settings.prosody);
        traits->same_lemma =
            GPOINTER_TO_INT(g_hash_table_lookup(latest, GUINT_TO_POINTER(traits->lemma))) - 1;
        traits->occurrences =
            traits->same_lemma < 0 ? 0 : discourse->traits[traits->same_lemma].occurrences + 1;
        g_hash_table_insert(latest, GUINT_TO_POINTER(traits->lemma), GINT_TO_POINTER(m + 1));
    }
    return discourse;
}

void iq_discourse_free(IqDiscourse *discourse)
{
    if (!discourse)
        return;
    g_array_unref(discourse->markables);
    g_free(discourse->traits);
    g_free(discourse);
}

const GArray *iq_discourse_markables(const IqDiscourse *discourse)
{
    return discourse->markables;
}

static guint bucket(int count)
{
    return count <= 3 ? (guint)count : g_bit_storage(count) + 1;
}

/* Whether a noun phrase is new or given. */
static void add_start_features(const IqDiscourse *discourse, int anaphor, GArray *features)
{
    const IqMarkable *markable = iq_markable(discourse->markables, anaphor);
    const Traits *own = &discourse->traits[anaphor];
    guint kind = markable->kind;
    FEATURE("new kind", kind);
    FEATURE("new relation", kind, own->relation, own->is_prepositional);
    if (iq_is_pronoun(markable))
        FEATURE("new pronoun", own->form);
    else
        FEATURE("new modifiers", kind, own->modifiers);
    FEATURE("new position", iq_is_pronoun(markable), MIN(bucket(own->sentence), 4));
    for (guint f = 0; f < G_N_ELEMENTS(own->prosody); f++)
        if (own->prosody[f])
            FEATURE("new prosody", f, own->prosody[f], iq_is_pronoun(markable));
}

typedef enum {
    UNRELATED,
    SHARED_START, /* "Euro" and "Euroeinführung" */
    SHARED_END,   /* "Währungsumstellung" and "Euroumstellung" */
    EXTENDS,      /* "Konzept", then "Personalkonzept" */
    SHORTENS,     /* "Personalkonzept", then "Konzept" */
    SAME_LEMMA,
} Match;

/* An inflected form that the lemmatiser missed counts as the same lemma. */
static Match match_lemmas(const char *anaphor, const char *antecedent)
{
    size_t own = strlen(anaphor), other = strlen(antecedent), shorter = MIN(own, other), start = 0,
           end = 0;
    while (start < shorter && anaphor[start] == antecedent[start])
        start++;
    while (end < shorter && anaphor[own - end - 1] == antecedent[other - end - 1])
        end++;
    if (start == shorter &&
        (own == other ||
         (shorter >= SHORTEST_STEM &&
          iq_among((own > other ? anaphor : antecedent) + shorter, "s es n en e er"))))
        return SAME_LEMMA;
    if (end == shorter && end >= SHORTEST_STEM)
        return own < other ? SHORTENS : EXTENDS;
    return end >= SHORTEST_SHARED_END ? SHARED_END
           : start > SHORTEST_STEM    ? SHARED_START
                                      : UNRELATED;
}

/* The best match of a word with the nouns that name a markable: its head and its proper name. */
static Match match_word(const IqParse *parse, int word, const IqMarkable *markable)
{
    const char *lemma = iq_word(parse, word)->lemma;
    Match best = match_lemmas(lemma, iq_word(parse, markable->head)->lemma);
    for (int w = markable->name.begin; w < markable->name.end; w++)
        best = MAX(best, match_lemmas(lemma, iq_word(parse, w)->lemma) == SAME_LEMMA ? SAME_LEMMA
                                                                                     : UNRELATED);
    return best;
}

/* Whether `own` has a noun, adjective or number beside its head that `other` lacks. */
static bool says_more(const IqParse *parse, const IqMarkable *own, const IqMarkable *other)
{
    enum {
        MOST_WORDS = 12
    };
    for (int w = own->tokens.begin; w < MIN(own->tokens.end, own->tokens.begin + MOST_WORDS); w++) {
        bool is_known = w == own->head || !is_content_word(parse, w);
        for (int v = other->tokens.begin;
             !is_known && v < MIN(other->tokens.end, other->tokens.begin + MOST_WORDS); v++)
            is_known =
                match_lemmas(iq_word(parse, w)->lemma, iq_word(parse, v)->lemma) == SAME_LEMMA;
        if (!is_known)
            return true;
    }
    return false;
}

typedef struct {
    const IqMarkable *anaphor, *antecedent;
    const Traits *own, *other;
    guint agreement; /* 0 for none, 1 where it may, 2 where it surely does */
    int rank;        /* the agreeing markables between the two */
} Pair;

static void add_noun_features(const IqParse *parse, Pair pair, GArray *features)
{
    const IqMarkable *anaphor = pair.anaphor, *antecedent = pair.antecedent;
    guint kind = anaphor->kind, distance = bucket(pair.own->sentence - pair.other->sentence);
    Match match = match_word(parse, anaphor->head, antecedent);
    bool same_name = iq_range_size(anaphor->name) > 0 &&
                     match_word(parse, anaphor->name.end - 1, antecedent) == SAME_LEMMA;
    bool same_number = !((anaphor->readings == IQ_PLURAL) ^ (antecedent->readings == IQ_PLURAL));
    FEATURE("match", match, same_name);
    FEATURE("match kind", match, kind);
    FEATURE("match number", match, same_number, kind == IQ_PROPER);
    FEATURE("kinds", match >= SHORTENS, kind, antecedent->kind);
    FEATURE("noun distance", match > UNRELATED, distance);
    if (match == UNRELATED && !same_name) {
        FEATURE("other noun", kind, pair.own->modifiers, pair.agreement > 0, pair.other->entity);
        FEATURE("other noun roles", kind, pair.own->relation == IQ_SUBJECT,
                pair.other->relation == IQ_SUBJECT, same_number);
        FEATURE("noun for name", pair.own->lemma, pair.other->entity);
        return;
    }
    bool adds = says_more(parse, anaphor, antecedent),
         drops = says_more(parse, antecedent, anaphor);
    FEATURE("same words", pair.own->text == pair.other->text, kind == IQ_PROPER);
    FEATURE("other words", match == SAME_LEMMA, adds, drops);
    FEATURE("new words", kind, adds, pair.own->modifiers);
    FEATURE("match entity", match == SAME_LEMMA, pair.own->entity);
    FEATURE("match role", pair.own->relation, pair.own->is_prepositional);
    FEATURE("antecedent role", pair.other->relation, pair.other->is_prepositional);
    FEATURE("matched lemma", pair.own->lemma);
}

static void add_pronoun_features(const IqParse *parse, Pair pair, GArray *features)
{
    const IqMarkable *anaphor = pair.anaphor, *antecedent = pair.antecedent;
    guint kind = anaphor->kind, distance = bucket(pair.own->sentence - pair.other->sentence);
    guint family = kind == IQ_POSSESSIVE ? IQ_PERSONAL : kind;
    int verb = iq_word(parse, anaphor->head)->head,
        other_verb = iq_word(parse, antecedent->head)->head;
    FEATURE("agreement", family, pair.agreement);
    FEATURE("pronoun kinds", family, antecedent->kind);
    FEATURE("pronoun distance", kind, distance);
    FEATURE("rank", family, bucket(pair.rank));
    FEATURE("role", family, pair.other->relation, pair.other->is_prepositional);
    FEATURE("subject distance", kind, pair.other->relation == IQ_SUBJECT, MIN(distance, 2));
    FEATURE("parallel", kind, pair.own->relation == IQ_SUBJECT, pair.other->relation == IQ_SUBJECT);
    FEATURE("binding", kind, verb == other_verb,
            distance == 0 && iq_dominates(parse, other_verb, anaphor->head));
    FEATURE("main clause", family,
            other_verb != IQ_NO_WORD && iq_word(parse, other_verb)->head == IQ_NO_WORD);
    FEATURE("entity", family, pair.other->entity);
    FEATURE("same pronoun", family, pair.own->form == pair.other->form,
            pair.agreement > 0 && antecedent->kind == kind);
    FEATURE("given", family, MIN(pair.other->occurrences, 2));
    FEATURE("quotation", family, anaphor->is_quoted, antecedent->is_quoted);
    FEATURE("reading", family, anaphor->readings, antecedent->readings);
    /* Nouns for people, such as "Minister" and "Kanzlerin", show in their endings. */
    const char *lemma = iq_word(parse, antecedent->head)->lemma;
    FEATURE("ending", family, hash_of(lemma + MAX(strlen(lemma), 2) - 2));
}

static void add_link(const IqDiscourse *discourse, int anaphor, int antecedent, int *rank,
                     IqChoices *choices)
{
    const GArray *markables = discourse->markables;
    Pair pair = {iq_markable(markables, anaphor), iq_markable(markables, antecedent),
                 &discourse->traits[anaphor], &discourse->traits[antecedent], .rank = *rank};
    unsigned common = pair.anaphor->readings & pair.antecedent->readings;
    pair.agreement = (common != 0) + (common == pair.antecedent->readings);
    bool is_inside = pair.antecedent->tokens.end > pair.anaphor->head;
    bool is_pronoun = iq_is_pronoun(pair.anaphor);
    if (is_pronoun ? is_inside && (pair.anaphor->kind > IQ_POSSESSIVE ||
                                   pair.antecedent->head > pair.anaphor->head)
                   : is_inside || iq_is_pronoun(pair.antecedent))
        return;
    GArray *features = choices->features;
    IqLink link = {antecedent, {iq_len(features)}};
    (is_pronoun ? add_pronoun_features : add_noun_features)(discourse->parse, pair, features);
    FEATURE("inside", is_inside);
    FEATURE("coordination", is_pronoun, pair.anaphor->is_coordination,
            pair.antecedent->is_coordination);
    link.features.end = iq_len(features);
    g_array_append_val(choices->links, link);
    *rank += common != 0;
}

void iq_discourse_choices(const IqDiscourse *discourse, int anaphor, IqChoices *choices)
{
    add_start_features(discourse, anaphor, g_array_set_size(choices->features, 0));
    g_array_append_vals(g_array_set_size(choices->links, 0),
                        &(IqLink){IQ_NO_ANTECEDENT, {0, iq_len(choices->features)}}, 1);
    bool is_pronoun = iq_is_pronoun(iq_markable(discourse->markables, anaphor));
    int first = MAX(anaphor - (is_pronoun ? PRONOUN_REACH : NOUN_REACH), 0), rank = 0;
    for (int antecedent = anaphor - 1; antecedent >= first; antecedent--)
        add_link(discourse, anaphor, antecedent, &rank, choices);
    int distant = discourse->traits[anaphor].same_lemma;
    if (!is_pronoun && distant >= 0 && distant < first)
        add_link(discourse, anaphor, distant, &rank, choices);
}
