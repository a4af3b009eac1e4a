#include "data/import/names.h"

#include "data/formats/name_marks.h"

typedef struct Mention {
    const char *origin;
    IqRange tokens;
    IqKind kind;
    IqGender gender;
    const char *name;       /* from a note, or NULL */
    struct Mention *parent; /* leads to the one that stands for all linked mentions */
    IqEntity *entity;
} Mention;

/* What is marked of a group. Any may be NULL. */
typedef struct {
    Mention *mention;
    bool is_by_role; /* the mention is only the speaker's role, and yields to a link to a name */
    const char *kind, *gender; /* as a group's details */
    char *name;                /* from a note */
} Speaker;

struct StandoffNames {
    IqImport *import;
    const Standoff *standoff;
    GPtrArray *mentions;  /* in text order */
    GHashTable *by_span;  /* StandoffItem to Mention */
    GHashTable *speakers; /* IqGroup to Speaker */
};

bool standoff_is_name_label(const IqImport *import, const char *label, IqKind *kind)
{
    const char *target = iq_import_map(import, label, "");
    if (target && g_str_has_prefix(target, STANDOFF_NAME_PREFIX))
        return iq_kind_parse(target + strlen(STANDOFF_NAME_PREFIX), kind, NULL);
    for (*kind = 0; target && !*target && *kind < IQ_KINDS; (*kind)++)
        if (g_str_equal(label, iq_name_labels[*kind]))
            return true;
    return false;
}

static void speaker_free(void *speaker)
{
    g_free(((Speaker *)speaker)->name);
    g_free(speaker);
}

static int compare_mentions(const void *a, const void *b)
{
    return iq_compare((*(Mention *const *)a)->tokens.begin, (*(Mention *const *)b)->tokens.begin);
}

/* A name has no gaps: brat cuts one into fragments where a line ends. */
static void add_mention(StandoffNames *names, StandoffItem *span, IqKind kind)
{
    IqRange tokens = standoff_tokens(names->standoff, iq_ranges_extent(span->fragments));
    span->used = true;
    if (iq_range_size(tokens) == 0) {
        iq_import_drop(names->import, span->origin, "names without a word");
        return;
    }
    Mention *mention = g_new(Mention, 1);
    *mention = (Mention){span->origin, tokens, kind, .parent = mention};
    g_ptr_array_add(names->mentions, mention);
    g_hash_table_insert(names->by_span, span, mention);
}

StandoffNames *standoff_names_new(IqImport *import, const Standoff *standoff)
{
    StandoffNames *names = g_new(StandoffNames, 1);
    *names = (StandoffNames){import, standoff, g_ptr_array_new_with_free_func(g_free),
                             g_hash_table_new(NULL, NULL),
                             g_hash_table_new_full(NULL, NULL, NULL, speaker_free)};
    for (int i = 0; i < iq_len(standoff->items); i++) {
        StandoffItem *item = standoff->items->pdata[i];
        IqKind kind;
        if (item->kind == STANDOFF_SPAN && standoff_is_name_label(import, item->label, &kind))
            add_mention(names, item, kind);
    }
    g_ptr_array_sort(names->mentions, compare_mentions);
    return names;
}

void standoff_names_free(StandoffNames *names)
{
    if (!names)
        return;
    g_ptr_array_unref(names->mentions);
    g_hash_table_unref(names->by_span);
    g_hash_table_unref(names->speakers);
    g_free(names);
}

static Speaker *speaker_of(StandoffNames *names, const IqGroup *group)
{
    if (!g_hash_table_contains(names->speakers, group))
        g_hash_table_insert(names->speakers, (void *)group, g_new0(Speaker, 1));
    return g_hash_table_lookup(names->speakers, group);
}

static bool is_called(const StandoffNames *names, const char *label, const char *name)
{
    const char *target = iq_import_map(names->import, label, label);
    return target && g_ascii_strcasecmp(target, name) == 0;
}

bool standoff_names_link(StandoffNames *names, const IqGroup *group, const char *link,
                         const StandoffItem *span)
{
    Mention *mention = g_hash_table_lookup(names->by_span, span);
    if (!mention)
        return false;
    bool only_names = !*link || is_called(names, link, IQ_SPEAKER_LINK);
    if (!only_names && !is_called(names, link, "speaker") && !is_called(names, link, "source"))
        return false;
    Speaker *speaker = speaker_of(names, group);
    if (!speaker->mention || (speaker->is_by_role && only_names))
        *speaker = (Speaker){mention, !only_names};
    else if (speaker->mention != mention && speaker->is_by_role != only_names)
        iq_import_drop(names->import, span->origin, "further names of one quote's speaker");
    return only_names;
}

static Mention *root_of(Mention *mention)
{
    for (; mention->parent != mention; mention = mention->parent)
        mention->parent = mention->parent->parent;
    return mention;
}

static Mention *mention_at(const StandoffNames *names, const StandoffItem *item, int link)
{
    return g_hash_table_lookup(names->by_span, standoff_follow(names->standoff, item, link));
}

/* Only a link that says so joins names: one such as "works for" must not. */
static bool join(StandoffNames *names, const StandoffItem *item)
{
    bool joins =
        item->links->len > 1 && (!*item->label || is_called(names, item->label, IQ_SAME_NAME));
    for (int l = 0; joins && l < iq_len(item->links); l++)
        joins = mention_at(names, item, l) != NULL;
    for (int l = 1; joins && l < iq_len(item->links); l++)
        root_of(mention_at(names, item, l))->parent = root_of(mention_at(names, item, 0));
    return joins;
}

static bool describe_mention(const StandoffNames *names, Mention *mention, const StandoffItem *item)
{
    if (item->kind == STANDOFF_ATTRIBUTE)
        return is_called(names, item->label, IQ_GENDER_MARK) &&
               iq_gender_parse(item->text, &mention->gender, NULL);
    bool names_it =
        g_str_has_prefix(item->text, IQ_NAME_NOTE) && !g_str_equal(item->text, IQ_NAME_NOTE);
    if (names_it)
        mention->name = item->text + strlen(IQ_NAME_NOTE);
    return names_it;
}

static bool describe_speaker(const StandoffNames *names, Speaker *speaker, const StandoffItem *item)
{
    if (item->kind == STANDOFF_NOTE) {
        if (speaker->kind && !speaker->name && !speaker->mention)
            speaker->name = iq_name_in_note(item->text);
        /* Anything beside the name is lost. */
        return speaker->name && g_str_has_suffix(item->text, speaker->name);
    }
    const char *value = g_str_equal(item->text, IQ_NONE_MARK) ? "" : item->text;
    IqKind kind;
    IqGender gender;
    if (is_called(names, item->label, IQ_SPEAKER_KIND_MARK) && iq_kind_parse(value, &kind, NULL))
        speaker->kind = iq_kind_names[kind];
    else if (is_called(names, item->label, IQ_SPEAKER_GENDER_MARK) &&
             iq_gender_parse(value, &gender, NULL))
        speaker->gender = iq_gender_names[gender];
    else
        return false;
    return true;
}

bool standoff_names_read(StandoffNames *names, const StandoffItem *item)
{
    if (item->kind == STANDOFF_RELATION || item->kind == STANDOFF_EQUIVALENCE)
        return join(names, item);
    if ((item->kind != STANDOFF_ATTRIBUTE && item->kind != STANDOFF_NOTE) || !item->text)
        return false;
    const StandoffItem *target = standoff_follow(names->standoff, item, 0);
    Mention *mention = g_hash_table_lookup(names->by_span, target);
    if (mention)
        return describe_mention(names, mention, item);
    return target && target->group &&
           describe_speaker(names, speaker_of(names, target->group), item);
}

/* Gives each root a name: the first note's among its mentions, or the longest of them. */
static void name_roots(const StandoffNames *names, GStringChunk *strings)
{
    g_autoptr(GHashTable) members =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    for (int m = 0; m < iq_len(names->mentions); m++) {
        Mention *mention = names->mentions->pdata[m], *root = root_of(mention);
        if (!g_hash_table_contains(members, root))
            g_hash_table_insert(members, root, iq_ranges_new());
        g_array_append_vals(g_hash_table_lookup(members, root), &mention->tokens, 1);
        root->name = root->name ? root->name : mention->name;
    }
    for (int m = 0; m < iq_len(names->mentions); m++) {
        Mention *root = root_of(names->mentions->pdata[m]);
        if (root->name)
            continue;
        g_autofree char *longest =
            iq_longest_mention(names->standoff->document, g_hash_table_lookup(members, root));
        root->name = g_string_chunk_insert(strings, longest);
    }
}

/* Mentions that come to the same name are one entity, even without a link. */
static void add_to_entity(const StandoffNames *names, Mention *mention, GHashTable *by_name)
{
    IqEntity *entity = mention->entity =
        iq_entities_ensure(names->standoff->document->entities, by_name, root_of(mention)->name);
    entity->kind = entity->kind ? entity->kind : mention->kind;
    entity->gender = entity->gender ? entity->gender : mention->gender;
    if ((mention->kind && mention->kind != entity->kind) ||
        (mention->gender && mention->gender != entity->gender))
        iq_import_drop(names->import, mention->origin,
                       "kinds and genders that differ from those of the name's first mention");
    g_array_append_val(entity->mentions, mention->tokens);
}

static void name_speaker(IqGroup *group, const Speaker *speaker)
{
    const IqEntity *entity = speaker->mention ? speaker->mention->entity : NULL;
    const char *gender = iq_gender_names[entity ? entity->gender : IQ_NO_GENDER];
    if (entity || speaker->kind) {
        iq_group_take_detail(group, IQ_SPEAKER_NAME,
                             g_strdup(entity ? entity->name : speaker->name));
        iq_group_take_detail(group, IQ_SPEAKER_KIND,
                             g_strdup(speaker->kind ? speaker->kind : iq_kind_names[entity->kind]));
    }
    if (entity || speaker->kind || speaker->gender)
        iq_group_take_detail(group, IQ_SPEAKER_GENDER,
                             g_strdup(speaker->gender ? speaker->gender : gender));
}

/* A speaker whom only a note names is an entity without mentions. */
static void list_speaker(GPtrArray *entities, GHashTable *by_name, const IqGroup *group)
{
    const char *name = group->details[IQ_SPEAKER_NAME];
    if (!name || !*name || g_hash_table_contains(by_name, name))
        return;
    IqEntity *entity = iq_entities_ensure(entities, by_name, name);
    entity->kind = iq_group_kind(group);
    entity->gender = iq_group_gender(group);
}

void standoff_names_finish(StandoffNames *names)
{
    IqDocument *document = names->standoff->document;
    g_autoptr(GHashTable) by_name = iq_entities_by_name(NULL);
    document->entities = names->mentions->len > 0 ? iq_entities_new() : NULL;
    name_roots(names, document->strings);
    for (int m = 0; m < iq_len(names->mentions); m++)
        add_to_entity(names, names->mentions->pdata[m], by_name);
    for (int g = 0; g < iq_len(document->groups); g++) {
        name_speaker(document->groups->pdata[g], speaker_of(names, document->groups->pdata[g]));
        if (document->entities)
            list_speaker(document->entities, by_name, document->groups->pdata[g]);
    }
}
