/* Only the last document settles which names are one speaker, and a document in which two of them
 * speak must count once. So what each document adds waits in a temporary file, not in memory. */
#include "api/headcount.h"

#include "base/file.h"

#include <glib/gstdio.h>

/* What one name says in one document. */
typedef struct {
    long document;
    int name, part;
    int quotations, words;
} Entry;

typedef struct {
    IqHeadcountRow row;
    long last_document;
} Row;

struct IqHeadcount {
    IqRoster *roster;
    FILE *ledger;        /* Entry */
    GPtrArray *parts;    /* GStrv: each list of values once */
    GHashTable *numbers; /* of the parts, plus one */
    GPtrArray *rows;
    IqHeadcountTotals totals;
};

static guint hash_values(const void *values)
{
    enum {
        FACTOR = 31
    };
    guint hash = 0;
    for (char *const *value = values; *value; value++)
        hash = hash * FACTOR + g_str_hash(*value);
    return hash;
}

static gboolean same_values(const void *a, const void *b)
{
    return g_strv_equal(a, b);
}

static FILE *open_ledger(GError **error)
{
    g_autofree char *path = NULL;
    int descriptor = g_file_open_tmp("inquit-XXXXXX", &path, error);
    if (descriptor < 0)
        return NULL;
    g_unlink(path);
    FILE *ledger = fdopen(descriptor, "w+");
    if (!ledger)
        iq_set_errno_error(error, "open", path);
    return ledger;
}

IqHeadcount *iq_headcount_new(GError **error)
{
    FILE *ledger = open_ledger(error);
    if (!ledger)
        return NULL;
    IqHeadcount *headcount = g_new(IqHeadcount, 1);
    *headcount = (IqHeadcount){
        iq_roster_new(), ledger, g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev),
        g_hash_table_new(hash_values, same_values), g_ptr_array_new_with_free_func(g_free)};
    return headcount;
}

void iq_headcount_free(IqHeadcount *headcount)
{
    if (!headcount)
        return;
    iq_roster_free(headcount->roster);
    fclose(headcount->ledger);
    g_ptr_array_unref(headcount->parts);
    g_hash_table_unref(headcount->numbers);
    g_ptr_array_unref(headcount->rows);
    g_free(headcount);
}

static int find_part(IqHeadcount *headcount, GStrv values)
{
    if (!g_hash_table_contains(headcount->numbers, values)) {
        GStrv kept = g_strdupv(values);
        g_ptr_array_add(headcount->parts, kept);
        g_hash_table_insert(headcount->numbers, kept, GINT_TO_POINTER(iq_len(headcount->parts)));
    }
    return GPOINTER_TO_INT(g_hash_table_lookup(headcount->numbers, values)) - 1;
}

static void count_group(IqHeadcountTotals *totals, Entry *entries, const IqGroup *group,
                        IqUtterance utterance)
{
    if (utterance.is_nested) {
        totals->nested++;
    } else if (utterance.voice < 0) {
        totals->unnamed[iq_group_kind(group)]++;
    } else {
        totals->named++;
        entries[utterance.voice].quotations++;
        entries[utterance.voice].words += utterance.words;
    }
}

void iq_headcount_add(IqHeadcount *headcount, const IqDocument *document, GStrv values)
{
    g_auto(IqCast) cast = iq_cast_of(document);
    g_autofree Entry *entries = g_new0(Entry, cast.voices->len + 1);
    for (int g = 0; g < iq_len(document->groups); g++)
        count_group(&headcount->totals, entries, document->groups->pdata[g], cast.utterances[g]);
    headcount->totals.documents++;
    for (int v = 0; v < iq_len(cast.voices); v++) {
        entries[v].document = headcount->totals.documents;
        entries[v].name = iq_roster_add(headcount->roster, cast.voices->pdata[v]);
        entries[v].part = find_part(headcount, values);
        if (entries[v].quotations > 0)
            fwrite(&entries[v], sizeof(Entry), 1, headcount->ledger);
    }
}

static guint hash_row(const void *data)
{
    const IqHeadcountRow *row = data;
    return g_str_hash(row->speaker->name) ^ g_direct_hash(row->values);
}

static gboolean same_row(const void *left, const void *right)
{
    const IqHeadcountRow *a = left, *b = right;
    return a->speaker == b->speaker && a->values == b->values;
}

static void add_entry(IqHeadcount *headcount, GHashTable *rows, Entry entry)
{
    Row fresh = {
        {iq_roster_speaker(headcount->roster, entry.name), headcount->parts->pdata[entry.part]}};
    Row *found = g_hash_table_lookup(rows, &fresh);
    if (!found) {
        g_ptr_array_add(headcount->rows, found = g_memdup2(&fresh, sizeof fresh));
        g_hash_table_add(rows, found);
    }
    found->row.quotations += entry.quotations;
    found->row.words += entry.words;
    found->row.documents += found->last_document != entry.document;
    found->last_document = entry.document;
}

static int compare_rows(const void *left, const void *right)
{
    const IqHeadcountRow *a = *(IqHeadcountRow *const *)left, *b = *(IqHeadcountRow *const *)right;
    int order = 0;
    for (int v = 0; !order && a->values != b->values && a->values[v]; v++)
        order = strcmp(a->values[v], b->values[v]);
    order = order ? order : iq_compare(b->quotations, a->quotations);
    order = order ? order : iq_compare(b->words, a->words);
    return order ? order : strcmp(a->speaker->name, b->speaker->name);
}

static bool add_entries(IqHeadcount *headcount)
{
    if (fflush(headcount->ledger) != 0 || ferror(headcount->ledger) ||
        fseek(headcount->ledger, 0, SEEK_SET) != 0)
        return false;
    g_autoptr(GHashTable) rows = g_hash_table_new(hash_row, same_row);
    for (Entry entry; fread(&entry, sizeof entry, 1, headcount->ledger) == 1;)
        add_entry(headcount, rows, entry);
    return !ferror(headcount->ledger);
}

const GPtrArray *iq_headcount_close(IqHeadcount *headcount, const IqCorrections *people,
                                    GError **error)
{
    iq_roster_close(headcount->roster, people);
    if (!add_entries(headcount)) {
        iq_set_errno_error(error, "keep a temporary file in", g_get_tmp_dir());
        return NULL;
    }
    g_ptr_array_sort(headcount->rows, compare_rows);
    return headcount->rows;
}

IqHeadcountTotals iq_headcount_totals(const IqHeadcount *headcount)
{
    return headcount->totals;
}

const IqRoster *iq_headcount_roster(const IqHeadcount *headcount)
{
    return headcount->roster;
}
