/* Names are taken from the fullest to the shortest. Each lays claim to the few shorter forms that
 * can stand for it, and a name joins the one speaker who has claimed it. That takes a few look-ups
 * for each name, and no two are ever compared.
 *
 * Across documents, less is safe than within one: George W. Bush is not George H. W. Bush, and
 * Peter Müller is not Hans-Peter Müller. */
#include "data/names/merge.h"

#include "data/names/variants.h"

enum {
    SHORTEST_STEM = 3,
    SHORTEST_LONE_STEM = 6, /* below it, Bayer would be Bayern, and Time the Times */
    LONGEST_ACRONYM = 8,
    MOST_PARTS = 12, /* what has more is no person's name, and claims nothing */
};

typedef struct {
    IqName *name;
    char *key;           /* its words as they are compared */
    GStrv parts;         /* the same, but those that a hyphen joins are one */
    int words, initials; /* an acronym counts as one of each */
    bool is_person;
} Form;

/* Each leads from a key to the head of a speaker. */
typedef struct {
    GHashTable *spelled;          /* by the keys of the names so far */
    GHashTable *persons, *others; /* by the keys that they claim; NULL where one is contested */
} Index;

static int find_winner(const long *votes, int count)
{
    int winner = 0;
    long most = 0;
    for (int v = 1; v < count; v++) {
        winner = votes[v] > most ? v : votes[v] == most ? 0 : winner;
        most = MAX(most, votes[v]);
    }
    return winner;
}

IqKind iq_votes_kind(const IqVotes *votes, const IqListedSpeaker *person)
{
    return person && person->kind.origin ? person->kind.value : find_winner(votes->kinds, IQ_KINDS);
}

IqGender iq_votes_gender(const IqVotes *votes, const IqListedSpeaker *person)
{
    return person && person->gender.origin ? person->gender.value
                                           : find_winner(votes->genders, IQ_GENDERS);
}

static char *key_of(const char *text)
{
    g_auto(GStrv) words = iq_name_words(text);
    return g_strjoinv(" ", words);
}

static GStrv parts_of(const char *text)
{
    g_auto(GStrv) pieces = g_strsplit_set(text, " .", -1);
    g_autoptr(GStrvBuilder) parts = g_strv_builder_new();
    for (char **piece = pieces; *piece; piece++) {
        g_autofree char *part = key_of(*piece);
        if (*part)
            g_strv_builder_add(parts, part);
    }
    return g_strv_builder_end(parts);
}

static bool is_initial(const char *word)
{
    return !*g_utf8_next_char(word);
}

static bool is_particle(const char *word)
{
    static const char *const particles[] = {"von", "van", "zu",  "vom", "de",  "der", "den",
                                            "del", "di",  "da",  "dos", "du",  "la",  "le",
                                            "al",  "el",  "bin", "ten", "ter", NULL};
    return g_strv_contains(particles, word);
}

/* More than one, as an acronym has. */
static bool has_capitals(const char *text)
{
    int capitals = 0;
    for (; *text; text = g_utf8_next_char(text))
        capitals += g_unichar_isupper(g_utf8_get_char(text));
    return capitals > 1;
}

static Form form_of(IqName *name)
{
    g_auto(GStrv) words = iq_name_words(name->text);
    IqKind kind = iq_votes_kind(&name->votes, name->person);
    Form form = {name, g_strjoinv(" ", words), parts_of(name->text),
                 .is_person = kind == IQ_PERSON};
    for (; words[form.words]; form.words++)
        form.initials += is_initial(words[form.words]);
    form.initials = form.words == 1 && has_capitals(name->text) ? 1 : form.initials;
    return form;
}

static void form_clear(void *data)
{
    g_free(((Form *)data)->key);
    g_strfreev(((Form *)data)->parts);
}

/* A name comes after all that can claim it, and the user's spelling before others of its key. */
static int fullest_first(const void *left, const void *right)
{
    const Form *a = left, *b = right;
    int order = iq_compare(b->words - b->initials, a->words - a->initials);
    order = order ? order : iq_compare(b->initials, a->initials);
    order = order ? order : iq_compare(strlen(a->key), strlen(b->key));
    order = order ? order : iq_compare(!a->name->person, !b->name->person);
    order = order ? order : iq_compare(b->name->documents, a->name->documents);
    return order ? order : strcmp(a->name->text, b->name->text);
}

void iq_claim(GHashTable *claims, void *key, void *owner)
{
    void *earlier = NULL;
    bool is_contested =
        g_hash_table_lookup_extended(claims, key, NULL, &earlier) && earlier != owner;
    g_hash_table_replace(claims, key, is_contested ? NULL : owner);
}

/* Takes `key`. */
static void claim_with_genitive(GHashTable *claims, char *key, IqName *head)
{
    iq_claim(claims, g_strconcat(key, "s", NULL), head);
    iq_claim(claims, key, head);
}

/* The first part, or its initial; then the initials of the middle ones, or none; then the last. */
static char *abbreviate(GStrv parts, bool first_in_full, bool with_middle)
{
    GString *key = g_string_new(NULL);
    int last = (int)g_strv_length(parts) - 1;
    for (int p = 0; p < (with_middle ? last : 1); p++) {
        const char *end =
            p == 0 && first_in_full ? strchr(*parts, '\0') : g_utf8_next_char(parts[p]);
        g_string_append_c(g_string_append_len(key, parts[p], end - parts[p]), ' ');
    }
    return g_string_free(g_string_append(key, parts[last]), FALSE);
}

static bool is_shown(const IqName *name, const char *key)
{
    GHashTableIter variants;
    g_hash_table_iter_init(&variants, name->variants);
    for (void *variant; g_hash_table_iter_next(&variants, &variant, NULL);) {
        g_autofree char *shown = key_of(variant);
        if (g_str_equal(shown, key))
            return true;
    }
    return false;
}

/* "Xi" is Xi Jinping if a document calls him so. Else such a part is nobody's, since "Thomas" may
 * be Thomas Müller as well as Anna Thomas. */
static void claim_other_part(GHashTable *claims, const char *part, const IqName *name)
{
    if (g_hash_table_lookup(claims, part) != name->head)
        iq_claim(claims, g_strdup(part), is_shown(name, part) ? name->head : NULL);
}

static void claim_for_person(GHashTable *claims, const Form *form)
{
    GStrv parts = form->parts;
    IqName *head = form->name->head;
    if (!parts[1]) {
        g_autofree char *genitive = g_strconcat(form->key, "s", NULL);
        if (is_shown(form->name, genitive))
            iq_claim(claims, g_steal_pointer(&genitive), head);
        return;
    }
    iq_claim(claims, g_strconcat(form->key, "s", NULL), head);
    for (int in_full = 0; in_full <= 1; in_full++)
        for (int with_middle = 0; with_middle <= 1; with_middle++)
            claim_with_genitive(claims, abbreviate(parts, in_full, with_middle), head);
    for (int p = 0; parts[p]; p++)
        if (!parts[p + 1] || is_particle(parts[p]))
            claim_with_genitive(claims, g_strjoinv(" ", parts + p), head);
        else
            claim_other_part(claims, parts[p], form->name);
}

/* A key without the endings of case. A short name of one word keeps all but the "n" of "Grünen". */
static char *stem_of(const char *key)
{
    g_auto(GStrv) words = g_strsplit(key, " ", -1);
    for (char **word = words; *word; word++) {
        size_t length = strlen(*word), stem = length;
        while (stem > SHORTEST_STEM && strchr("emnrs", (*word)[stem - 1]))
            stem--;
        if (!words[1] && stem < SHORTEST_LONE_STEM)
            stem = length - (length > SHORTEST_STEM && g_str_has_suffix(*word, "en"));
        (*word)[stem] = '\0';
    }
    return g_strjoinv(" ", words);
}

/* Its letters may come from inside words, as in BKA; "SPD" is none of "SPD Bayern". */
static bool is_acronym(const char *variant, const Form *form)
{
    g_autofree char *key = key_of(variant);
    if (!has_capitals(variant) || *key != *form->key || strlen(key) > LONGEST_ACRONYM ||
        strstr(form->key, key))
        return false;
    const char *rest = form->key;
    for (const char *c = key; rest && *c; c++)
        rest = (rest = strchr(rest, *c)) ? rest + 1 : NULL;
    return rest != NULL;
}

/* "Der Spiegel" is also "Spiegel", and "Volkswagen AG" "Volkswagen". */
static char *core_of(const Form *form)
{
    static const char *const articles[] = {"der", "die", "das", "the", NULL};
    static const char *const legal_forms[] = {"ag",   "gmbh", "se",  "kg",  "inc",
                                              "corp", "ltd",  "plc", "llc", NULL};
    const char *begin = form->key, *last = strrchr(begin, ' ');
    if (form->parts[1] && g_strv_contains(articles, *form->parts))
        begin += strlen(*form->parts) + 1;
    bool is_firm = last && last > begin && g_strv_contains(legal_forms, last + 1);
    return is_firm ? g_strndup(begin, last - begin) : g_strdup(begin);
}

static void claim_for_other(GHashTable *claims, const Form *form)
{
    IqName *head = form->name->head;
    iq_claim(claims, stem_of(form->key), head);
    g_autofree char *core = core_of(form);
    iq_claim(claims, stem_of(core), head);
    GHashTableIter variants;
    g_hash_table_iter_init(&variants, form->name->variants);
    for (void *variant; g_hash_table_iter_next(&variants, &variant, NULL);) {
        g_autofree char *key = key_of(variant);
        if (is_acronym(variant, form) || iq_name_words_agree(key, form->key, IQ_ORGANISATION))
            iq_claim(claims, stem_of(key), head);
    }
}

/* A "Müller" whom as many texts call "she" as "he" is not only Thomas Müller. */
static bool differs_in_gender(const IqName *name, const IqName *head)
{
    IqGender gender = iq_votes_gender(&head->votes, head->person);
    long against = 0;
    for (IqGender g = IQ_NO_GENDER + 1; gender && g < IQ_GENDERS; g++)
        against += g == gender ? 0 : name->votes.genders[g];
    return against > 0 && against >= name->votes.genders[gender];
}

static IqName *find_head(const Index *index, const Form *form)
{
    IqName *head = g_hash_table_lookup(index->spelled, form->key);
    if (head)
        return head;
    g_autofree char *stem = form->is_person ? NULL : stem_of(form->key);
    head = stem ? g_hash_table_lookup(index->others, stem)
                : g_hash_table_lookup(index->persons, form->key);
    return head && !differs_in_gender(form->name, head) ? head : form->name;
}

static void place(const Index *index, const Form *form)
{
    IqName *name = form->name;
    if (form->words == 0 || !*form->parts) {
        name->head = name->head ? name->head : name;
        return;
    }
    name->head = name->head ? name->head : find_head(index, form);
    name->is_whole = form->parts[1] &&
                     !(form->is_person && (is_initial(*form->parts) || is_particle(*form->parts)));
    if (!g_hash_table_contains(index->spelled, form->key))
        g_hash_table_insert(index->spelled, form->key, name->head);
    if (!form->is_person)
        claim_for_other(index->others, form);
    else if (g_strv_length(form->parts) <= MOST_PARTS)
        claim_for_person(index->persons, form);
}

/* What the user has placed stays where it is. */
static void join_listed(const GArray *forms)
{
    g_autoptr(GHashTable) heads = g_hash_table_new(NULL, NULL);
    for (int f = 0; f < iq_len(forms); f++) {
        IqName *name = g_array_index(forms, Form, f).name;
        if (name->person && !g_hash_table_contains(heads, name->person))
            g_hash_table_insert(heads, (void *)name->person, name);
        name->head = g_hash_table_lookup(heads, name->person);
    }
}

void iq_names_merge(const GPtrArray *names)
{
    g_autoptr(GArray) forms = g_array_sized_new(FALSE, FALSE, sizeof(Form), names->len);
    g_array_set_clear_func(forms, form_clear);
    for (int n = 0; n < iq_len(names); n++) {
        Form form = form_of(names->pdata[n]);
        g_array_append_val(forms, form);
    }
    g_array_sort(forms, fullest_first);
    join_listed(forms);
    g_autoptr(GHashTable) spelled = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) persons = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) others = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (int f = 0; f < iq_len(forms); f++)
        place(&(Index){spelled, persons, others}, &g_array_index(forms, Form, f));
}
