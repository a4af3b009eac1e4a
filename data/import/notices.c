/* Counts what an import has to say, so that it is said once for each kind. */
#include "data/import/import.h"

enum {
    MOST_KINDS = 100,
    MOST_LISTED = 20
};

typedef struct {
    char *kind, *first_origin;
    bool is_loss;
    int count;
} Notice;

static void notice_free(void *data)
{
    Notice *notice = data;
    g_free(notice->kind);
    g_free(notice->first_origin);
    g_free(notice);
}

GPtrArray *iq_import_notices_new(void)
{
    return g_ptr_array_new_with_free_func(notice_free);
}

/* Labels make ever new kinds of loss, so past a number of kinds they are counted as one. */
G_GNUC_PRINTF(4, 0)
static void count(GPtrArray *notices, const char *origin, bool is_loss, const char *format,
                  va_list arguments)
{
    g_autofree char *kind = g_strdup_vprintf(format, arguments);
    for (int i = 0; i < iq_len(notices); i++) {
        Notice *notice = notices->pdata[i];
        if (g_str_equal(notice->kind, kind) || (is_loss && notice->is_loss && i >= MOST_KINDS)) {
            notice->count++;
            return;
        }
    }
    Notice notice = {g_strdup(is_loss && notices->len >= MOST_KINDS ? "others" : kind),
                     g_strdup(origin), is_loss, 1};
    g_ptr_array_add(notices, g_memdup2(&notice, sizeof notice));
}

void iq_import_drop(IqImport *import, const char *origin, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    count(import->notices, origin, true, format, arguments);
    va_end(arguments);
}

void iq_import_doubt(IqImport *import, const char *origin, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    count(import->notices, origin, false, format, arguments);
    va_end(arguments);
}

void iq_import_report(const IqImport *import)
{
    for (int i = 0; i < iq_len(import->notices); i++) {
        const Notice *notice = import->notices->pdata[i];
        g_warning("%s%d %s; the first is at %s", notice->is_loss ? "dropped " : "", notice->count,
                  notice->kind, notice->first_origin);
    }
}

int iq_import_count(GHashTable *counts, const char *word)
{
    int sum = GPOINTER_TO_INT(g_hash_table_lookup(counts, word)) + 1;
    g_hash_table_insert(counts, g_strdup(word), GINT_TO_POINTER(sum));
    return sum;
}

char *iq_import_list(GHashTable *words)
{
    guint size;
    g_autofree void **keys = g_hash_table_get_keys_as_array(words, &size);
    qsort(keys, size, sizeof *keys, iq_compare_strings);
    GString *list = g_string_new(NULL);
    for (guint i = 0; i < MIN(size, MOST_LISTED); i++)
        g_string_append_printf(list, "%s\"%s\"", i ? ", " : "", (const char *)keys[i]);
    if (size > MOST_LISTED)
        g_string_append_printf(list, " and %u more", size - MOST_LISTED);
    return g_string_free(list, FALSE);
}
