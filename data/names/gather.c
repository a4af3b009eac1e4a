/* Equal spellings are one form. From the fullest down, each form joins the one that it shortens, or
 * else founds an entity. A form that shortens several is decided anew at each mention. */
#include "data/names/gather.h"

#include "data/marks.h"
#include "data/names/gender.h"
#include "data/names/variants.h"

enum {
    KEY_BYTES = 3,       /* variants of a word share so many */
    MOST_NAMESAKES = 64, /* under one key; this keeps the time linear */
    PRONOUN_REACH = 12,
    FEWEST_PRONOUNS = 3,
    DOMINANCE = 3 /* with so many times the mentions, a bearer gets an ambiguous name */
};

typedef struct Form {
    GStrv words;
    int word_count;
    IqRange first; /* mention */
    IqTitle title;
    int count, kinds[IQ_KINDS], genders[IQ_GENDERS], pronouns[IQ_GENDERS];
    IqKind kind;
    GPtrArray *bearers; /* the founders that it may stand for; a founder lists itself */

    /* Of a founder, whose counts then include those of its members. */
    IqTitle claim; /* the title that a member has */
    bool has_namesake, is_genitive;
    int last_token, entity;
} Form;

static void form_free(void *data)
{
    Form *form = data;
    g_strfreev(form->words);
    g_ptr_array_unref(form->bearers);
    g_free(form);
}

static int compare_mentions(const void *a, const void *b)
{
    IqRange left = ((const IqMention *)a)->tokens, right = ((const IqMention *)b)->tokens;
    return left.begin != right.begin ? iq_compare(left.begin, right.begin)
                                     : iq_compare(right.end, left.end);
}

void iq_mentions_sort(GArray *mentions)
{
    g_array_sort(mentions, compare_mentions);
    int kept = 0;
    for (int m = 0, end = 0; m < iq_len(mentions); m++)
        if (iq_mention_at(mentions, m)->tokens.begin >= end) {
            end = iq_mention_at(mentions, m)->tokens.end;
            *iq_mention_at(mentions, kept++) = *iq_mention_at(mentions, m);
        }
    g_array_set_size(mentions, kept);
}

int iq_mentions_search(const GArray *mentions, int token)
{
    int low = 0, high = iq_len(mentions);
    while (low < high) {
        int middle = low + (high - low) / 2;
        if (iq_mention_at(mentions, middle)->tokens.end <= token)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Without the line breaks and soft hyphens that the text may have there. */
static GString *spell(const IqDocument *document, IqRange tokens)
{
    GString *text = g_string_new(NULL);
    for (int t = tokens.begin; t < tokens.end; t++) {
        if (t > tokens.begin && iq_token_follows_space(document, t))
            g_string_append_c(text, ' ');
        g_string_append(text, iq_document_token(document, t)->spelling);
    }
    return text;
}

static char *key_of(IqTitle title, const char *spelling)
{
    return g_strdup_printf("%d%s", title, spelling);
}

static Form *find_form(GPtrArray *forms, GHashTable *by_spelling, const IqDocument *document,
                       const IqMention *mention)
{
    IqTitle title = mention->kind == IQ_PERSON ? iq_name_title(document, mention->tokens) : 0;
    g_autoptr(GString) text = spell(document, mention->tokens);
    g_autofree char *key = key_of(title, text->str);
    Form *form = g_hash_table_lookup(by_spelling, key);
    if (form)
        return form;
    form = g_new(Form, 1);
    *form = (Form){iq_name_words(text->str),
                   .first = mention->tokens,
                   .title = title,
                   .bearers = g_ptr_array_new(),
                   .claim = title,
                   .last_token = -1,
                   .entity = -1};
    form->word_count = (int)g_strv_length(form->words);
    g_ptr_array_add(forms, form);
    g_hash_table_insert(by_spelling, g_steal_pointer(&key), form);
    return form;
}

static bool is_spelled(const IqDocument *document, int token, const char *spelling)
{
    return token < iq_len(document->tokens) &&
           g_str_equal(iq_document_token(document, token)->spelling, spelling);
}

/* "Magdeburger Verkehrsbetriebe (MVB)". The first letters tell this from a party in brackets. */
static bool abbreviates(const IqDocument *document, const IqMention *name, const IqMention *next)
{
    int bracket = name->tokens.end;
    return name->kind == IQ_ORGANISATION && next->kind == IQ_ORGANISATION &&
           next->tokens.begin == bracket + 1 && next->tokens.end == bracket + 2 &&
           is_spelled(document, bracket, "(") && is_spelled(document, bracket + 2, ")") &&
           g_utf8_get_char(iq_document_token(document, name->tokens.begin)->spelling) ==
               g_utf8_get_char(iq_document_token(document, bracket + 1)->spelling);
}

/* An abbreviation that the text explains is a further spelling of the form that it stands behind.
 */
static void note_abbreviations(GPtrArray *forms, GHashTable *by_spelling,
                               const IqDocument *document, const GArray *mentions)
{
    for (int m = 1; m < iq_len(mentions); m++) {
        const IqMention *name = iq_mention_at(mentions, m - 1), *next = name + 1;
        if (!abbreviates(document, name, next))
            continue;
        Form *form = find_form(forms, by_spelling, document, name);
        g_autofree char *key =
            key_of(IQ_NO_TITLE, iq_document_token(document, next->tokens.begin)->spelling);
        if (!g_hash_table_contains(by_spelling, key))
            g_hash_table_insert(by_spelling, g_steal_pointer(&key), form);
    }
}

/* Returns the form of each mention. */
static Form **count_forms(GPtrArray *forms, const IqDocument *document, const GArray *mentions)
{
    g_autoptr(GHashTable) by_spelling =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    note_abbreviations(forms, by_spelling, document, mentions);
    Form **form_of = g_new(Form *, mentions->len);
    for (int m = 0; m < iq_len(mentions); m++) {
        const IqMention *mention = iq_mention_at(mentions, m);
        Form *form = form_of[m] = find_form(forms, by_spelling, document, mention);
        form->count++;
        if (++form->kinds[mention->kind] > form->kinds[form->kind])
            form->kind = mention->kind;
        if (mention->kind != IQ_PERSON)
            continue;
        int next = m + 1 < iq_len(mentions) ? mention[1].tokens.begin : iq_len(document->tokens);
        IqRange behind = {mention->tokens.end, MIN(next, mention->tokens.end + PRONOUN_REACH)};
        form->genders[iq_name_gender(document, mention->tokens)]++;
        form->pronouns[iq_pronoun_gender(document, behind)]++;
    }
    return form_of;
}

static IqGender gender_of(const Form *form)
{
    IqGender stated = iq_gender_majority(form->genders, 1);
    return stated ? stated : iq_gender_majority(form->pronouns, FEWEST_PRONOUNS);
}

static int fullest_first(const void *a, const void *b)
{
    const Form *left = *(const Form *const *)a, *right = *(const Form *const *)b;
    if (left->word_count != right->word_count)
        return iq_compare(right->word_count, left->word_count);
    if (!left->title != !right->title)
        return left->title ? 1 : -1;
    return iq_compare(right->count, left->count);
}

/* Founders are listed under the start of each word, and organisations under their first letter. */
static GPtrArray *listed_under(GHashTable *index, const char *word, size_t bytes)
{
    g_autofree char *key = g_strndup(word, bytes);
    GPtrArray *founders = g_hash_table_lookup(index, key);
    if (!founders)
        g_hash_table_insert(index, g_steal_pointer(&key), founders = g_ptr_array_new());
    return founders;
}

static void list_once(GPtrArray *founders, Form *form)
{
    if (founders->len < MOST_NAMESAKES && !g_ptr_array_find(founders, form, NULL))
        g_ptr_array_add(founders, form);
}

static void found(GHashTable *index, Form *form)
{
    g_ptr_array_add(form->bearers, form);
    for (GStrv word = form->words; *word; word++)
        list_once(listed_under(index, *word, KEY_BYTES), form);
    if (form->kind == IQ_ORGANISATION && form->word_count > 1)
        list_once(listed_under(index, form->words[0], 1), form);
}

/* One place is not another whose name holds it. */
static void add_shortened(GPtrArray *shortened, const Form *form, const GPtrArray *founders)
{
    for (int i = 0; i < iq_len(founders); i++) {
        Form *founder = founders->pdata[i];
        if (founder->kind == form->kind &&
            (form->kind != IQ_OTHER_KIND || founder->word_count == form->word_count) &&
            iq_name_shortens(form->words, founder->words, form->kind))
            list_once(shortened, founder);
    }
}

static GPtrArray *find_shortened(GHashTable *index, const Form *form)
{
    GPtrArray *shortened = g_ptr_array_new();
    for (GStrv word = form->words; *word; word++)
        add_shortened(shortened, form, listed_under(index, *word, KEY_BYTES));
    if (form->kind == IQ_ORGANISATION && form->word_count > 0)
        add_shortened(shortened, form, listed_under(index, form->words[0], 1));
    return shortened;
}

/* In a family, a title needs a reason to join a full name. Mrs Bennet is none of her daughters. */
static bool may_bear(const Form *founder, const Form *form, bool is_family)
{
    if (!form->title)
        return true;
    if (founder->claim)
        return founder->claim == form->title;
    if (gender_of(founder) && gender_of(founder) != gender_of(form))
        return false;
    return !is_family || (gender_of(founder) && form->title != IQ_FEMALE_TITLE);
}

static void join(Form *founder, const Form *form)
{
    founder->count += form->count;
    founder->claim = form->title ? form->title : founder->claim;
    for (IqGender gender = IQ_NO_GENDER; gender < IQ_GENDERS; gender++) {
        founder->genders[gender] += form->genders[gender];
        founder->pronouns[gender] += form->pronouns[gender];
    }
    g_autofree char *genitive = g_strconcat(form->words[form->word_count - 1], "s", NULL);
    founder->is_genitive |= g_str_equal(founder->words[founder->word_count - 1], genitive);
}

static void place(GHashTable *index, Form *form)
{
    g_autoptr(GPtrArray) shortened = find_shortened(index, form);
    for (int i = 0; i < iq_len(shortened); i++)
        if (may_bear(shortened->pdata[i], form, shortened->len > 1))
            g_ptr_array_add(form->bearers, shortened->pdata[i]);
    if (form->bearers->len == 1) {
        join(form->bearers->pdata[0], form);
        return;
    }
    if (form->bearers->len > 1 && !form->title)
        return;
    g_ptr_array_set_size(form->bearers, 0);
    found(index, form);
    for (int i = 0; i < iq_len(shortened); i++)
        form->has_namesake = ((Form *)shortened->pdata[i])->has_namesake = true;
}

/* The one that the text is mainly about, or else the one that it has named last. */
static Form *choose_bearer(const Form *form)
{
    Form *best = form->bearers->pdata[0];
    for (int i = 1; i < iq_len(form->bearers); i++) {
        Form *other = form->bearers->pdata[i];
        if (other->count >= DOMINANCE * best->count ||
            (best->count < DOMINANCE * other->count && other->last_token > best->last_token))
            best = other;
    }
    return best;
}

/* A title stays only where nothing else tells two people apart. */
static char *spell_name(const IqDocument *document, const Form *founder)
{
    IqRange tokens = founder->first;
    tokens.begin -= founder->title && founder->has_namesake;
    GString *name = spell(document, tokens);
    if (founder->is_genitive && g_str_has_suffix(name->str, "s"))
        g_string_truncate(name, name->len - 1);
    return g_string_free(name, FALSE);
}

/* A group knows its entity by name alone, so two founders with one name are one entity. */
static int enter(GPtrArray *entities, GHashTable *by_name, const IqDocument *document,
                 const Form *founder)
{
    g_autofree char *name = spell_name(document, founder);
    void *index;
    if (g_hash_table_lookup_extended(by_name, name, NULL, &index))
        return GPOINTER_TO_INT(index);
    IqEntity *entity = iq_entities_add(entities, name, founder->kind, gender_of(founder));
    g_hash_table_insert(by_name, entity->name, GINT_TO_POINTER(iq_len(entities) - 1));
    return iq_len(entities) - 1;
}

GPtrArray *iq_entities_gather(const IqDocument *document, GArray *mentions)
{
    g_autoptr(GPtrArray) forms = g_ptr_array_new_with_free_func(form_free);
    g_autofree Form **form_of = count_forms(forms, document, mentions);
    g_autoptr(GHashTable) index =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    g_ptr_array_sort(forms, fullest_first);
    for (int f = 0; f < iq_len(forms); f++)
        place(index, forms->pdata[f]);

    GPtrArray *entities = iq_entities_new();
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    for (int m = 0; m < iq_len(mentions); m++) {
        IqMention *mention = iq_mention_at(mentions, m);
        Form *founder = choose_bearer(form_of[m]);
        founder->last_token = mention->tokens.begin;
        if (founder->entity < 0)
            founder->entity = enter(entities, by_name, document, founder);
        IqEntity *entity = entities->pdata[founder->entity];
        g_array_append_val(entity->mentions, mention->tokens);
        mention->entity = founder->entity;
        mention->kind = entity->kind;
    }
    return entities;
}
