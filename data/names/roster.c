#include "data/names/roster.h"

#include "data/names/merge.h"

struct IqRoster {
    GPtrArray *names;    /* IqName */
    GHashTable *numbers; /* by the text of each: its index, plus one */
    GHashTable *uses;    /* by any spelling: how many documents show it for a speaker */
    GStringChunk *strings;
    GPtrArray *speakers;
    GHashTable *by_head; /* the speakers */
};

static void name_free(void *name)
{
    g_hash_table_unref(((IqName *)name)->variants);
    g_free(name);
}

static void speaker_free(void *speaker)
{
    g_ptr_array_unref(((IqSpeaker *)speaker)->variants);
    g_free(speaker);
}

IqRoster *iq_roster_new(void)
{
    enum {
        STRING_BLOCK = 1 << 14
    };
    IqRoster *roster = g_new(IqRoster, 1);
    *roster = (IqRoster){
        g_ptr_array_new_with_free_func(name_free),    g_hash_table_new(g_str_hash, g_str_equal),
        g_hash_table_new(g_str_hash, g_str_equal),    g_string_chunk_new(STRING_BLOCK),
        g_ptr_array_new_with_free_func(speaker_free), g_hash_table_new(NULL, NULL)};
    return roster;
}

void iq_roster_free(IqRoster *roster)
{
    if (!roster)
        return;
    g_ptr_array_unref(roster->names);
    g_hash_table_unref(roster->numbers);
    g_hash_table_unref(roster->uses);
    g_string_chunk_free(roster->strings);
    g_ptr_array_unref(roster->speakers);
    g_hash_table_unref(roster->by_head);
    g_free(roster);
}

static int number_of(IqRoster *roster, const char *text)
{
    int place = GPOINTER_TO_INT(g_hash_table_lookup(roster->numbers, text));
    if (place > 0)
        return place - 1;
    IqName *name = g_new(IqName, 1);
    *name = (IqName){g_string_chunk_insert_const(roster->strings, text),
                     .variants = g_hash_table_new(NULL, NULL)};
    g_ptr_array_add(roster->names, name);
    g_hash_table_insert(roster->numbers, name->text, GINT_TO_POINTER(iq_len(roster->names)));
    return iq_len(roster->names) - 1;
}

static gsize uses_of(const IqRoster *roster, const char *spelling)
{
    return GPOINTER_TO_SIZE(g_hash_table_lookup(roster->uses, spelling));
}

/* Lends the roster's one copy of the spelling. */
static char *note_use(IqRoster *roster, const char *spelling)
{
    char *kept = g_string_chunk_insert_const(roster->strings, spelling);
    g_hash_table_insert(roster->uses, kept, GSIZE_TO_POINTER(uses_of(roster, kept) + 1));
    return kept;
}

int iq_roster_add(IqRoster *roster, const IqVoice *voice)
{
    int number = number_of(roster, note_use(roster, voice->name));
    IqName *name = roster->names->pdata[number];
    name->documents++;
    name->votes.kinds[voice->kind]++;
    name->votes.genders[voice->gender]++;
    for (int v = 0; v < iq_len(voice->variants); v++)
        g_hash_table_add(name->variants, note_use(roster, voice->variants->pdata[v]));
    return number;
}

/* A speaker is called by the whole name that most documents use; a tie goes to the shorter. */
static bool is_better_name(const IqName *a, const IqName *b, IqKind kind)
{
    int whole = iq_compare(a->is_whole, b->is_whole), used = iq_compare(a->documents, b->documents);
    int order = kind == IQ_PERSON ? (whole ? whole : used) : (used ? used : whole);
    order = order ? order : iq_compare(strlen(b->text), strlen(a->text));
    return (order ? order : strcmp(b->text, a->text)) > 0;
}

static IqSpeaker *speaker_new(const IqName *head, const GPtrArray *names)
{
    IqVotes votes = {0};
    for (int n = 0; n < iq_len(names); n++) {
        const IqName *name = names->pdata[n];
        for (int k = 0; k < IQ_KINDS; k++)
            votes.kinds[k] += name->votes.kinds[k];
        for (int g = 0; g < IQ_GENDERS; g++)
            votes.genders[g] += name->votes.genders[g];
    }
    const IqListedSpeaker *person = head->person;
    IqSpeaker *speaker = g_new(IqSpeaker, 1);
    *speaker = (IqSpeaker){.kind = iq_votes_kind(&votes, person), .variants = g_ptr_array_new()};
    /* What a text calls "sie" may be a party. */
    bool has_gender = speaker->kind == IQ_PERSON || speaker->kind == IQ_NO_KIND;
    speaker->gender = iq_votes_gender(has_gender ? &votes : &(IqVotes){0}, person);
    for (int n = 0; n < iq_len(names); n++)
        head = is_better_name(names->pdata[n], head, speaker->kind) ? names->pdata[n] : head;
    speaker->name = person ? person->name : head->text;
    return speaker;
}

static void make_speakers(IqRoster *roster)
{
    g_autoptr(GHashTable) members =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    for (int n = 0; n < iq_len(roster->names); n++) {
        IqName *name = roster->names->pdata[n];
        if (!g_hash_table_contains(members, name->head))
            g_hash_table_insert(members, name->head, g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(members, name->head), name);
    }
    GHashTableIter heads;
    g_hash_table_iter_init(&heads, members);
    for (void *head, *names; g_hash_table_iter_next(&heads, &head, &names);) {
        IqSpeaker *speaker = speaker_new(head, names);
        g_ptr_array_add(roster->speakers, speaker);
        g_hash_table_insert(roster->by_head, head, speaker);
    }
}

/* By each spelling, its speaker: the one whose name it is, else the only one who is called so. */
static GHashTable *find_owners(const IqRoster *roster)
{
    GHashTable *owners = g_hash_table_new(NULL, NULL);
    for (int n = 0; n < iq_len(roster->names); n++) {
        void *speaker = (void *)iq_roster_speaker(roster, n);
        GHashTableIter variants;
        g_hash_table_iter_init(&variants, ((IqName *)roster->names->pdata[n])->variants);
        for (void *variant; g_hash_table_iter_next(&variants, &variant, NULL);)
            iq_claim(owners, variant, speaker);
    }
    for (int n = 0; n < iq_len(roster->names); n++)
        g_hash_table_insert(owners, ((IqName *)roster->names->pdata[n])->text,
                            (void *)iq_roster_speaker(roster, n));
    return owners;
}

static int most_used_first(const void *a, const void *b, void *roster)
{
    gsize left = uses_of(roster, *(char *const *)a), right = uses_of(roster, *(char *const *)b);
    return left != right ? iq_compare(right, left) : iq_compare_strings(a, b);
}

static void list_variants(IqRoster *roster)
{
    g_autoptr(GHashTable) owners = find_owners(roster);
    GHashTableIter spellings;
    g_hash_table_iter_init(&spellings, owners);
    for (void *spelling, *owner; g_hash_table_iter_next(&spellings, &spelling, &owner);)
        if (owner && !g_str_equal(spelling, ((IqSpeaker *)owner)->name))
            g_ptr_array_add(((IqSpeaker *)owner)->variants, spelling);
    for (int s = 0; s < iq_len(roster->speakers); s++) {
        IqSpeaker *speaker = roster->speakers->pdata[s];
        g_ptr_array_sort_with_data(speaker->variants, most_used_first, roster);
        g_ptr_array_insert(speaker->variants, 0, (void *)speaker->name);
    }
}

static int compare_speakers(const void *a, const void *b)
{
    return strcmp((*(IqSpeaker *const *)a)->name, (*(IqSpeaker *const *)b)->name);
}

void iq_roster_close(IqRoster *roster, const IqCorrections *people)
{
    for (int l = 0; people && l < iq_len(people->listings); l++) {
        const IqListing *listing = people->listings->pdata[l];
        int number = number_of(roster, listing->text);
        ((IqName *)roster->names->pdata[number])->person = listing->person;
    }
    iq_names_merge(roster->names);
    make_speakers(roster);
    list_variants(roster);
    g_ptr_array_sort(roster->speakers, compare_speakers);
}

const GPtrArray *iq_roster_speakers(const IqRoster *roster)
{
    return roster->speakers;
}

const IqSpeaker *iq_roster_speaker(const IqRoster *roster, int number)
{
    return g_hash_table_lookup(roster->by_head, ((IqName *)roster->names->pdata[number])->head);
}

bool iq_roster_has_seen(const IqRoster *roster, const char *spelling)
{
    return uses_of(roster, spelling) > 0;
}
