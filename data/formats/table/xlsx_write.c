/* A workbook, whose cells keep their type, so that nothing in it needs guarding. */
#include "base/file.h"
#include "data/formats/table/rows.h"
#include "data/formats/table/workbook_values.h"

#include <glib/gstdio.h>
#include <xlsxwriter.h>

enum {
    MOST_UNITS = 32767, /* of UTF-16, in a cell */
    MOST_WARNINGS = 5,
    QUOTE_COLUMN = 1,
    QUOTE_WIDTH = 70,
    OTHER_WIDTH = 18,
};

typedef struct {
    char *path; /* the library insists on a file of its own */
    lxw_workbook *workbook;
    lxw_worksheet *sheet;
    lxw_format *bold;
    GPtrArray *header;
    lxw_row_t rows; /* in the sheet */
    int shortened;
} Xlsx;

static void xlsx_free(void *data)
{
    Xlsx *xlsx = data;
    if (xlsx->workbook)
        workbook_close(xlsx->workbook); /* nothing else releases its scratch files */
    g_unlink(xlsx->path);
    g_free(xlsx->path);
    g_ptr_array_unref(xlsx->header);
    g_free(xlsx);
}

static bool succeeded(lxw_error status, GError **error)
{
    return status == LXW_NO_ERROR ||
           iq_fail(error, IQ_ERROR_IO, "cannot write the workbook: %s", lxw_strerror(status));
}

static bool add_sheet(Xlsx *xlsx, GError **error)
{
    lxw_col_t columns = xlsx->header->len;
    if (!(xlsx->sheet = workbook_add_worksheet(xlsx->workbook, NULL)))
        return succeeded(LXW_ERROR_CREATING_TMPFILE, error);
    worksheet_set_column(xlsx->sheet, 0, columns - 1, OTHER_WIDTH, NULL);
    worksheet_set_column(xlsx->sheet, QUOTE_COLUMN, QUOTE_COLUMN, QUOTE_WIDTH, NULL);
    worksheet_freeze_panes(xlsx->sheet, 1, 0);
    xlsx->rows = 1;
    lxw_error status = LXW_NO_ERROR;
    for (lxw_col_t c = 0; !status && c < columns; c++)
        status = worksheet_write_string(xlsx->sheet, 0, c, xlsx->header->pdata[c], xlsx->bold);
    return succeeded(status, error);
}

static bool start(IqWriter *writer, const GArray *header, GError **error)
{
    if (header->len > LXW_COL_MAX)
        return iq_fail_input(error, "%u columns are more than a workbook's limit of %d",
                             header->len, LXW_COL_MAX);
    char *path = NULL;
    int descriptor = g_file_open_tmp("inquit-XXXXXX.xlsx", &path, error);
    if (descriptor < 0)
        return false;
    g_close(descriptor, NULL);
    lxw_workbook_options options = {.constant_memory = true, .tmpdir = (char *)g_get_tmp_dir()};
    Xlsx *xlsx = writer->state = g_new(Xlsx, 1);
    *xlsx = (Xlsx){path, workbook_new_opt(path, &options),
                   .header = g_ptr_array_new_with_free_func(g_free)};
    /* A fixed date, so that the same results give the same bytes. */
    workbook_set_properties(xlsx->workbook,
                            &(lxw_doc_properties){.author = IQ_WORKBOOK_AUTHOR, .created = 1});
    format_set_bold(xlsx->bold = workbook_add_format(xlsx->workbook));
    for (int c = 0; c < iq_len(header); c++)
        g_ptr_array_add(xlsx->header, iq_xlsx_escape(g_array_index(header, IqCell, c).text));
    return add_sheet(xlsx, error);
}

/* Whether a spreadsheet would show this very number. */
static bool survives_as_number(const char *digits)
{
    char shown[G_ASCII_DTOSTR_BUF_SIZE];
    enum {
        MOST_SHOWN = 11 /* then it turns to an exponent */
    };
    g_ascii_formatd(shown, sizeof shown, "%.15g", g_ascii_strtod(digits, NULL));
    return g_str_equal(shown, digits) && strcspn(digits, ".") <= MOST_SHOWN;
}

static bool shorten(char *text)
{
    char *last = text;
    for (int units = 0; *text; text = g_utf8_next_char(text)) {
        last = units < MOST_UNITS - (int)strlen("…") ? text : last;
        units += g_utf8_get_char(text) > 0xFFFF ? 2 : 1;
        if (units > MOST_UNITS) {
            g_stpcpy(last, "…");
            return true;
        }
    }
    return false;
}

static lxw_error put_cell(Xlsx *xlsx, lxw_col_t column, IqCell cell, const IqDocument *document)
{
    if (cell.kind == IQ_CELL_NUMBER ||
        (cell.kind == IQ_CELL_CARRIED && survives_as_number(cell.text)))
        return worksheet_write_number(xlsx->sheet, xlsx->rows, column,
                                      g_ascii_strtod(cell.text, NULL), NULL);
    g_autofree char *text = iq_xlsx_escape(cell.text);
    if (shorten(text) && xlsx->shortened++ < MOST_WARNINGS)
        g_warning(
            "%s: \"%s\" is cut to the %d characters that a workbook's cell holds; CSV keeps all",
            document ? document->origin : "the table", (const char *)xlsx->header->pdata[column],
            MOST_UNITS);
    return worksheet_write_string(xlsx->sheet, xlsx->rows, column, text, NULL);
}

static bool write_row(IqWriter *writer, const GArray *cells, const IqDocument *document,
                      GError **error)
{
    Xlsx *xlsx = writer->state;
    if (!xlsx)
        return start(writer, cells, error);
    if (xlsx->rows == LXW_ROW_MAX) {
        g_message("the workbook's sheet is full, so the rows go on in another");
        if (!add_sheet(xlsx, error))
            return false;
    }
    lxw_error status = LXW_NO_ERROR;
    for (int c = 0; !status && c < iq_len(cells); c++)
        status = put_cell(xlsx, c, g_array_index(cells, IqCell, c), document);
    xlsx->rows++;
    return succeeded(status, error);
}

static bool add(IqWriter *writer, const IqDocument *document, bool skip, GError **error)
{
    return iq_rows_add(writer, document, skip, write_row, error);
}

static bool add_row(IqWriter *writer, const GArray *cells, GError **error)
{
    return write_row(writer, cells, NULL, error);
}

static bool finish(IqWriter *writer, GError **error)
{
    Xlsx *xlsx = writer->state;
    if (xlsx->shortened > MOST_WARNINGS)
        g_warning("%d cells were cut in all", xlsx->shortened);
    if (!succeeded(workbook_close(g_steal_pointer(&xlsx->workbook)), error))
        return false;
    g_autoptr(GBytes) zip = iq_map_file(xlsx->path, error);
    if (zip)
        fwrite(g_bytes_get_data(zip, NULL), 1, g_bytes_get_size(zip), writer->stream);
    return zip != NULL;
}

const IqOutputFormat iq_format_xlsx = {"xlsx",
                                       ".xlsx",
                                       .is_written_at_end = true,
                                       .add = add,
                                       .finish = finish,
                                       .free_state = xlsx_free,
                                       .add_row = add_row};
