#include "data/import/import.h"

#include "base/file.h"
#include "base/text_file.h"

const IqImporter *const iq_importers[] = {&iq_import_brat, &iq_import_redewiedergabe,
                                          &iq_import_spkatt, &iq_import_json, NULL};

typedef struct {
    char *kind, *first_origin;
    int count;
} Loss;

static void loss_free(void *data)
{
    Loss *loss = data;
    g_free(loss->kind);
    g_free(loss->first_origin);
    g_free(loss);
}

const IqImporter *iq_importer_find(const char *name)
{
    if (g_ascii_strcasecmp(name, "latin") == 0)
        return &iq_import_json;
    for (const IqImporter *const *importer = iq_importers; *importer; importer++)
        if (g_ascii_strcasecmp((*importer)->name, name) == 0)
            return *importer;
    return NULL;
}

static bool has_files_for(const IqImporter *importer, const char *path)
{
    g_autoptr(GPtrArray) files = iq_list_files(path, importer->wants, NULL);
    return files && files->len > 0 && importer->wants(files->pdata[0]);
}

bool iq_is_brat_folder(const char *path)
{
    return has_files_for(&iq_import_brat, path) && !has_files_for(&iq_import_json, path);
}

void iq_import_drop(IqImport *import, const char *origin, const char *format, ...)
{
    enum {
        MOST_KINDS = 100
    };
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *kind = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    for (int i = 0; i < iq_len(import->losses); i++) {
        Loss *loss = import->losses->pdata[i];
        if (g_str_equal(loss->kind, kind) || i == MOST_KINDS) {
            loss->count++;
            return;
        }
    }
    Loss loss = {g_strdup(import->losses->len == MOST_KINDS ? "others" : kind), g_strdup(origin),
                 1};
    g_ptr_array_add(import->losses, g_memdup2(&loss, sizeof loss));
}

char *iq_import_read(const IqImport *import, const char *path, GError **error)
{
    return iq_read_text(path, import->options.encoding, IQ_JSON_MAX_MIB, error);
}

const char *iq_import_map(const IqImport *import, const char *label, const char *fallback)
{
    const cJSON *target = cJSON_GetObjectItem(import->options.labels, label);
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

static bool check_labels(const cJSON *labels, GError **error)
{
    const cJSON *target;
    bool ok = !labels || cJSON_IsObject(labels);
    cJSON_ArrayForEach (target, labels)
        ok = ok && (cJSON_IsString(target) || cJSON_IsNull(target));
    return ok || iq_fail_input(
                     error, "a label map must be an object of names, or null for a label to drop");
}

static bool read_files(IqImport *import, const char *path, GError **error)
{
    g_autoptr(GPtrArray) files = iq_list_files(path, import->options.importer->wants, error);
    for (int i = 0; files && i < iq_len(files); i++) {
        const char *file = files->pdata[i],
                   *inside = g_str_equal(file, path) ? NULL : file + strlen(path);
        g_autofree char *name = inside ? g_utf8_make_valid(inside + (*inside == '/'), -1)
                                       : g_filename_display_basename(file);
        if (strrchr(name, '.'))
            *strrchr(name, '.') = '\0';
        if (!import->options.importer->read(import, file, name, error))
            return false;
    }
    return files && (files->len > 0 || iq_fail_input(error, "%s holds no %s files", path,
                                                     import->options.importer->name));
}

bool iq_import(GPtrArray *corpus, const char *path, IqImportOptions options, GError **error)
{
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return iq_fail_errno(error, "read", path);
    for (const IqImporter *const *importer = iq_importers; *importer && !options.importer;
         importer++)
        options.importer = has_files_for(*importer, path) ? *importer : NULL;
    if (!options.importer)
        return iq_fail_input(
            error, "%s: the format is not one that inquit knows; name it with --from", path);
    g_autoptr(IqSegmenter) segmenter = iq_segmenter_new();
    g_autoptr(GPtrArray) losses = g_ptr_array_new_with_free_func(loss_free);
    if (!check_labels(options.labels, error) ||
        !read_files(&(IqImport){options, segmenter, corpus, losses}, path, error))
        return false;
    for (int i = 0; i < iq_len(losses); i++) {
        const Loss *loss = losses->pdata[i];
        g_warning("dropped %d %s; the first is at %s", loss->count, loss->kind, loss->first_origin);
    }
    return true;
}
