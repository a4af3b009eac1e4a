#include "api/speakers.h"

#include "base/file.h"
#include "data/formats/page/page.h"
#include "data/formats/table/rows.h"

static const char *const columns[] = {"name",       "variants", "kind",     "gender",
                                      "quotations", "words",    "documents"};

const IqOutputFormat *iq_speaker_format_choose(const char *name, const char *path, GError **error)
{
    g_autofree char *extension = iq_extension(path ? path : "");
    bool tells =
        g_strv_contains((const char *[]){".xlsx", ".html", ".json", ".jsonl", NULL}, extension);
    const char *wanted = name ? name : tells ? extension + 1 : iq_format_csv.name;
    for (const IqOutputFormat *const *format = iq_output_formats; *format; format++)
        if (g_ascii_strcasecmp(wanted, (*format)->name) == 0 &&
            ((*format)->add_row || *format == &iq_format_html))
            return iq_output_format_choose(wanted, path, error);
    iq_fail(error, IQ_ERROR_USAGE, "the format is " IQ_SPEAKER_FORMATS ", not \"%s\"", wanted);
    return NULL;
}

static bool is_taken(const GArray *header, const char *name)
{
    for (int c = 0; c < iq_len(header); c++)
        if (g_ascii_strcasecmp(g_array_index(header, IqCell, c).text, name) == 0)
            return true;
    return false;
}

/* A field that has the name of one of our columns gets a prefix. */
static GArray *make_header(char *const *by)
{
    GArray *header = iq_cells_new();
    for (size_t c = 0; c < G_N_ELEMENTS(columns); c++)
        iq_cells_take(header, IQ_CELL_TEXT, g_strdup(columns[c]));
    for (; *by; by++) {
        GString *name = g_string_new(*by);
        while (is_taken(header, name->str))
            g_string_prepend(name, "input_");
        iq_cells_take(header, IQ_CELL_TEXT, g_string_free(name, FALSE));
    }
    return header;
}

static char *join_variants(const IqSpeaker *speaker)
{
    GString *text = g_string_new(NULL);
    for (int v = 0; v < iq_len(speaker->variants); v++)
        g_string_append(g_string_append(text, v ? IQ_VARIANT_SEPARATOR : ""),
                        speaker->variants->pdata[v]);
    return g_string_free(text, FALSE);
}

static GArray *make_cells(const IqHeadcountRow *row)
{
    GArray *cells = iq_cells_new();
    iq_cells_take(cells, IQ_CELL_TEXT, g_strdup(row->speaker->name));
    iq_cells_take(cells, IQ_CELL_TEXT, join_variants(row->speaker));
    iq_cells_take(cells, IQ_CELL_TEXT, g_strdup(iq_kind_names[row->speaker->kind]));
    iq_cells_take(cells, IQ_CELL_TEXT, g_strdup(iq_gender_names[row->speaker->gender]));
    const long counts[] = {row->quotations, row->words, row->documents};
    for (size_t c = 0; c < G_N_ELEMENTS(counts); c++)
        iq_cells_take(cells, IQ_CELL_NUMBER, g_strdup_printf("%ld", counts[c]));
    for (char **value = row->values; *value; value++)
        iq_cells_take(cells, IQ_CELL_TEXT, g_strdup(*value));
    return cells;
}

static bool write_rows(const IqSpeakerTable *table, const IqOutputFormat *format, FILE *stream,
                       GError **error)
{
    g_autoptr(IqWriter) writer = iq_writer_new(format, NULL, stream, NULL);
    g_autoptr(GArray) header = make_header(table->by);
    bool ok = iq_writer_add_row(writer, header, error);
    for (int r = 0; ok && r < iq_len(table->rows); r++) {
        g_autoptr(GArray) cells = make_cells(table->rows->pdata[r]);
        ok = iq_writer_add_row(writer, cells, error);
    }
    return ok && iq_writer_finish(writer, error);
}

static cJSON *describe_values(char *const *values)
{
    return cJSON_CreateStringArray((const char *const *)values, (int)g_strv_length((GStrv)values));
}

static cJSON *describe_row(const IqHeadcountRow *row)
{
    const double counts[] = {(double)row->quotations, (double)row->words, (double)row->documents};
    cJSON *json = cJSON_CreateDoubleArray(counts, G_N_ELEMENTS(counts));
    cJSON_AddItemToArray(json, cJSON_CreateString(row->speaker->name));
    cJSON_AddItemToArray(json, describe_values(row->values));
    return json;
}

static void write_page(const IqSpeakerTable *table, FILE *stream)
{
    IqHeadcountTotals totals = iq_headcount_totals(table->headcount);
    g_autoptr(cJSON) json = cJSON_CreateObject();
    cJSON_AddNumberToObject(json, "documents", (double)totals.documents);
    cJSON_AddNumberToObject(json, "unnamed", (double)iq_headcount_unnamed(totals));
    cJSON_AddNumberToObject(json, "nested", (double)totals.nested);
    cJSON_AddItemToObject(json, "by", describe_values(table->by));
    cJSON *rows = cJSON_AddArrayToObject(json, "rows");
    for (int r = 0; r < iq_len(table->rows); r++)
        cJSON_AddItemToArray(rows, describe_row(table->rows->pdata[r]));
    iq_page_begin(stream);
    iq_page_add_counts(stream, iq_roster_speakers(iq_headcount_roster(table->headcount)), json);
    iq_page_end(stream);
}

bool iq_speaker_table_write(const IqSpeakerTable *table, const IqOutputFormat *format, FILE *stream,
                            GError **error)
{
    if (format->add_row)
        return write_rows(table, format, stream, error);
    write_page(table, stream);
    return true;
}
