/* Label Studio's exports. In JSON a record is a task, with its "data" and each annotator's list of
 * results. In JSON-MIN it is one annotation, with the data and the spans side by side. */
#include "data/import/exports.h"

static const cJSON *find_annotations(const cJSON *task)
{
    const cJSON *list = iq_json_get(task, "annotations");
    return list ? list : iq_json_get(task, "completions");
}

static bool is_task(const cJSON *record)
{
    return cJSON_IsObject(iq_json_get(record, "data"));
}

static bool recognises(const char *path)
{
    g_autoptr(cJSON) record = export_first_record(path);
    return is_task(record) ? cJSON_IsArray(find_annotations(record))
                           : iq_json_get(record, "annotation_id") != NULL;
}

static const cJSON *only_string(const cJSON *data)
{
    const cJSON *member, *found = NULL;
    cJSON_ArrayForEach (member, data) {
        if (cJSON_IsString(member) && found)
            return NULL;
        found = cJSON_IsString(member) ? member : found;
    }
    return found;
}

/* Only the project's configuration says which field was shown, and no export holds that. */
static const cJSON *find_text(const IqImport *import, const ExportRecord *record, const cJSON *data,
                              GError **error)
{
    static const char prefix[] = "data.";
    const char *field = import->options.text_field;
    if (field && g_str_has_prefix(field, prefix))
        field += strlen(prefix);
    const cJSON *text = iq_json_get(data, field ? field : "text");
    if (!text && !field)
        text = only_string(data);
    if (cJSON_IsString(text))
        return text;
    iq_fail_input(error, "%s: there is no string \"%s\"; name the text's field with --text-field",
                  record->origin, field ? field : "text");
    return NULL;
}

/* A span's text may have \n written out for a line break. */
static void restore_breaks(StandoffItem *span, const char *text)
{
    if (!span->text || !strstr(span->text, "\\n") || strstr(text, span->text))
        return;
    GString *restored = g_string_new(span->text);
    g_string_replace(restored, "\\n", "\n", 0);
    g_free(span->text);
    span->text = g_string_free(restored, FALSE);
}

static bool add_span(IqImport *import, Standoff *version, const cJSON *id, const cJSON *value,
                     GError **error)
{
    const cJSON *label = cJSON_GetArrayItem(iq_json_get(value, "labels"), 0);
    if (!label) {
        iq_import_drop(import, version->document->origin, "spans without a label");
        return true;
    }
    for (const cJSON *further = label->next; further; further = further->next)
        iq_import_drop(import, version->document->origin, "further labels of a span");
    StandoffItem *span =
        export_add_span(version,
                        (ExportSpan){id, label, iq_json_get(value, "start"),
                                     iq_json_get(value, "end"), iq_json_get(value, "text")},
                        error);
    if (span)
        restore_breaks(span, version->text);
    return span != NULL;
}

static const char *first_string(const cJSON *object, const char *key)
{
    return cJSON_GetStringValue(cJSON_GetArrayItem(iq_json_get(object, key), 0));
}

/* Its "direction" changes nothing, as the end that is a quote gets the other as a role. */
static void add_relation(Standoff *version, const cJSON *result)
{
    const char *label = first_string(result, "labels");
    StandoffItem *relation =
        standoff_add(version, STANDOFF_RELATION, label ? label : "", version->document->origin);
    export_link(relation, iq_json_get(result, "from_id"));
    export_link(relation, iq_json_get(result, "to_id"));
}

/* A choice about a span has that span's id. */
static void add_choice(Standoff *version, const cJSON *result)
{
    StandoffItem *attribute =
        standoff_add(version, STANDOFF_ATTRIBUTE, iq_json_string(result, "from_name", "choice"),
                     version->document->origin);
    attribute->text = g_strdup(first_string(iq_json_get(result, "value"), "choices"));
    export_link(attribute, iq_json_get(result, "id"));
}

/* A span's notes, which its choices repeat. */
static void add_notes(Standoff *version, const cJSON *result)
{
    g_autofree char *id = export_word(iq_json_get(result, "id"));
    const cJSON *note;
    cJSON_ArrayForEach (note, iq_json_get(iq_json_get(result, "meta"), "text"))
        standoff_add_note(version, id, cJSON_GetStringValue(note), version->document->origin);
}

static bool add_result(IqImport *import, Standoff *version, const cJSON *result, GError **error)
{
    const char *type = iq_json_string(result, "type", "none"), *origin = version->document->origin;
    if (g_str_equal(type, "labels")) {
        add_notes(version, result);
        return add_span(import, version, iq_json_get(result, "id"), iq_json_get(result, "value"),
                        error);
    }
    if (g_str_has_suffix(type, "labels"))
        return iq_fail_input(error, "%s: %s are no spans of plain text; annotate with <Labels>",
                             origin, type);
    if (g_str_equal(type, "relation"))
        add_relation(version, result);
    else if (g_str_equal(type, "choices"))
        add_choice(version, result);
    else
        iq_import_drop(import, origin, "results of the type %s", type);
    return true;
}

/* A number, an address, or an object with both. */
static char *name_user(const cJSON *user)
{
    const cJSON *email = iq_json_get(user, "email");
    return export_word(email ? email : cJSON_IsObject(user) ? iq_json_get(user, "id") : user);
}

static bool read_annotation(IqImport *import, const ExportRecord *record, const cJSON *annotation,
                            GError **error)
{
    const cJSON *data = iq_json_get(record->json, "data"), *id = iq_json_get(record->json, "id");
    const cJSON *text = find_text(import, record, data, error), *item;
    const cJSON *results = iq_json_get(annotation, "result");
    if (!text)
        return false;
    if (!cJSON_IsArray(results))
        return iq_fail_input(error, "%s: an annotation needs a list \"result\"", record->origin);
    const cJSON *name = iq_json_get(data, "documentName"); /* as our own tasks have */
    ExportRecord named = *record;
    named.name = cJSON_IsString(name) ? name->valuestring : record->name;
    Standoff *version = export_add_version(import, &named, text->valuestring);
    version->annotator = name_user(iq_json_get(annotation, "completed_by"));
    if (id && !cJSON_GetObjectItemCaseSensitive(data, "id"))
        export_carry(version, id);
    cJSON_ArrayForEach (item, data)
        if (item != text && !(item == name && cJSON_IsString(name)))
            export_carry(version, item);
    cJSON_ArrayForEach (item, results)
        if (!add_result(import, version, item, error))
            return false;
    return true;
}

/* A task that nobody has finished is not one without quotations. */
static bool read_task(IqImport *import, const ExportRecord *record, GError **error)
{
    const cJSON *annotations = find_annotations(record->json), *annotation;
    if (cJSON_GetArraySize(annotations) == 0)
        iq_import_drop(import, record->origin, "tasks that nobody has annotated");
    cJSON_ArrayForEach (annotation, annotations) {
        if (iq_json_bool(annotation, "was_cancelled", false))
            iq_import_drop(import, record->origin, "cancelled annotations");
        else if (!read_annotation(import, record, annotation, error))
            return false;
    }
    return true;
}

static bool is_span_list(const cJSON *member)
{
    return cJSON_IsArray(member) && iq_json_get(member->child, "labels");
}

static bool read_minimal(IqImport *import, const ExportRecord *record, GError **error)
{
    const cJSON *text = find_text(import, record, record->json, error), *member, *span;
    if (!text)
        return false;
    if (!iq_json_get(record->json, "annotation_id")) {
        iq_import_drop(import, record->origin, "tasks that nobody has annotated");
        return true;
    }
    Standoff *version = export_add_version(import, record, text->valuestring);
    version->annotator = name_user(iq_json_get(record->json, "annotator"));
    cJSON_ArrayForEach (member, record->json) {
        const cJSON *spans = is_span_list(member) ? member : NULL;
        if (!spans && member != text)
            export_carry(version, member);
        cJSON_ArrayForEach (span, spans)
            if (!add_span(import, version, NULL, span, error))
                return false;
    }
    return true;
}

static bool read_record(IqImport *import, const ExportRecord *record, GError **error)
{
    return (is_task(record->json) ? read_task : read_minimal)(import, record, error);
}

static bool read_file(IqImport *import, const char *path, const char *name, GError **error)
{
    return export_read(import, path, name, read_record, error);
}

const IqImporter iq_import_label_studio = {"label-studio", export_is_json, read_file, recognises};
