/* brat's folders. The text of rain.ann, or of rain_anna.ann by the annotator anna, is rain.txt. It
 * lies beside it, or anywhere else in the folder. */
#include "base/file.h"
#include "base/text_file.h"
#include "data/import/brat_lines.h"

typedef struct {
    const char *input;
    GPtrArray *paths;
    GHashTable *by_stem;  /* "rain" to an array that lends every path of a rain.txt */
    GHashTable *unpaired; /* lends the paths that no .ann file has claimed yet */
} Texts;

static bool wants(const char *path)
{
    return iq_has_extension(path, ".ann");
}

static bool is_text(const char *path)
{
    return iq_has_extension(path, ".txt");
}

static char *stem_of(const char *path)
{
    char *name = g_path_get_basename(path), *dot = strrchr(name, '.');
    if (dot)
        *dot = '\0';
    return name;
}

static Texts list_texts(const char *input)
{
    bool is_folder = g_file_test(input, G_FILE_TEST_IS_DIR);
    GPtrArray *paths = is_folder ? iq_list_files(input, is_text, NULL) : NULL;
    Texts texts = {
        input, paths ? paths : g_ptr_array_new(),
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref),
        g_hash_table_new(g_str_hash, g_str_equal)};
    for (int i = 0; i < iq_len(texts.paths); i++) {
        g_autofree char *stem = stem_of(texts.paths->pdata[i]);
        GPtrArray *namesakes = g_hash_table_lookup(texts.by_stem, stem);
        if (!namesakes)
            g_hash_table_insert(texts.by_stem, g_strdup(stem), namesakes = g_ptr_array_new());
        g_ptr_array_add(namesakes, texts.paths->pdata[i]);
        g_hash_table_add(texts.unpaired, texts.paths->pdata[i]);
    }
    return texts;
}

static void texts_clear(Texts *texts)
{
    g_hash_table_unref(texts->unpaired);
    g_hash_table_unref(texts->by_stem);
    g_ptr_array_unref(texts->paths);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Texts, texts_clear)

/* The folders on the way to `other` that are also on the way to the file whose are `folders`. */
static int count_shared_folders(const char *const *folders, const char *other)
{
    g_auto(GStrv) others = g_strsplit(other, "/", -1);
    int count = 0;
    for (char **folder = others; folder[1]; folder++)
        count += g_strv_contains(folders, *folder);
    return count;
}

/* For ann/dev/a.ann, txt/dev/a.txt is nearer than txt/train/a.txt. NULL if two are equally near. */
static const char *find_nearest(const GPtrArray *namesakes, const char *path)
{
    g_auto(GStrv) folders = g_strsplit(path, "/", -1);
    const char *nearest = NULL;
    for (int i = 0, most = -1; i < iq_len(namesakes); i++) {
        int shared = count_shared_folders((const char *const *)folders, namesakes->pdata[i]);
        if (shared >= most)
            nearest = shared > most ? namesakes->pdata[i] : NULL;
        most = MAX(most, shared);
    }
    return nearest;
}

/* Sets `*text` to the text of that stem which belongs to the .ann file at `path`, if there is one.
 */
static bool find_stem(const Texts *texts, const char *path, const char *stem, char **text,
                      GError **error)
{
    const char *slash = strrchr(path, '/');
    g_autofree char *beside =
        g_strdup_printf("%.*s%s.%s", slash ? (int)(slash + 1 - path) : 0, path, stem,
                        g_str_has_suffix(path, ".ANN") ? "TXT" : "txt");
    const GPtrArray *namesakes = g_hash_table_lookup(texts->by_stem, stem);
    if (g_file_test(beside, G_FILE_TEST_EXISTS))
        *text = g_steal_pointer(&beside);
    else if (namesakes && !(*text = g_strdup(find_nearest(namesakes, path))))
        return iq_fail_input(error, "%s: %u files are called %s.txt; put the right one beside it",
                             path, namesakes->len, stem);
    return true;
}

/* Takes one ending after the other off the file's name, until a text has the rest. */
static bool find_text(const Texts *texts, const char *path, char **text, char **annotator,
                      GError **error)
{
    g_autofree char *name = stem_of(path);
    for (size_t length = strlen(name); length > 0 && !*text; length--) {
        if (name[length] && !strchr("_.-", name[length]))
            continue;
        g_autofree char *stem = g_strndup(name, length);
        if (!find_stem(texts, path, stem, text, error))
            return false;
        if (*text && name[length])
            *annotator = g_utf8_make_valid(name + length + 1, -1);
    }
    return true;
}

static char *name_folder_of(const char *path)
{
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    g_autofree char *folder = g_path_get_dirname(absolute);
    return g_filename_display_basename(folder);
}

/* Those that our writer has put beside the annotations. */
static bool read_fields(IqDocument *document, const char *annotations, GError **error)
{
    int stem = (int)(strlen(annotations) - (wants(annotations) ? strlen(".ann") : 0));
    g_autofree char *path = g_strdup_printf("%.*s.fields", stem, annotations);
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return true;
    g_autofree char *text = iq_read_text(path, NULL, IQ_JSON_MAX_MIB, error);
    g_autoptr(cJSON) fields = text ? iq_json_parse_data(text, strlen(text), path, 1, error) : NULL;
    if (!cJSON_IsObject(fields))
        return fields && iq_fail_input(error, "%s: expected a JSON object", path);
    cJSON_Delete(document->extra);
    document->extra = g_steal_pointer(&fields);
    return true;
}

static bool read_file(IqImport *import, Texts *texts, const char *path, GError **error)
{
    g_autofree char *text_path = NULL, *annotator = NULL;
    if (!find_text(texts, path, &text_path, &annotator, error))
        return false;
    if (!text_path) {
        iq_import_drop(import, path,
                       ".ann files without a .txt file (name a folder that holds both)");
        return true;
    }
    g_hash_table_remove(texts->unpaired, text_path);
    g_autofree char *content = iq_import_read(import, path, error);
    g_autofree char *text = content ? iq_import_read(import, text_path, error) : NULL;
    if (!text)
        return false;
    g_autofree char *name = iq_import_name(texts->input, text_path);
    Standoff *standoff = standoff_new(name, path, text);
    g_ptr_array_add(import->versions, standoff);
    standoff->annotator = g_steal_pointer(&annotator);
    standoff->place = name_folder_of(path);
    return read_fields(standoff->document, path, error) &&
           brat_read_lines(import, standoff, content, path, error);
}

static bool read_files(IqImport *import, const char *input, const GPtrArray *files, GError **error)
{
    g_auto(Texts) texts = list_texts(input);
    for (int i = 0; i < iq_len(files); i++)
        if (!read_file(import, &texts, files->pdata[i], error))
            return false;
    for (int i = 0; i < iq_len(texts.paths); i++)
        if (g_hash_table_contains(texts.unpaired, texts.paths->pdata[i]))
            iq_import_drop(import, texts.paths->pdata[i], ".txt files without an .ann file");
    return true;
}

const IqImporter iq_import_brat = {"brat", wants, .read_together = read_files};
