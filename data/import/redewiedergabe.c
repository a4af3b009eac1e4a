/* The Redewiedergabe corpus: a token on each row. The column "stwr" holds type.medium.id[.flags]
 * for each level of nesting, and the columns of the roles name such ids. */
#include "base/file.h"
#include "base/text_file.h"
#include "data/import/import.h"

enum {
    TOKEN,
    SENTENCE_START,
    QUOTES,
    FRAME,
    SPEAKER,
    CUE,
    COLUMNS
};

static const char *const column_names[COLUMNS] = {"tok",   "sentstart", "stwr",
                                                  "frame", "speaker",   "intexpr"};

typedef struct {
    IqImport *import;
    IqDocument *document;
    int columns[COLUMNS];
    GPtrArray *words;
    GHashTable *by_id; /* into `groups` */
    GPtrArray *groups;
} Sample;

static bool wants(const char *path)
{
    return iq_has_extension(path, ".tsv");
}

static bool read_header(Sample *sample, char **cells)
{
    for (int c = 0; c < COLUMNS; c++) {
        int i = 0;
        while (cells[i] && g_ascii_strcasecmp(g_strstrip(cells[i]), column_names[c]) != 0)
            i++;
        if (!cells[i])
            return false;
        sample->columns[c] = i;
    }
    return true;
}

static IqGroup *group_of(Sample *sample, const char *id)
{
    if (!g_hash_table_contains(sample->by_id, id)) {
        g_ptr_array_add(sample->groups, iq_group_new(NULL, NULL));
        g_hash_table_insert(sample->by_id, g_strdup(id),
                            sample->groups->pdata[sample->groups->len - 1]);
    }
    return g_hash_table_lookup(sample->by_id, id);
}

/* "indirect freeIndirect" becomes IndirectFreeIndirect, as in the German news corpus. */
static const char *join_alternatives(const Sample *sample, const char *alternatives)
{
    g_auto(GStrv) words = g_strsplit(alternatives, " ", -1);
    for (char **word = words; *word; word++)
        **word = g_ascii_toupper(**word);
    g_autofree char *joined = g_strjoinv("", words);
    return g_intern_string(iq_import_map(sample->import, joined, joined));
}

static bool read_quotes(Sample *sample, const char *cell, IqRange token, GError **error)
{
    g_auto(GStrv) levels = g_strsplit(g_str_equal(cell, "-") ? "" : cell, "|", -1);
    for (char **level = levels; *level; level++) {
        g_auto(GStrv) fields = g_strsplit(*level, ".", 4);
        if (g_strv_length(fields) < 3)
            return iq_fail_input(error, "expected type.medium.id, not \"%s\"", *level);
        IqGroup *group = group_of(sample, fields[2]);
        const char *type = join_alternatives(sample, fields[0]),
                   *medium = join_alternatives(sample, fields[1]);
        if (!type)
            continue;
        if (fields[3] && iq_group_quote(group)->len == 0)
            iq_import_drop(
                sample->import, sample->document->origin,
                "flags such as nonfact, which a group has no place for; their groups are kept");
        group->type = type;
        group->medium = medium ? medium : group->medium;
        iq_group_add(group, IQ_QUOTE, token);
    }
    return true;
}

static void read_role(Sample *sample, int column, const char *cell, IqRange token)
{
    g_auto(GStrv) pieces = g_strsplit_set(cell, "|._", -1);
    for (char **id = pieces; *id; id++) {
        const char *part = g_ascii_isdigit(**id)
                               ? iq_import_part(sample->import, sample->document->origin,
                                                column_names[column], column == CUE ? "cue" : NULL)
                               : NULL;
        if (part)
            iq_group_add(group_of(sample, *id), part, token);
    }
}

static bool read_row(Sample *sample, char **cells, GError **error)
{
    for (int c = 0; c < COLUMNS; c++)
        if (sample->columns[c] >= (int)g_strv_length(cells))
            return iq_fail_input(error, "the column \"%s\" is missing", column_names[c]);
    IqRange token = {iq_len(sample->words), iq_len(sample->words) + 1};
    if (g_ascii_strcasecmp(cells[sample->columns[SENTENCE_START]], "yes") == 0)
        iq_document_end_sentence(sample->document, token.begin);
    g_ptr_array_add(sample->words, g_strdup(cells[sample->columns[TOKEN]]));
    for (int c = FRAME; c <= CUE; c++)
        read_role(sample, c, cells[sample->columns[c]], token);
    return read_quotes(sample, cells[sample->columns[QUOTES]], token, error);
}

static void keep_groups(const Sample *sample)
{
    for (int g = 0; g < iq_len(sample->groups); g++)
        if (iq_group_quote(sample->groups->pdata[g])->len > 0)
            g_ptr_array_add(sample->document->groups, g_steal_pointer(&sample->groups->pdata[g]));
        else
            iq_import_drop(sample->import, sample->document->origin,
                           "groups that have no quote, or one of a dropped type");
    iq_groups_sort(sample->document->groups);
    sample->document->annotated = true;
}

static bool read_file(IqImport *import, const char *path, const char *name, GError **error)
{
    g_autofree char *text = iq_import_read(import, path, error);
    if (!text)
        return false;
    g_auto(GStrv) lines = iq_split_lines(text);
    g_autoptr(IqDocument) document = iq_document_new(name, path);
    g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free), groups = iq_groups_new();
    g_autoptr(GHashTable) by_id = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Sample sample = {import, document, .words = words, .by_id = by_id, .groups = groups};
    bool has_header = false;
    for (int i = 0; lines[i]; i++) {
        g_auto(GStrv) cells = g_strsplit(g_strchomp(lines[i]), "\t", -1);
        if (!has_header)
            has_header = read_header(&sample, cells);
        else if (cells[0] && !read_row(&sample, cells, error))
            return iq_fail_at(error, "%s:%d: ", path, i + 1);
    }
    if (!has_header) {
        iq_import_drop(import, path,
                       "files without the tab-separated columns tok, sentstart, stwr, frame, "
                       "speaker and intexpr");
        return true;
    }
    if (!iq_document_set_words(document, words, error))
        return iq_fail_at(error, "%s: ", path);
    iq_document_end_sentence(document, iq_len(words));
    keep_groups(&sample);
    iq_import_find_language(import, document);
    g_ptr_array_add(import->corpus, g_steal_pointer(&document));
    return true;
}

const IqImporter iq_import_redewiedergabe = {"redewiedergabe", wants, read_file};
