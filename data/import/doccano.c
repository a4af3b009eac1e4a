/* doccano's exports. A span is {"label", "start_offset", "end_offset"} or [start, end, label]. Now
 * each annotator has a file; before, each span named its "user". */
#include "data/import/exports.h"

/* `field` may be NULL. */
static const cJSON *find_text(const cJSON *record, const char *field)
{
    const cJSON *text = iq_json_get(record, field ? field : "text");
    return text || field ? text : iq_json_get(record, "data");
}

/* Its name depends on the version and the kind of project. */
static const cJSON *find_spans(const cJSON *record)
{
    static const char *const keys[] = {"annotations", "entities", "label", "labels"};
    for (size_t k = 0; k < G_N_ELEMENTS(keys); k++)
        if (cJSON_IsArray(iq_json_get(record, keys[k])))
            return iq_json_get(record, keys[k]);
    return NULL;
}

static bool recognises(const char *path)
{
    g_autoptr(cJSON) record = export_first_record(path);
    const cJSON *spans = find_spans(record);
    if (!spans || !cJSON_IsString(find_text(record, NULL)) || iq_json_get(record, "tokens"))
        return false;
    if (spans->child)
        return cJSON_IsArray(spans->child) || iq_json_get(spans->child, "start_offset");
    /* An empty list of annotations could be ours. */
    return !g_str_equal(spans->string, "annotations") || iq_json_get(record, "meta");
}

static ExportSpan describe_span(const cJSON *span)
{
    if (cJSON_IsArray(span))
        return (ExportSpan){.begin = cJSON_GetArrayItem(span, 0),
                            .end = cJSON_GetArrayItem(span, 1),
                            .label = cJSON_GetArrayItem(span, 2)};
    return (ExportSpan){iq_json_get(span, "id"), iq_json_get(span, "label"),
                        iq_json_get(span, "start_offset"), iq_json_get(span, "end_offset")};
}

/* `user` is "" where spans name none. */
static Standoff *find_version(IqImport *import, const ExportRecord *record, GHashTable *by_user,
                              const char *user)
{
    Standoff *version = g_hash_table_lookup(by_user, user);
    if (version)
        return version;
    const cJSON *text = find_text(record->json, import->options.text_field);
    const cJSON *spans = find_spans(record->json), *member;
    version = export_add_version(import, record, text->valuestring);
    version->counts_utf16 = true; /* as the browser does */
    version->annotator = *user ? g_strdup(user) : NULL;
    cJSON_ArrayForEach (member, record->json)
        if (member != text && member != spans && !g_str_equal(member->string, "relations"))
            export_carry(version, member);
    g_hash_table_insert(by_user, g_strdup(user), version);
    return version;
}

static char *user_of(const cJSON *annotation, const char *fallback)
{
    char *user = export_word(iq_json_get(annotation, "user"));
    return user ? user : g_strdup(fallback);
}

static void add_relation(Standoff *version, const cJSON *json)
{
    g_autofree char *label = export_word(iq_json_get(json, "type"));
    StandoffItem *relation =
        standoff_add(version, STANDOFF_RELATION, label ? label : "", version->document->origin);
    export_link(relation, iq_json_get(json, "from_id"));
    export_link(relation, iq_json_get(json, "to_id"));
}

static bool read_record(IqImport *import, const ExportRecord *record, GError **error)
{
    const cJSON *spans = find_spans(record->json), *item;
    if (!spans || !cJSON_IsString(find_text(record->json, import->options.text_field)))
        return iq_fail_input(error,
                             "%s: expected a \"text\", and its spans in \"entities\" or \"label\"",
                             record->origin);
    g_autoptr(GHashTable) by_user = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree char *first_user = user_of(spans->child, "");
    find_version(import, record, by_user, first_user);
    cJSON_ArrayForEach (item, spans) {
        g_autofree char *user = user_of(item, first_user);
        if (!export_add_span(find_version(import, record, by_user, user), describe_span(item),
                             error))
            return false;
    }
    const cJSON *relations = iq_json_get(record->json, "relations");
    cJSON_ArrayForEach (item, relations) {
        g_autofree char *user = user_of(item, first_user);
        add_relation(find_version(import, record, by_user, user), item);
    }
    return true;
}

static bool read_file(IqImport *import, const char *path, const char *name, GError **error)
{
    return export_read(import, path, name, read_record, error);
}

const IqImporter iq_import_doccano = {"doccano", export_is_json, read_file, recognises};
