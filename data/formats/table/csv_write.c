/* Tables in text. The Excel flavour has a byte-order mark, semicolons and decimal commas. */
#include "base/escape.h"
#include "data/formats/table/rows.h"

/* In German or English, and abbreviated too. */
static bool is_month(const char *word)
{
    static const char *const months[] = {
        "januar",    "january", "jänner",  "februar",  "february", "märz",    "mrz",  "march",
        "april",     "mai",     "may",     "juni",     "june",     "juli",    "july", "august",
        "september", "oktober", "october", "november", "dezember", "december"};
    for (size_t i = 0; i < G_N_ELEMENTS(months); i++)
        if (g_str_has_prefix(months[i], word))
            return true;
    return false;
}

/* Whether Excel might read a number, date, time, truth value or error into it. */
static bool looks_like_value(const char *text)
{
    enum {
        LONGEST_VALUE = 40,
        LONGEST_UNIT = 2
    };
    if (strlen(text) > LONGEST_VALUE || *text == '[')
        return false;
    g_autofree char *lower = g_strstrip(g_utf8_strdown(text, -1));
    if (*lower == '#' ||
        g_strv_contains((const char *[]){"wahr", "falsch", "true", "false", NULL}, lower))
        return true;
    g_auto(GStrv) words = g_regex_split_simple("\\PL+", lower, 0, 0);
    for (char **word = words; *word; word++)
        if (strlen(*word) > LONGEST_UNIT && !is_month(*word))
            return false;
    return strpbrk(text, "0123456789") != NULL;
}

static char *spell_cell(const IqWriter *writer, IqCell cell)
{
    bool for_excel = writer->format == &iq_format_excel;
    if (cell.kind == IQ_CELL_NUMBER || (cell.kind == IQ_CELL_CARRIED && !for_excel))
        return g_strdelimit(g_strdup(cell.text), ".", for_excel ? ',' : '.');
    g_autofree char *printable = writer->is_terminal ? iq_printable(cell.text, "\t\n") : NULL;
    return iq_csv_escape(printable ? printable : cell.text,
                         for_excel &&
                             (cell.kind == IQ_CELL_CARRIED || looks_like_value(cell.text)));
}

static bool write_row(IqWriter *writer, const GArray *cells,
                      G_GNUC_UNUSED const IqDocument *document, G_GNUC_UNUSED GError **error)
{
    const char *separator = writer->format == &iq_format_excel ? ";" : ",";
    for (int c = 0; c < iq_len(cells); c++) {
        g_autofree char *text = spell_cell(writer, g_array_index(cells, IqCell, c));
        fputs(text, writer->stream);
        fputs(c + 1 < iq_len(cells) ? separator : "\r\n", writer->stream);
    }
    return true;
}

static void open_table(const IqWriter *writer)
{
    if (writer->format == &iq_format_excel && writer->documents == 0)
        fputs("\uFEFF", writer->stream);
}

static bool add_row(IqWriter *writer, const GArray *cells, GError **error)
{
    open_table(writer);
    return write_row(writer, cells, NULL, error);
}

static bool add(IqWriter *writer, const IqDocument *document, bool skip, GError **error)
{
    if (!skip)
        open_table(writer);
    return iq_rows_add(writer, document, skip, write_row, error);
}

const IqOutputFormat iq_format_csv = {"csv", ".csv", .add = add, .add_row = add_row};
const IqOutputFormat iq_format_excel = {"excel", .add = add, .add_row = add_row};
