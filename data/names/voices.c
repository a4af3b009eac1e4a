#include "data/names/voices.h"

#include "data/nesting.h"

char *iq_name_tidy(const char *name)
{
    g_autofree char *spelling = iq_spell(name);
    GString *tidy = g_string_new(NULL);
    bool follows_gap = false;
    for (const char *p = spelling ? spelling : name; *p; p = g_utf8_next_char(p)) {
        gunichar c = g_utf8_get_char(p);
        bool is_gap = g_unichar_isspace(c) || g_unichar_iscntrl(c) || c == '|' || c == ';';
        if (!is_gap)
            g_string_append_unichar(g_string_append(tidy, follows_gap ? " " : ""), c);
        follows_gap = is_gap && tidy->len > 0;
    }
    return g_string_free(tidy, FALSE);
}

static void voice_free(void *data)
{
    IqVoice *voice = data;
    g_free(voice->name);
    g_ptr_array_unref(voice->variants);
    g_free(voice);
}

GPtrArray *iq_voices_new(void)
{
    return g_ptr_array_new_with_free_func(voice_free);
}

IqVoice *iq_voices_add(GPtrArray *voices, const char *name)
{
    IqVoice *voice = g_new(IqVoice, 1);
    *voice = (IqVoice){g_strdup(name), .variants = g_ptr_array_new_with_free_func(g_free)};
    g_ptr_array_add(voices, voice);
    return voice;
}

/* What is said first holds. */
static void describe(IqVoice *voice, IqKind kind, IqGender gender)
{
    voice->kind = voice->kind ? voice->kind : kind;
    voice->gender = voice->gender ? voice->gender : gender;
}

/* `places` gives each name's index among the voices, plus one. */
static int find_voice(GPtrArray *voices, GHashTable *places, const IqGroup *group)
{
    const char *given = group->details[IQ_SPEAKER_NAME];
    g_autofree char *name = iq_name_tidy(given ? given : "");
    if (!*name)
        return -1;
    if (!g_hash_table_contains(places, name)) {
        IqVoice *voice = iq_voices_add(voices, name);
        g_hash_table_insert(places, voice->name, GINT_TO_POINTER(iq_len(voices)));
    }
    int index = GPOINTER_TO_INT(g_hash_table_lookup(places, name)) - 1;
    describe(voices->pdata[index], iq_group_kind(group), iq_group_gender(group));
    return index;
}

static void add_mentions(IqVoice *voice, const IqDocument *document, const IqEntity *entity)
{
    describe(voice, entity->kind, entity->gender);
    for (int m = 0; m < iq_len(entity->mentions); m++) {
        g_autofree char *text = iq_document_substring(document, iq_range_at(entity->mentions, m));
        g_ptr_array_add(voice->variants, iq_name_tidy(text));
    }
}

static void keep_distinct_variants(IqVoice *voice)
{
    g_autoptr(GPtrArray) all = voice->variants;
    voice->variants = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_sort(all, iq_compare_strings);
    const char *previous = "";
    for (int v = 0; v < iq_len(all); previous = all->pdata[v++])
        if (!g_str_equal(all->pdata[v], previous) && !g_str_equal(all->pdata[v], voice->name))
            g_ptr_array_add(voice->variants, g_strdup(all->pdata[v]));
}

static void add_variants(GPtrArray *voices, GHashTable *places, const IqDocument *document)
{
    for (int e = 0; document->entities && e < iq_len(document->entities); e++) {
        const IqEntity *entity = document->entities->pdata[e];
        g_autofree char *name = iq_name_tidy(entity->name);
        int place = GPOINTER_TO_INT(g_hash_table_lookup(places, name));
        if (place > 0)
            add_mentions(voices->pdata[place - 1], document, entity);
    }
    for (int v = 0; v < iq_len(voices); v++)
        keep_distinct_variants(voices->pdata[v]);
}

static bool is_word(const char *text)
{
    while (*text)
        if (g_unichar_isalnum(iq_read_character(&text)))
            return true;
    return false;
}

static int count_words(const IqDocument *document, const GArray *tokens)
{
    int words = 0;
    for (int r = 0; r < iq_len(tokens); r++)
        for (int t = iq_range_at(tokens, r).begin; t < iq_range_at(tokens, r).end; t++)
            words += is_word(iq_document_token(document, t)->text);
    return words;
}

IqCast iq_cast_of(const IqDocument *document)
{
    IqCast cast = {iq_voices_new(), g_new(IqUtterance, document->groups->len)};
    g_autoptr(GHashTable) places = g_hash_table_new(g_str_hash, g_str_equal);
    g_autofree int *holders = iq_groups_holders(document->groups);
    for (int g = 0; g < iq_len(document->groups); g++) {
        const IqGroup *group = document->groups->pdata[g];
        cast.utterances[g] =
            (IqUtterance){find_voice(cast.voices, places, group),
                          count_words(document, iq_group_quote(group)), holders[g] >= 0};
    }
    add_variants(cast.voices, places, document);
    return cast;
}

void iq_cast_clear(IqCast *cast)
{
    g_clear_pointer(&cast->voices, g_ptr_array_unref);
    g_clear_pointer(&cast->utterances, g_free);
}
