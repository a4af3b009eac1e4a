/* Several annotators may have worked on one text. Their versions are known by that text, wherever
 * the files lie. */
#include "data/corpus.h"
#include "data/import/standoff.h"

static const char anyone[] = "any";

static const char *annotator_of(const Standoff *version)
{
    return version->annotator ? version->annotator : version->place;
}

/* For each text, in the order of reading, an array that lends its versions. */
static GPtrArray *group_by_text(const GPtrArray *versions)
{
    GPtrArray *texts = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) by_text = g_hash_table_new(g_str_hash, g_str_equal);
    for (int v = 0; v < iq_len(versions); v++) {
        Standoff *version = versions->pdata[v];
        GPtrArray *same = g_hash_table_lookup(by_text, version->text);
        if (!same) {
            g_ptr_array_add(texts, same = g_ptr_array_new());
            g_hash_table_insert(by_text, version->text, same);
        }
        g_ptr_array_add(same, version);
    }
    return texts;
}

static bool check_annotators(const IqImport *import, GError **error)
{
    g_autoptr(GHashTable) known = g_hash_table_new(g_str_hash, g_str_equal);
    for (int v = 0; v < iq_len(import->versions); v++)
        g_hash_table_add(known, (char *)annotator_of(import->versions->pdata[v]));
    if (import->options.annotators && import->versions->len == 0)
        return iq_fail_input(error, "the input has no annotators to choose from");
    for (const char *const *name = import->options.annotators; name && *name; name++)
        if (!g_str_equal(*name, anyone) && !g_hash_table_contains(known, *name)) {
            g_autofree char *names = iq_import_list(known);
            return iq_fail_input(error, "there is no annotator \"%s\", only %s", *name, names);
        }
    return true;
}

static bool have_one_name(const GPtrArray *versions)
{
    const char *first = ((const Standoff *)versions->pdata[0])->document->name;
    for (int v = 1; v < iq_len(versions); v++)
        if (!g_str_equal(((const Standoff *)versions->pdata[v])->document->name, first))
            return false;
    return true;
}

/* The name that its versions share; for anna/rain and bert/rain, that is rain. */
static char *name_text(const GPtrArray *versions)
{
    const char *first = ((const Standoff *)versions->pdata[0])->document->name;
    return have_one_name(versions) ? g_strdup(first) : g_path_get_basename(first);
}

static void set_field(const Standoff *version, const char *key, const char *value)
{
    if (!cJSON_GetObjectItemCaseSensitive(version->document->extra, key))
        cJSON_AddStringToObject(version->document->extra, key, value);
}

static void take_name(const Standoff *version, char *name)
{
    g_free(version->document->name);
    version->document->name = name;
}

/* Versions with the same name get their annotator's added, and if that is the same too, a number.
 */
static void tell_apart(const GPtrArray *versions)
{
    g_autoptr(GHashTable) uses = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (int v = 0; v < iq_len(versions); v++)
        iq_import_count(uses, ((const Standoff *)versions->pdata[v])->document->name);
    for (int v = 0; v < iq_len(versions); v++) {
        const Standoff *version = versions->pdata[v];
        if (GPOINTER_TO_INT(g_hash_table_lookup(uses, version->document->name)) == 1)
            continue;
        g_autofree char *name =
            g_strdup_printf("%s_%s", version->document->name, annotator_of(version));
        int number = iq_import_count(uses, name);
        take_name(version, number > 1 ? g_strdup_printf("%s_%d", name, number) : g_strdup(name));
    }
}

static void keep_all(IqImport *import, const GPtrArray *versions)
{
    if (versions->len > 1)
        iq_import_doubt(import, ((const Standoff *)versions->pdata[0])->document->origin,
                        "texts are annotated more than once, and each version is a document "
                        "(--annotator keeps one)");
    tell_apart(versions);
}

static const Standoff *find_preferred(const GPtrArray *versions, const char *const *names)
{
    for (; *names; names++)
        for (int v = 0; v < iq_len(versions); v++)
            if (g_str_equal(*names, anyone) ||
                g_str_equal(*names, annotator_of(versions->pdata[v])))
                return versions->pdata[v];
    return NULL;
}

/* It has the text's name, so that two annotators' choices can be scored against each other. */
static void keep_one(IqImport *import, const GPtrArray *versions)
{
    const Standoff *kept = find_preferred(versions, import->options.annotators);
    if (kept)
        take_name(kept, name_text(versions));
    for (int v = 0; v < iq_len(versions); v++) {
        Standoff *version = versions->pdata[v];
        if (version == kept)
            continue;
        iq_import_drop(import, version->document->origin, "%s, as --annotator asks",
                       kept ? "further versions of a text" : "versions by other annotators");
        g_clear_pointer(&version->document, iq_document_free);
    }
}

static bool any_names_its_annotator(const GPtrArray *versions)
{
    for (int v = 0; v < iq_len(versions); v++)
        if (((const Standoff *)versions->pdata[v])->annotator)
            return true;
    return false;
}

bool standoff_choose_versions(IqImport *import, GError **error)
{
    if (!check_annotators(import, error))
        return false;
    g_autoptr(GPtrArray) texts = group_by_text(import->versions);
    bool repeats = texts->len < import->versions->len,
         named = repeats || any_names_its_annotator(import->versions);
    for (int t = 0; t < iq_len(texts); t++) {
        const GPtrArray *versions = texts->pdata[t];
        g_autofree char *name = name_text(versions);
        for (int v = 0; named && v < iq_len(versions); v++) {
            set_field(versions->pdata[v], "annotator", annotator_of(versions->pdata[v]));
            if (repeats)
                set_field(versions->pdata[v], IQ_VERSION_KEY, name);
        }
        (import->options.annotators ? keep_one : keep_all)(import, versions);
    }
    return true;
}
