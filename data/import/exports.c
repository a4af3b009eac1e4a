#include "data/import/exports.h"

#include "base/file.h"
#include "base/text_file.h"
#include "data/formats/document_json.h"

static const char blanks[] = " \t\r\n";

typedef struct {
    IqImport *import;
    const char *path, *name;
    ExportReader *read;
} Export;

bool export_is_json(const char *path)
{
    return iq_has_packed_extension(path, ".json") || iq_has_packed_extension(path, ".jsonl");
}

cJSON *export_first_record(const char *path)
{
    g_autoptr(GBytes) content =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? iq_map_file(path, NULL) : NULL;
    gsize size = 0;
    const char *text = content ? g_bytes_get_data(content, &size) : NULL;
    const char *brace = size > 0 ? memchr(text, '{', size) : NULL;
    g_autoptr(cJSON) record =
        brace ? cJSON_ParseWithLength(brace, MIN(size - (brace - text), IQ_JSON_MAX_BYTES)) : NULL;
    bool is_ours = iq_json_get(record, "documentName") || iq_json_get(record, "originalText");
    return is_ours ? NULL : g_steal_pointer(&record);
}

char *export_word(const cJSON *value)
{
    return cJSON_IsString(value)                         ? g_strdup(value->valuestring)
           : cJSON_IsNumber(value) || cJSON_IsRaw(value) ? iq_json_line(value)
                                                         : NULL;
}

static bool read_record(const Export *export, const cJSON *json, const char *origin, int number,
                        GError **error)
{
    if (!cJSON_IsObject(json))
        return iq_fail_input(error, "%s: expected an object", origin);
    g_autofree char *id = export_word(iq_json_get(json, "id"));
    g_autofree char *name = id ? g_strdup_printf("%s/%s", export->name, id)
                               : g_strdup_printf("%s/%d", export->name, number);
    g_autofree char *file = g_path_get_basename(export->name);
    return export->read(export->import, &(ExportRecord){json, origin, name, file}, error);
}

static bool read_list(const Export *export, const cJSON *list, GError **error)
{
    int number = 0;
    const cJSON *record;
    cJSON_ArrayForEach (record, list) {
        g_autofree char *origin = g_strdup_printf("%s[%d]", export->path, number);
        if (!read_record(export, record, origin, ++number, error))
            return false;
    }
    return true;
}

static bool read_lines(const Export *export, const char *text, GError **error)
{
    g_auto(GStrv) lines = iq_split_lines(text);
    for (int i = 0; lines[i]; i++) {
        if (!*g_strchomp(lines[i]))
            continue;
        g_autofree char *origin = g_strdup_printf("%s:%d", export->path, i + 1);
        g_autoptr(cJSON) record =
            iq_json_parse_data(lines[i], strlen(lines[i]), export->path, i + 1, error);
        if (!record || !read_record(export, record, origin, i + 1, error))
            return false;
    }
    return true;
}

/* The extension does not tell, as JSON Lines are often called .json. */
static bool opens_with_whole_record(const char *text)
{
    g_autoptr(cJSON) record = cJSON_ParseWithLength(text, strcspn(text, "\r\n"));
    return record != NULL;
}

bool export_read(IqImport *import, const char *path, const char *name, ExportReader *read,
                 GError **error)
{
    Export export = {import, path, name, read};
    g_autofree char *content = iq_import_read(import, path, error);
    if (!content)
        return false;
    const char *text = iq_skip_byte_order_mark(content), *start = text + strspn(text, blanks);
    if (!*start || (*start == '{' && opens_with_whole_record(start)))
        return read_lines(&export, text, error);
    g_autoptr(cJSON) json = iq_json_parse_data(text, strlen(text), path, 1, error);
    return json && (cJSON_IsArray(json) ? read_list(&export, json, error)
                                        : read_record(&export, json, path, 1, error));
}

Standoff *export_add_version(IqImport *import, const ExportRecord *record, const char *text)
{
    Standoff *version = standoff_new(record->name, record->origin, text);
    version->place = g_strdup(record->file);
    g_ptr_array_add(import->versions, version);
    return version;
}

void export_carry(Standoff *version, const cJSON *member)
{
    cJSON *fields = version->document->extra;
    g_autofree char *key =
        g_strconcat(iq_is_document_key(member->string) ? "input_" : "", member->string, NULL);
    cJSON_AddItemToObject(fields, key, cJSON_Duplicate(member, true));
}

StandoffItem *export_add_span(Standoff *version, ExportSpan span, GError **error)
{
    const char *origin = version->document->origin;
    g_autofree char *label = export_word(span.label), *id = export_word(span.id);
    IqRange offsets;
    if (!label || !iq_json_to_index(span.begin, &offsets.begin) ||
        !iq_json_to_index(span.end, &offsets.end) || offsets.end < offsets.begin) {
        iq_fail_input(error, "%s: a span needs a label, and offsets for its start and its end",
                      origin);
        return NULL;
    }
    StandoffItem *item = standoff_add(version, STANDOFF_SPAN, label, origin);
    g_array_append_val(item->fragments, offsets);
    item->text = g_strdup(cJSON_GetStringValue(span.text));
    return !id || standoff_identify(version, item, id, error) ? item : NULL;
}

void export_link(StandoffItem *item, const cJSON *id)
{
    g_autofree char *word = export_word(id);
    standoff_link(item, NULL, word);
}
