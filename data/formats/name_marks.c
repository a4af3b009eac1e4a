#include "data/formats/name_marks.h"

const char *const iq_name_labels[IQ_KINDS] = {"AnyName", "PersonName", "OrganisationName",
                                              "OtherName"};

/* The last that begins before `token`, or else the first. */
static int mention_before(const GArray *mentions, int token)
{
    int low = 0, high = iq_len(mentions) - 1;
    while (low < high) {
        int middle = (low + high + 1) / 2;
        if (iq_range_at(mentions, middle).begin < token)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

static int nearest_mention(const GArray *mentions, const IqGroup *group)
{
    const GArray *speaker = iq_group_speaker(group);
    IqRange near = iq_ranges_extent(speaker ? speaker : iq_group_quote(group));
    int before = mention_before(mentions, near.end), after = MIN(before + 1, iq_len(mentions) - 1);
    return near.begin - iq_range_at(mentions, before).end <=
                   iq_range_at(mentions, after).begin - near.end
               ? before
               : after;
}

static bool is_marked(const IqGroup *group, IqDetail detail, bool is_linked)
{
    if (detail == IQ_SPEAKER_KIND || detail == IQ_SPEAKER_GENDER)
        return group->details[IQ_SPEAKER_NAME] != NULL;
    return detail == IQ_SPEAKER_NAME && is_linked;
}

static char *make_note(const IqGroup *group, bool is_linked)
{
    GString *note = g_string_new(NULL);
    for (IqDetail detail = 0; detail < IQ_DETAILS; detail++)
        if (group->details[detail] && *group->details[detail] &&
            !is_marked(group, detail, is_linked))
            g_string_append_printf(note, "%s%s: %s", note->len ? "; " : "", iq_detail_names[detail],
                                   group->details[detail]);
    return g_string_free(note, note->len == 0);
}

char *iq_name_in_note(const char *note)
{
    g_autofree char *key = g_strconcat(iq_detail_names[IQ_SPEAKER_NAME], ": ", NULL);
    if (!g_str_has_prefix(note, key))
        return NULL;
    char *name = g_strdup(note + strlen(key));
    for (IqDetail detail = 0; detail < IQ_DETAILS; detail++) {
        g_autofree char *next = g_strconcat("; ", iq_detail_names[detail], ": ", NULL);
        char *end = strstr(name, next);
        if (end)
            *end = '\0';
    }
    return g_strstrip(name);
}

static const char *mark_of(const char *value)
{
    return *value ? value : IQ_NONE_MARK;
}

IqGroupMarks iq_group_marks(const IqGroup *group, GHashTable *by_name)
{
    const char *name = group->details[IQ_SPEAKER_NAME];
    const IqEntity *entity = name ? g_hash_table_lookup(by_name, name) : NULL;
    entity = entity && entity->mentions->len > 0 ? entity : NULL;
    IqGroupMarks marks = {entity, entity ? nearest_mention(entity->mentions, group) : 0,
                          .note = make_note(group, entity)};
    /* Without a link, it is the kind that shows that somebody has looked. */
    if (entity ? group->details[IQ_SPEAKER_KIND] && iq_group_kind(group) != entity->kind : !!name)
        marks.kind = mark_of(iq_kind_names[iq_group_kind(group)]);
    if (name && group->details[IQ_SPEAKER_GENDER] &&
        iq_group_gender(group) != (entity ? entity->gender : IQ_NO_GENDER))
        marks.gender = mark_of(iq_gender_names[iq_group_gender(group)]);
    return marks;
}

/* Not in tokens, as the text is cut anew when it comes back. */
static int length_of(const IqDocument *document, IqRange tokens)
{
    return iq_range_size(iq_document_characters(document, tokens));
}

char *iq_longest_mention(const IqDocument *document, const GArray *mentions)
{
    IqRange longest = iq_range_at(mentions, 0);
    for (int m = 1; m < iq_len(mentions); m++)
        if (length_of(document, iq_range_at(mentions, m)) > length_of(document, longest))
            longest = iq_range_at(mentions, m);
    g_autofree char *text = iq_document_substring(document, longest);
    GString *name = g_string_new(NULL);
    for (const char *c = text; *c; c++)
        if (!g_ascii_isspace(*c) || !g_ascii_isspace(c[1]))
            g_string_append_c(name, g_ascii_isspace(*c) ? ' ' : *c);
    return g_string_free(name, FALSE);
}

char *iq_entity_note(const IqDocument *document, const IqEntity *entity)
{
    g_autofree char *longest = iq_longest_mention(document, entity->mentions);
    return g_str_equal(longest, entity->name) ? NULL
                                              : g_strconcat(IQ_NAME_NOTE, entity->name, NULL);
}

void iq_warn_of_unmarked(const IqDocument *document)
{
    g_autoptr(GHashTable) silent = iq_entities_by_name(document->entities);
    for (int g = 0; g < iq_len(document->groups); g++) {
        const char *name = ((const IqGroup *)document->groups->pdata[g])->details[IQ_SPEAKER_NAME];
        g_hash_table_remove(silent, name ? name : "");
    }
    int count = 0;
    for (int e = 0; document->entities && e < iq_len(document->entities); e++) {
        const IqEntity *entity = document->entities->pdata[e];
        count += entity->mentions->len == 0 && g_hash_table_contains(silent, entity->name);
    }
    if (count > 0)
        g_warning("%s: %d entities have no mention and no quotation, and are left out",
                  document->origin, count);
}
