/* Gives labels their meaning. A group is an event, or a quote with the spans that relations tie to
 * it. */
#include "data/import/names.h"

typedef struct {
    IqImport *import;
    const Standoff *standoff;
    IqDocument *document;
    GPtrArray *heads;         /* the items that have opened a group, and own it for now */
    bool has_quote_arguments; /* in any event; if not, triggers are the quotes */
    StandoffNames *names;
} Reading;

/* The type that a label gives its quote: "" for none, NULL if it is no quote's label. */
static const char *quote_type(const IqImport *import, const char *label)
{
    static const char *const usual[] = {"quote",    "quotation", "content", "message",
                                        "citation", "zitat",     NULL};
    g_autofree char *lower = g_utf8_strdown(label, -1);
    const char *target =
        iq_import_map(import, label, g_strv_contains(usual, lower) ? IQ_QUOTE ":" : "");
    if (target && g_str_has_prefix(target, IQ_QUOTE ":"))
        return target + strlen(IQ_QUOTE ":");
    return target && g_str_equal(target, IQ_QUOTE) ? label : NULL;
}

static bool is_mapped(const IqImport *import, const char *label)
{
    return cJSON_HasObjectItem(import->options.labels, label);
}

static void add_span(const Reading *reading, IqGroup *group, const char *part, StandoffItem *span)
{
    span->used = true;
    for (int f = 0; part && f < iq_len(span->fragments); f++)
        iq_group_add(group, part,
                     standoff_tokens(reading->standoff, iq_range_at(span->fragments, f)));
}

static void add_quote(const Reading *reading, IqGroup *group, const char *type, StandoffItem *span)
{
    group->type = g_intern_string(type);
    span->group = group;
    add_span(reading, group, IQ_QUOTE, span);
}

static IqGroup *open_group(const Reading *reading, StandoffItem *head)
{
    g_ptr_array_add(reading->heads, head);
    return head->group = iq_group_new(NULL, NULL);
}

/* An event stands for its trigger. */
static StandoffItem *follow_to_span(const Reading *reading, const StandoffItem *item, int link)
{
    StandoffItem *target = standoff_follow(reading->standoff, item, link);
    if (target && target->kind == STANDOFF_EVENT)
        target = standoff_follow(reading->standoff, target, 0);
    if (target && target->kind == STANDOFF_SPAN)
        return target;
    iq_import_drop(reading->import, item->origin, "references to ids that do not exist");
    return NULL;
}

/* The map may name the link or the span. By default a role is called as its link is, if that has a
 * name. */
static const char *role_of(const Reading *reading, const StandoffItem *item, const char *link,
                           const StandoffItem *span)
{
    IqImport *import = reading->import;
    bool by_span = !*link || (!is_mapped(import, link) && is_mapped(import, span->label) &&
                              !quote_type(import, span->label));
    const char *label = by_span ? span->label : link;
    return iq_import_part(import, item->origin, label,
                          g_strcmp0(label, IQ_QUOTE_CONTINUED) == 0 ? IQ_QUOTE : NULL);
}

/* A trigger that is neither the quote nor a role only anchors its event, and is no loss. */
static void read_trigger(const Reading *reading, const StandoffItem *event, StandoffItem *trigger)
{
    IqImport *import = reading->import;
    const char *label = event->label, *type = quote_type(import, label);
    bool has_quote = iq_group_quote(event->group)->len > 0;
    if (!has_quote && (type || !(reading->has_quote_arguments || is_mapped(import, label))))
        add_quote(reading, event->group, type ? type : label, trigger);
    else if (!type && (is_mapped(import, label) || g_ascii_strcasecmp(label, "cue") == 0))
        add_span(reading, event->group, iq_import_part(import, event->origin, label, NULL),
                 trigger);
    else
        trigger->used = true;
}

/* The quote is the argument with a quote's label or, failing that, the trigger. */
static void read_event(const Reading *reading, StandoffItem *event)
{
    IqGroup *group = open_group(reading, event);
    for (int a = 1; a < iq_len(event->links); a++) {
        const char *role = standoff_link_at(event, a)->role,
                   *type = quote_type(reading->import, role);
        StandoffItem *span = follow_to_span(reading, event, a);
        if (span && type)
            add_quote(reading, group, type, span);
        else if (span && !standoff_names_link(reading->names, group, role, span))
            add_span(reading, group, role_of(reading, event, role, span), span);
    }
    StandoffItem *trigger = follow_to_span(reading, event, 0);
    if (trigger)
        read_trigger(reading, event, trigger);
}

static void read_span(const Reading *reading, StandoffItem *span)
{
    const char *type = span->used ? NULL : quote_type(reading->import, span->label);
    if (type)
        add_quote(reading, open_group(reading, span), type, span);
}

/* Whichever way it points. */
static void read_relation(const Reading *reading, StandoffItem *relation)
{
    StandoffItem *first = follow_to_span(reading, relation, 0);
    StandoffItem *second = first ? follow_to_span(reading, relation, 1) : NULL;
    if (!second)
        return;
    if (!first->group == !second->group) {
        iq_import_drop(reading->import, relation->origin, "%s relations between %s",
                       *relation->label ? relation->label : "unlabelled",
                       first->group ? "two quotes" : "two spans that are no quotes");
        return;
    }
    StandoffItem *role = first->group ? second : first;
    IqGroup *group = first->group ? first->group : second->group;
    if (!standoff_names_link(reading->names, group, relation->label, role))
        add_span(reading, group, role_of(reading, relation, relation->label, role), role);
}

static void read_attribute(const Reading *reading, StandoffItem *attribute)
{
    const StandoffItem *target =
        attribute->text ? standoff_follow(reading->standoff, attribute, 0) : NULL;
    const char *key = iq_import_map(reading->import, attribute->label, attribute->label);
    bool is_type = key && g_ascii_strcasecmp(key, "type") == 0,
         is_medium = key && g_ascii_strcasecmp(key, "medium") == 0;
    if (target && target->group && (is_type || is_medium))
        *(is_type ? &target->group->type : &target->group->medium) =
            g_intern_string(attribute->text);
    else
        iq_import_drop(reading->import, attribute->origin,
                       "%s attributes, which are no quote's type or medium", attribute->label);
}

static void drop_item(const Reading *reading, StandoffItem *item)
{
    iq_import_drop(reading->import, item->origin, "%s, which a group has no place for",
                   item->kind == STANDOFF_NOTE ? "notes" : "equivalences");
}

static bool any_event_has_quote_argument(const IqImport *import, const GPtrArray *items)
{
    for (int i = 0; i < iq_len(items); i++) {
        const StandoffItem *item = items->pdata[i];
        for (int a = 1; item->kind == STANDOFF_EVENT && a < iq_len(item->links); a++)
            if (quote_type(import, standoff_link_at(item, a)->role))
                return true;
    }
    return false;
}

static void read_items(const Reading *reading)
{
    static void (*const readers[STANDOFF_KINDS])(const Reading *, StandoffItem *) = {
        read_event, read_span, read_relation, read_attribute, drop_item, drop_item};
    const GPtrArray *items = reading->standoff->items;
    for (StandoffKind kind = STANDOFF_EVENT; kind < STANDOFF_KINDS; kind++)
        for (int i = 0; i < iq_len(items); i++)
            if (((const StandoffItem *)items->pdata[i])->kind == kind &&
                !standoff_names_read(reading->names, items->pdata[i]))
                readers[kind](reading, items->pdata[i]);
}

static void drop_unused_spans(const Reading *reading)
{
    for (int i = 0; i < iq_len(reading->standoff->items); i++) {
        const StandoffItem *item = reading->standoff->items->pdata[i];
        if (item->kind == STANDOFF_SPAN && !item->used)
            iq_import_drop(
                reading->import, item->origin,
                "%s spans that belong to no quote (if they are quotes, map the label to \"quote\")",
                item->label);
    }
}

static GPtrArray *take_groups(const Reading *reading)
{
    GPtrArray *groups = iq_groups_new();
    for (int h = 0; h < iq_len(reading->heads); h++) {
        const StandoffItem *head = reading->heads->pdata[h];
        g_autoptr(IqGroup) group = head->group;
        if (iq_group_quote(group)->len > 0)
            g_ptr_array_add(groups, g_steal_pointer(&group));
        else
            iq_import_drop(reading->import, head->origin, "groups without a quote");
    }
    iq_groups_sort(groups);
    return groups;
}

/* Tokens are cut where any span begins or ends, so that no offset misses them. */
static void segment(const Reading *reading)
{
    g_autoptr(GArray) cuts = iq_ints_new();
    for (int i = 0; i < iq_len(reading->standoff->items); i++) {
        const StandoffItem *item = reading->standoff->items->pdata[i];
        g_array_append_vals(cuts, item->fragments->data, 2 * item->fragments->len);
    }
    iq_ints_sort_unique(cuts);
    iq_import_find_language(reading->import, reading->document);
    iq_segment_words(reading->import->segmenter, reading->document, cuts);
    iq_segment_sentences(reading->document);
}

IqDocument *standoff_take_document(IqImport *import, Standoff *standoff, GError **error)
{
    if (!iq_document_set_text(standoff->document, standoff->text, error)) {
        g_prefix_error(error, "%s: ", standoff->document->origin);
        return NULL;
    }
    g_autoptr(GPtrArray) heads = g_ptr_array_new();
    Reading reading = {import, standoff, standoff->document, heads,
                       any_event_has_quote_argument(import, standoff->items)};
    segment(&reading);
    g_autoptr(StandoffNames) names = reading.names = standoff_names_new(import, standoff);
    read_items(&reading);
    drop_unused_spans(&reading);
    iq_document_take_groups(standoff->document, take_groups(&reading));
    standoff_names_finish(names);
    return g_steal_pointer(&standoff->document);
}
