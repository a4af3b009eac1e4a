#include "cli/command.h"
#include "cli/corpus_options.h"
#include "data/audit.h"
#include "data/census.h"
#include "infer/source.h"

/* A folder that holds a train split, as a folder or a file, stands for all its splits. */
static bool add_splits(GPtrArray *paths, const char *folder)
{
    g_autoptr(GPtrArray) names = iq_list_folder(folder, NULL);
    if (!names || !(iq_file_exists(folder, "train") || iq_file_exists(folder, "train.jsonl")))
        return false;
    guint first = paths->len;
    for (int i = 0; i < iq_len(names); i++) {
        const char *name = names->pdata[i];
        g_autofree char *path = g_build_filename(folder, name, NULL);
        bool is_train = g_str_equal(name, "train") || g_str_equal(name, "train.jsonl");
        if (g_file_test(path, G_FILE_TEST_IS_DIR) || iq_has_extension(name, ".jsonl"))
            g_ptr_array_insert(paths, is_train ? (int)first : -1, g_steal_pointer(&path));
    }
    return true;
}

static bool check(const GPtrArray *paths, IqImportOptions reading, IqAuditOptions options,
                  bool as_json, GError **error)
{
    g_autoptr(GPtrArray) splits = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    for (int i = 0; i < iq_len(paths); i++) {
        GPtrArray *corpus = iq_corpus_read((const char *[]){paths->pdata[i], NULL}, reading, error);
        if (!corpus)
            return false;
        g_ptr_array_add(splits, corpus);
        g_ptr_array_extend(all, corpus, NULL, NULL);
        if (corpus->len == 0)
            return iq_fail_input(error, "%s: there are no documents",
                                 (const char *)paths->pdata[i]);
    }
    for (int d = 0; d < iq_len(all); d++)
        if (!iq_document_require_text(all->pdata[d], error))
            return false;
    g_autoptr(cJSON) census = iq_census(all);
    g_autofree char *text = as_json ? iq_json_pretty(census) : iq_census_table(census);
    puts(g_strchomp(text));
    fflush(stdout);
    iq_audit((GPtrArray *const *)splits->pdata, iq_len(splits), options);
    return true;
}

bool command_data_check(char ***arguments, GError **error)
{
    g_autofree char *name = NULL;
    g_auto(CorpusOptions) input = {0};
    IqAuditOptions options = {.window = 2048};
    gboolean as_json = FALSE;
    const GOptionEntry entries[] = {
        {"model", 'm', 0, G_OPTION_ARG_FILENAME, &name,
         "Measure spans in this model's pieces, not in tokens", "M"},
        {"window", 0, 0, G_OPTION_ARG_INT, &options.window, "Warn of longer groups (default: 2048)",
         "N"},
        CORPUS_ENTRIES(&input),
        {"json", 0, 0, G_OPTION_ARG_NONE, &as_json, "Print the counts as JSON"},
        {NULL},
    };
    if (!parse_options(arguments, "TRAIN [SPLIT…]",
                       "Counts what a corpus holds, and warns of what would harm training. A "
                       "folder that\nholds `train` or `train.jsonl` stands for all its splits.",
                       entries, NULL, error))
        return false;
    if (!(*arguments)[1] || options.window < 1)
        return fail_usage(error, options.window < 1 ? "--window must be positive"
                                                    : "name at least one corpus");
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    for (char **path = *arguments + 1; *path; path++)
        if (!add_splits(paths, *path))
            g_ptr_array_add(paths, g_strdup(*path));
    IqImportOptions reading;
    g_auto(IqSource) source = {0};
    if (!corpus_options_load(&input, &reading, error) ||
        (name && !iq_source_open(&source, name, false, error)))
        return false;
    options.tokenizer = source.tokenizer;
    return check(paths, reading, options, as_json, error);
}
