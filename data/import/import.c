#include "data/import/import.h"

#include "base/file.h"
#include "base/text_file.h"
#include "data/import/names.h"
#include "data/import/standoff.h"
#include "data/segment/language.h"

/* In the order in which they are tried. */
static const IqImporter *const importers[] = {&iq_import_brat,    &iq_import_label_studio,
                                              &iq_import_doccano, &iq_import_redewiedergabe,
                                              &iq_import_spkatt,  &iq_import_json};

const IqImporter *iq_importer_find(const char *name)
{
    if (g_ascii_strcasecmp(name, "latin") == 0)
        return &iq_import_json;
    for (size_t i = 0; i < G_N_ELEMENTS(importers); i++)
        if (g_ascii_strcasecmp(importers[i]->name, name) == 0)
            return importers[i];
    return NULL;
}

static bool has_files_for(const IqImporter *importer, const char *path)
{
    g_autoptr(GPtrArray) files = iq_list_files(path, importer->wants, NULL);
    return files && files->len > 0 && importer->wants(files->pdata[0]) &&
           (!importer->recognises || importer->recognises(files->pdata[0]));
}

bool iq_is_from_annotation_tool(const char *path)
{
    return has_files_for(&iq_import_json, path) ? has_files_for(&iq_import_label_studio, path) ||
                                                      has_files_for(&iq_import_doccano, path)
                                                : has_files_for(&iq_import_brat, path);
}

char *iq_import_name(const char *input, const char *path)
{
    const char *inside = g_file_test(input, G_FILE_TEST_IS_DIR) ? path + strlen(input) : NULL;
    char *name = inside ? g_utf8_make_valid(inside + (*inside == '/'), -1)
                        : g_filename_display_basename(path);
    if (strrchr(name, '.'))
        *strrchr(name, '.') = '\0';
    return name;
}

void iq_import_find_language(const IqImport *import, IqDocument *document)
{
    if (import->options.language)
        document->language = iq_language_code(import->options.language);
    iq_document_find_language(document);
}

char *iq_import_read(const IqImport *import, const char *path, GError **error)
{
    return iq_read_text(path, import->options.encoding, IQ_JSON_MAX_MIB, error);
}

const char *iq_import_map(const IqImport *import, const char *label, const char *fallback)
{
    const cJSON *target = cJSON_GetObjectItem(import->options.labels, label);
    if (target && import->options.matched)
        g_hash_table_add(import->options.matched, target->string);
    return !target                                          ? fallback
           : cJSON_IsString(target) && *target->valuestring ? target->valuestring
                                                            : NULL;
}

const char *iq_import_part(IqImport *import, const char *origin, const char *label,
                           const char *fallback)
{
    static const char *const group_keys[] = {"id", "type", "medium", "confidence", NULL};
    g_autofree char *lower = g_utf8_strdown(label, -1);
    const char *part = iq_import_map(import, label, fallback ? fallback : lower);
    if (!part) {
        iq_import_drop(import, origin, "spans labelled %s, as the label map asks", label);
        return NULL;
    }
    g_autofree char *name =
        g_strconcat(part, g_strv_contains(group_keys, part) ? "_role" : "", NULL);
    return g_intern_string(name);
}

static bool check_name_kinds(const cJSON *labels, GError **error)
{
    const cJSON *target;
    cJSON_ArrayForEach (target, labels) {
        const char *text = cJSON_IsString(target) ? target->valuestring : "";
        if (g_str_has_prefix(text, STANDOFF_NAME_PREFIX) &&
            !iq_kind_parse(text + strlen(STANDOFF_NAME_PREFIX), &(IqKind){0}, error))
            return iq_fail_at(error, "the label map's \"%s\": ", target->string);
    }
    return true;
}

static bool check_labels(const cJSON *labels, GError **error)
{
    const cJSON *target;
    bool ok = !labels || cJSON_IsObject(labels);
    cJSON_ArrayForEach (target, labels)
        ok = ok && (cJSON_IsString(target) || cJSON_IsNull(target));
    return ok || iq_fail_input(
                     error, "a label map must be an object of names, or null for a label to drop");
}

static bool read_each(IqImport *import, const IqImporter *importer, const char *input,
                      const GPtrArray *files, GError **error)
{
    for (int i = 0; i < iq_len(files); i++) {
        g_autofree char *name = iq_import_name(input, files->pdata[i]);
        if (!importer->read(import, files->pdata[i], name, error))
            return false;
    }
    return true;
}

static bool read_input(IqImport *import, const char *input, GError **error)
{
    if (!g_file_test(input, G_FILE_TEST_EXISTS))
        return iq_fail_errno(error, "read", input);
    const IqImporter *importer = import->options.importer;
    for (size_t i = 0; i < G_N_ELEMENTS(importers) && !importer; i++)
        importer = has_files_for(importers[i], input) ? importers[i] : NULL;
    if (!importer)
        return iq_fail_input(
            error, "%s: the format is not one that inquit knows; name it with --from", input);
    g_autoptr(GPtrArray) files = iq_list_files(input, importer->wants, error);
    if (files && files->len == 0)
        return iq_fail_input(error, "%s holds no %s files", input, importer->name);
    return files && (importer->read_together ? importer->read_together(import, input, files, error)
                                             : read_each(import, importer, input, files, error));
}

static void count_labels(const IqImport *import, GHashTable *labels, const Standoff *version)
{
    for (int i = 0; i < iq_len(version->items); i++) {
        const StandoffItem *item = version->items->pdata[i];
        if (item->kind == STANDOFF_SPAN &&
            !standoff_is_name_label(import, item->label, &(IqKind){0}))
            iq_import_count(labels, item->label);
        for (int a = 1; item->kind == STANDOFF_EVENT && a < iq_len(item->links); a++)
            iq_import_count(labels, standoff_link_at(item, a)->role);
    }
}

/* Spans that give no group at all have labels that were not understood. */
static bool add_versions(IqImport *import, const char *input, GError **error)
{
    g_autoptr(GHashTable) labels = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    bool has_groups = false;
    for (int v = 0; v < iq_len(import->versions); v++) {
        Standoff *version = import->versions->pdata[v];
        if (!version->document)
            continue;
        IqDocument *document = standoff_take_document(import, version, error);
        if (!document)
            return false;
        g_ptr_array_add(import->corpus, document);
        count_labels(import, labels, version);
        has_groups |= document->groups->len > 0;
    }
    if (has_groups || g_hash_table_size(labels) == 0)
        return true;
    g_autofree char *names = iq_import_list(labels);
    return iq_fail_input(error,
                         "%s: no span is a quote; the labels are %s. Say which is with a label map "
                         "such as {\"LABEL\": \"quote\"}: --labels FILE, or data.labels for train",
                         input, names);
}

static bool fit_versions(IqImport *import, GError **error)
{
    for (int v = 0; v < iq_len(import->versions); v++)
        if (!standoff_fit_offsets(import, import->versions->pdata[v], error))
            return false;
    return true;
}

bool iq_import(GPtrArray *corpus, const char *const *paths, IqImportOptions options, GError **error)
{
    g_autoptr(IqSegmenter) segmenter = iq_segmenter_new();
    g_autoptr(GPtrArray) versions = g_ptr_array_new_with_free_func((GDestroyNotify)standoff_free);
    g_autoptr(GPtrArray) notices = iq_import_notices_new();
    IqImport import = {options, segmenter, corpus, versions, notices};
    bool ok = check_labels(options.labels, error) && check_name_kinds(options.labels, error);
    for (const char *const *path = paths; ok && *path; path++)
        ok = read_input(&import, *path, error);
    ok = ok && fit_versions(&import, error) && standoff_choose_versions(&import, error) &&
         add_versions(&import, *paths, error);
    if (ok)
        iq_import_report(&import);
    return ok;
}
