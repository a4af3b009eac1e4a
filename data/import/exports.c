#include "data/import/exports.h"

#include "base/file.h"
#include "data/formats/document_json.h"
#include "data/formats/input.h"

bool export_is_json(const char *path)
{
    return iq_has_packed_extension(path, ".json") || iq_has_packed_extension(path, ".jsonl");
}

cJSON *export_first_record(const char *path)
{
    IqSkipped skipped = {0};
    g_auto(IqInput) input = {path, .options = &(IqReadOptions){.only_json = true}, &skipped};
    g_autoptr(IqRecord) record = NULL;
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) || !iq_input_next(&input, &record, NULL) ||
        !record)
        return NULL;
    bool is_ours =
        iq_json_get(record->json, "documentName") || iq_json_get(record->json, "originalText");
    return is_ours ? NULL : g_steal_pointer(&record->json);
}

char *export_word(const cJSON *value)
{
    return cJSON_IsString(value) || cJSON_IsNumber(value) ? iq_json_text(value) : NULL;
}

bool export_read(IqImport *import, const char *path, const char *name, ExportReader *read,
                 GError **error)
{
    IqSkipped skipped = {0};
    IqReadOptions options = {.only_json = true, .encoding = import->options.encoding};
    g_auto(IqInput) input = {path, .options = &options, &skipped};
    g_autofree char *file = g_path_get_basename(name);
    for (int number = 1;; number++) {
        g_autoptr(IqRecord) record = NULL;
        if (!iq_input_next(&input, &record, error))
            return false;
        if (!record)
            return true;
        if (!cJSON_IsObject(record->json))
            return iq_fail_input(error, "%s: expected an object", record->origin);
        g_autofree char *id = export_word(iq_json_get(record->json, "id"));
        g_autofree char *own_name =
            id ? g_strdup_printf("%s/%s", name, id) : g_strdup_printf("%s/%d", name, number);
        if (!read(import, &(ExportRecord){record->json, record->origin, own_name, file}, error))
            return false;
    }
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
