#include "metrics/names/referents.h"

#include "data/names/variants.h"
#include "metrics/names/overlap.h"

enum {
    TITLE_TOKENS = 2 /* "Mr" and "." */
};

/* Someone or something that the gold names. */
typedef struct {
    const char *name;
    IqKind kind;
    GStrv words;
    GHashTable *mentions;    /* the key of each spelling, to its words */
    GHashTable *surrounding; /* keys of text that holds a mention and more, such as a title */
} Bearer;

struct IqReferents {
    GHashTable *bearers; /* gold name to Bearer */
    GHashTable *votes;   /* predicted name to a GPtrArray: the Bearer under each of its mentions */
    GHashTable *known;   /* predicted name to gold name or NULL */
};

/* Spellings with the same words have the same key. */
static char *key_of(GStrv words)
{
    return g_strjoinv(" ", words);
}

static void bearer_free(void *data)
{
    Bearer *bearer = data;
    g_strfreev(bearer->words);
    g_hash_table_unref(bearer->mentions);
    g_hash_table_unref(bearer->surrounding);
    g_free(bearer);
}

static Bearer *bearer_of(IqReferents *referents, const char *name, IqKind kind)
{
    Bearer *bearer = g_hash_table_lookup(referents->bearers, name);
    if (bearer)
        return bearer;
    bearer = g_new(Bearer, 1);
    *bearer =
        (Bearer){name, kind == IQ_NO_KIND ? IQ_PERSON : kind, iq_name_words(name),
                 g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_strfreev),
                 g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    g_hash_table_insert(referents->bearers, (void *)name, bearer);
    return bearer;
}

/* None where the document lacks these tokens. */
static GStrv words_at(const IqDocument *document, IqRange tokens)
{
    bool is_inside = tokens.begin >= 0 && tokens.end <= iq_len(document->tokens);
    g_autofree char *text = is_inside ? iq_document_substring(document, tokens) : NULL;
    return iq_name_words(text ? text : "");
}

static void add_surrounding(Bearer *bearer, const IqDocument *gold, IqRange tokens)
{
    g_auto(GStrv) words = words_at(gold, tokens);
    g_hash_table_add(bearer->surrounding, key_of(words));
}

static void add_mention(Bearer *bearer, const IqDocument *gold, IqRange tokens)
{
    GStrv words = words_at(gold, tokens);
    g_hash_table_insert(bearer->mentions, key_of(words), words);
    for (int before = 1; before <= TITLE_TOKENS; before++)
        add_surrounding(bearer, gold, (IqRange){tokens.begin - before, tokens.end});
}

static void add_bearers(IqReferents *referents, const IqDocument *gold)
{
    for (int e = 0; gold->entities && e < iq_len(gold->entities); e++) {
        const IqEntity *entity = gold->entities->pdata[e];
        Bearer *bearer = bearer_of(referents, entity->name, entity->kind);
        for (int m = 0; m < iq_len(entity->mentions); m++)
            add_mention(bearer, gold, iq_range_at(entity->mentions, m));
    }
    for (int g = 0; g < iq_len(gold->groups); g++) {
        const IqGroup *group = gold->groups->pdata[g];
        const char *name = group->details[IQ_SPEAKER_NAME];
        if (name && *name)
            bearer_of(referents, name, iq_group_kind(group));
    }
}

/* Each mention as a set of tokens. Appends its entity's name to `names`. */
static GPtrArray *mentions_of(const GPtrArray *entities, GPtrArray *names)
{
    GPtrArray *sets = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (int e = 0; entities && e < iq_len(entities); e++) {
        const IqEntity *entity = entities->pdata[e];
        for (int m = 0; m < iq_len(entity->mentions); m++) {
            GArray *set = iq_ranges_new();
            iq_ranges_add(set, iq_range_at(entity->mentions, m));
            g_ptr_array_add(sets, set);
            g_ptr_array_add(names, entity->name);
        }
    }
    return sets;
}

static void add_votes(IqReferents *referents, const IqDocument *gold, const IqDocument *predicted)
{
    g_autoptr(GPtrArray) gold_names = g_ptr_array_new(), names = g_ptr_array_new();
    g_autoptr(GPtrArray) wanted = mentions_of(gold->entities, gold_names);
    g_autoptr(GPtrArray) found = mentions_of(predicted->entities, names);
    g_autofree int *under = iq_best_overlaps(found, wanted);
    for (int m = 0; m < iq_len(found); m++) {
        if (under[m] < 0)
            continue;
        Bearer *bearer = g_hash_table_lookup(referents->bearers, gold_names->pdata[under[m]]);
        add_surrounding(bearer, gold, iq_ranges_extent(found->pdata[m]));
        if (!g_hash_table_contains(referents->votes, names->pdata[m]))
            g_hash_table_insert(referents->votes, names->pdata[m], g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(referents->votes, names->pdata[m]), bearer);
    }
}

IqReferents *iq_referents_new(const IqDocument *gold, const IqDocument *predicted)
{
    IqReferents *referents = g_new(IqReferents, 1);
    *referents = (IqReferents){
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, bearer_free),
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref),
        g_hash_table_new(g_str_hash, g_str_equal)};
    add_bearers(referents, gold);
    add_votes(referents, gold, predicted);
    return referents;
}

void iq_referents_free(IqReferents *referents)
{
    if (!referents)
        return;
    g_hash_table_unref(referents->bearers);
    g_hash_table_unref(referents->votes);
    g_hash_table_unref(referents->known);
    g_free(referents);
}

typedef enum {
    NO_FIT,
    VARIANT,
    SAME_WORDS,
    SAME_TEXT
} Fit;

/* A name may say more than the gold name, but not more than a mere mention: "Müller" as a mention
 * of Thomas Müller does not make Gerd Müller his variant. */
static bool is_variant(GStrv words, const Bearer *bearer)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, bearer->mentions);
    for (void *mention; g_hash_table_iter_next(&each, NULL, &mention);)
        if (iq_name_shortens(words, mention, bearer->kind))
            return true;
    g_autofree char *key = key_of(words);
    return iq_name_shortens(words, bearer->words, bearer->kind) ||
           iq_name_shortens(bearer->words, words, bearer->kind) ||
           g_hash_table_contains(bearer->surrounding, key);
}

static Fit fit_of(const char *name, GStrv words, const Bearer *bearer)
{
    if (g_str_equal(name, bearer->name))
        return SAME_TEXT;
    if (!*words)
        return NO_FIT;
    if (g_strv_equal((const char *const *)words, (const char *const *)bearer->words))
        return SAME_WORDS;
    return is_variant(words, bearer) ? VARIANT : NO_FIT;
}

/* The one that has more than half of the votes, or NULL (Boyer and Moore). */
static const Bearer *majority(const GPtrArray *votes)
{
    const Bearer *leader = NULL;
    int lead = 0, count = 0;
    for (int v = 0; v < iq_len(votes); v++) {
        leader = lead == 0 ? votes->pdata[v] : leader;
        lead += votes->pdata[v] == leader ? 1 : -1;
    }
    for (int v = 0; v < iq_len(votes); v++)
        count += votes->pdata[v] == leader;
    return 2 * count > iq_len(votes) ? leader : NULL;
}

/* The one that the spelling fits better than all others, or NULL. */
static const Bearer *best_fit(GHashTable *bearers, const char *name, GStrv words)
{
    const Bearer *best = g_hash_table_lookup(bearers, name);
    Fit closest = best ? SAME_TEXT : NO_FIT;
    GHashTableIter each;
    g_hash_table_iter_init(&each, bearers);
    for (void *bearer; closest < SAME_TEXT && g_hash_table_iter_next(&each, NULL, &bearer);) {
        Fit fit = fit_of(name, words, bearer);
        if (fit >= closest)
            best = fit > closest ? bearer : NULL;
        closest = MAX(fit, closest);
    }
    return best;
}

static const char *resolve(const IqReferents *referents, const char *name)
{
    g_auto(GStrv) words = iq_name_words(name);
    const GPtrArray *votes = g_hash_table_lookup(referents->votes, name);
    const Bearer *bearer = votes ? majority(votes) : best_fit(referents->bearers, name, words);
    return bearer && fit_of(name, words, bearer) != NO_FIT ? bearer->name : NULL;
}

const char *iq_referent(IqReferents *referents, const char *predicted_name)
{
    if (!g_hash_table_contains(referents->known, predicted_name))
        g_hash_table_insert(referents->known, (void *)predicted_name,
                            (void *)resolve(referents, predicted_name));
    return g_hash_table_lookup(referents->known, predicted_name);
}
