#include "data/skipped.h"

#include "base/array.h"
#include "base/file.h"

enum {
    MOST_KINDS = 20
};

static int compare_kinds(const void *a, const void *b, G_GNUC_UNUSED void *context)
{
    return strcmp(a, b);
}

void iq_skip_file(IqSkipped *skipped, const char *path)
{
    if (!skipped->files)
        skipped->files = g_tree_new_full(compare_kinds, NULL, g_free, g_free);
    g_autofree char *extension = iq_extension(path);
    const char *kind = *extension ? extension : "without an extension";
    if (!g_tree_lookup(skipped->files, kind) && g_tree_nnodes(skipped->files) >= MOST_KINDS)
        kind = "of other kinds";
    if (!g_tree_lookup(skipped->files, kind))
        g_tree_insert(skipped->files, g_strdup(kind), g_new0(long, 1));
    ++*(long *)g_tree_lookup(skipped->files, kind);
}

static bool is_any(G_GNUC_UNUSED const char *path)
{
    return true;
}

GPtrArray *iq_list_and_skip(IqSkipped *skipped, const char *path, bool (*wanted)(const char *path),
                            GError **error)
{
    g_autoptr(GPtrArray) all = iq_list_files(path, is_any, error);
    if (!all)
        return NULL;
    GPtrArray *files = g_ptr_array_new_with_free_func(g_free);
    for (int i = 0; i < iq_len(all); i++) {
        const char *file = all->pdata[i];
        /* A folder is listed if it cannot be read. */
        if (g_str_equal(file, path) || wanted(file) || g_file_test(file, G_FILE_TEST_IS_DIR))
            g_ptr_array_add(files, g_steal_pointer(&all->pdata[i]));
        else
            iq_skip_file(skipped, file);
    }
    return files;
}

long iq_skipped_rows(const IqSkipped *skipped)
{
    long sum = 0;
    for (IqSkipReason reason = 0; reason < IQ_SKIP_REASONS; reason++)
        sum += skipped->rows[reason];
    return sum;
}

static gboolean append_count(void *kind, void *count, void *list)
{
    GString *text = list;
    if (*(const long *)count > 0)
        g_string_append_printf(text, "%s%ld %s", text->len ? ", " : "", *(const long *)count,
                               (const char *)kind);
    return FALSE;
}

char *iq_skipped_describe_rows(const IqSkipped *skipped)
{
    static const char *const reasons[] = {[IQ_EMPTY_ROW] = "empty",
                                          [IQ_TITLE_ROW] = "above the header",
                                          [IQ_REPEATED_HEADER] = "the header again"};
    GString *text = g_string_new(NULL);
    for (IqSkipReason reason = 0; reason < IQ_SKIP_REASONS; reason++)
        append_count((void *)reasons[reason], (void *)&skipped->rows[reason], text);
    return g_string_free(text, FALSE);
}

char *iq_skipped_describe_files(const IqSkipped *skipped)
{
    GString *text = g_string_new(NULL);
    if (skipped->files)
        g_tree_foreach(skipped->files, append_count, text);
    return g_string_free(text, FALSE);
}

void iq_skipped_clear(IqSkipped *skipped)
{
    g_clear_pointer(&skipped->files, g_tree_unref);
}
