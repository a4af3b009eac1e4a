/* brat's standoff files. A group is an event, or a quote with the entities that relations tie to
 * it. */
#include "base/file.h"
#include "data/import/standoff.h"

typedef struct {
    IqImport *import;
    IqDocument *document;
    StandoffFile *file;
} Reading;

static bool wants(const char *path)
{
    return iq_has_extension(path, ".ann");
}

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

/* The first token that ends after `offset`. */
static int token_after(const IqDocument *document, int offset)
{
    int low = 0, high = iq_len(document->tokens);
    while (low < high) {
        int middle = (low + high) / 2;
        if (iq_document_token(document, middle)->characters.end > offset)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

static void add_entity(const Reading *reading, IqGroup *group, const char *part, Standoff *entity)
{
    entity->used = true;
    for (int f = 0; part && f < iq_len(entity->fragments); f++) {
        IqRange fragment = iq_range_at(entity->fragments, f);
        iq_group_add(group, part,
                     (IqRange){token_after(reading->document, fragment.begin),
                               token_after(reading->document, fragment.end)});
    }
}

static IqGroup *add_group(const Reading *reading, const char *type)
{
    IqGroup *group = iq_group_new(type, NULL);
    g_ptr_array_add(reading->document->groups, group);
    return group;
}

/* "Cue2:T5" has the name Cue. */
static char *argument_name(const char *argument)
{
    size_t length = strcspn(argument, ":");
    while (length > 1 && g_ascii_isdigit(argument[length - 1]))
        length--;
    return g_strndup(argument, length);
}

static Standoff *find_entity(const Reading *reading, const Standoff *line, const char *reference)
{
    Standoff *target = standoff_find(reading->file, reference);
    if (target && standoff_kind(target) == 'E')
        target = standoff_find(reading->file, target->label);
    if (target && standoff_kind(target) == 'T')
        return target;
    iq_import_drop(reading->import, line->origin, "references to ids that do not exist");
    return NULL;
}

/* The map may name the link or the entity; by default the role is called as the link is. */
static const char *role_of(const Reading *reading, const Standoff *line, const char *link,
                           const Standoff *entity)
{
    const cJSON *labels = reading->import->options.labels;
    bool by_entity = !cJSON_HasObjectItem(labels, link) &&
                     cJSON_HasObjectItem(labels, entity->label) &&
                     !quote_type(reading->import, entity->label);
    return iq_import_part(reading->import, line->origin, by_entity ? entity->label : link, NULL);
}

static void read_trigger(const Reading *reading, Standoff *event, const char *name,
                         Standoff *trigger)
{
    IqImport *import = reading->import;
    IqGroup *group = event->group;
    if (iq_group_quote(group)->len == 0 &&
        (quote_type(import, name) || !cJSON_HasObjectItem(import->options.labels, name))) {
        group->type = g_intern_string(quote_type(import, name) ? quote_type(import, name) : name);
        add_entity(reading, group, IQ_QUOTE, trigger);
        trigger->group = group;
    } else if (!quote_type(import, name) && (cJSON_HasObjectItem(import->options.labels, name) ||
                                             g_ascii_strcasecmp(name, "cue") == 0)) {
        add_entity(reading, group, iq_import_part(import, event->origin, name, NULL), trigger);
    }
}

/* The quote is the argument with a quote's label or, failing that, the trigger. */
static void read_event(const Reading *reading, Standoff *event, bool has_quote_arguments)
{
    IqGroup *group = event->group = add_group(reading, NULL);
    for (char **argument = event->fields + 2; *argument; argument++) {
        g_autofree char *name = argument_name(*argument);
        Standoff *entity = **argument ? find_entity(reading, event, *argument) : NULL;
        const char *type = quote_type(reading->import, name);
        if (entity)
            add_entity(reading, group, type ? IQ_QUOTE : role_of(reading, event, name, entity),
                       entity);
        if (entity && type) {
            group->type = g_intern_string(type);
            entity->group = group;
        }
    }
    g_autofree char *name = g_strndup(event->label, strcspn(event->label, ":"));
    Standoff *trigger = find_entity(reading, event, event->label);
    if (trigger && (iq_group_quote(group)->len > 0 || !has_quote_arguments))
        read_trigger(reading, event, name, trigger);
}

static bool any_event_has_quote_argument(const Reading *reading)
{
    for (int i = 0; i < iq_len(reading->file->lines); i++) {
        const Standoff *line = reading->file->lines->pdata[i];
        for (char **argument = line->fields + 2; standoff_kind(line) == 'E' && *argument;
             argument++) {
            g_autofree char *name = argument_name(*argument);
            if (quote_type(reading->import, name))
                return true;
        }
    }
    return false;
}

static void read_relation(const Reading *reading, const Standoff *relation)
{
    bool complete = g_strv_length(relation->fields) >= 4;
    Standoff *first = find_entity(reading, relation, complete ? relation->fields[2] : "");
    Standoff *second = first ? find_entity(reading, relation, relation->fields[3]) : NULL;
    if (!second)
        return;
    if (!first->group == !second->group) {
        iq_import_drop(reading->import, relation->origin, "%s relations between %s",
                       relation->label,
                       first->group ? "two quotes" : "two spans that are no quotes");
        return;
    }
    Standoff *role = first->group ? second : first;
    add_entity(reading, first->group ? first->group : second->group,
               role_of(reading, relation, relation->label, role), role);
}

static void read_attribute(const Reading *reading, const Standoff *attribute)
{
    const Standoff *target = g_strv_length(attribute->fields) >= 4
                                 ? standoff_find(reading->file, attribute->fields[2])
                                 : NULL;
    const char *key = iq_import_map(reading->import, attribute->label, attribute->label);
    bool is_type = key && g_ascii_strcasecmp(key, "type") == 0,
         is_medium = key && g_ascii_strcasecmp(key, "medium") == 0;
    if (target && target->group && (is_type || is_medium))
        *(is_type ? &target->group->type : &target->group->medium) =
            g_intern_string(attribute->fields[3]);
    else
        iq_import_drop(reading->import, attribute->origin,
                       "%s attributes, which are no quote's type or medium", attribute->label);
}

static void read_groups(const Reading *reading)
{
    const GPtrArray *lines = reading->file->lines;
    bool has_quote_arguments = any_event_has_quote_argument(reading);
    for (const char *kind = "ETRAM"; *kind; kind++)
        for (int i = 0; i < iq_len(lines); i++) {
            Standoff *line = lines->pdata[i];
            if (standoff_kind(line) != *kind)
                continue;
            if (*kind == 'E')
                read_event(reading, line, has_quote_arguments);
            else if (*kind == 'R')
                read_relation(reading, line);
            else if (*kind != 'T')
                read_attribute(reading, line);
            else if (!line->used && quote_type(reading->import, line->label))
                add_entity(reading,
                           line->group =
                               add_group(reading, quote_type(reading->import, line->label)),
                           IQ_QUOTE, line);
        }
}

static void drop_the_rest(const Reading *reading)
{
    for (int i = 0; i < iq_len(reading->file->lines); i++) {
        const Standoff *line = reading->file->lines->pdata[i];
        if (standoff_kind(line) == 'T' && !line->used)
            iq_import_drop(
                reading->import, line->origin,
                "%s spans that belong to no quote (if they are quotes, map the label to \"quote\")",
                line->label);
        else if (strchr("N*", standoff_kind(line)))
            iq_import_drop(reading->import, line->origin,
                           "normalisations and equivalences, which a group has no place for");
        else if (standoff_kind(line) == '#')
            iq_import_drop(reading->import, line->origin, "notes, which a group has no place for");
    }
    GPtrArray *groups = reading->document->groups;
    for (int g = iq_len(groups) - 1; g >= 0; g--)
        if (iq_group_quote(groups->pdata[g])->len == 0) {
            iq_import_drop(reading->import, reading->document->origin, "groups without a quote");
            g_ptr_array_remove_index(groups, g);
        }
    iq_groups_sort(groups);
}

/* Tokens are cut where any span begins or ends, so that no offset misses them. */
static void segment(const Reading *reading)
{
    g_autoptr(GArray) cuts = iq_ints_new();
    for (int i = 0; i < iq_len(reading->file->lines); i++) {
        const GArray *fragments = ((const Standoff *)reading->file->lines->pdata[i])->fragments;
        g_array_append_vals(cuts, fragments->data, 2 * fragments->len);
    }
    iq_ints_sort_unique(cuts);
    iq_segment_words(reading->import->segmenter, reading->document, cuts);
    iq_segment_sentences(reading->import->segmenter, reading->document);
}

static bool read_file(IqImport *import, const char *path, const char *name, GError **error)
{
    int stem = (int)(strlen(path) - (wants(path) ? strlen(".ann") : 0));
    g_autofree char *text_path =
        g_strdup_printf("%.*s.%s", stem, path, g_str_has_suffix(path, ".ANN") ? "TXT" : "txt");
    if (!g_file_test(text_path, G_FILE_TEST_EXISTS)) {
        iq_import_drop(import, path, ".ann files without a .txt file of the same name");
        return true;
    }
    g_autofree char *lines = iq_import_read(import, path, error);
    g_autofree char *given = lines ? iq_import_read(import, text_path, error) : NULL;
    g_auto(StandoffFile) file = {0};
    g_autofree char *text = given && standoff_parse(&file, lines, path, error)
                                ? standoff_match_text(&file, given, error)
                                : NULL;
    if (!text)
        return false;
    g_autoptr(IqDocument) document = iq_document_new(name, path);
    if (!iq_document_set_text(document, text, error))
        return iq_fail_at(error, "%s: ", text_path);
    Reading reading = {import, document, &file};
    segment(&reading);
    read_groups(&reading);
    drop_the_rest(&reading);
    document->annotated = true;
    g_ptr_array_add(import->corpus, g_steal_pointer(&document));
    return true;
}

const IqImporter iq_import_brat = {"brat", wants, read_file};
