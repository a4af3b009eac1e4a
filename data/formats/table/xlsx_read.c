/* A document in each row of each sheet that has the text's column. */
#include "data/formats/foreign.h"
#include "data/formats/table/workbook.h"

typedef struct {
    IqWorkbook *workbook;
    int sheets_opened;
    char *place; /* of the open sheet, or NULL */
    IqSheet sheet;
    GPtrArray *others; /* the names of the sheets without that column */
} Xlsx;

static void xlsx_free(void *data)
{
    Xlsx *xlsx = data;
    iq_workbook_free(xlsx->workbook);
    g_free(xlsx->place);
    iq_sheet_clear(&xlsx->sheet);
    g_ptr_array_unref(xlsx->others);
    g_free(xlsx);
}

static bool open_workbook(IqInput *input, GError **error)
{
    g_autoptr(GString) bytes = g_string_new(NULL);
    if (!iq_text_file_read_rest(input->file, bytes, IQ_JSON_MAX_MIB, error) ||
        (!g_str_has_prefix(bytes->str, "PK") &&
         !iq_refuse_foreign_bytes(input->file->name, bytes->str, bytes->len, error)))
        return false;
    g_autoptr(GBytes) zip = g_string_free_to_bytes(g_steal_pointer(&bytes));
    IqWorkbook *workbook = iq_workbook_open(zip, error);
    if (!workbook)
        return iq_fail_at(error, "%s: ", input->file->name);
    input->state = g_memdup2(&(Xlsx){workbook, .others = g_ptr_array_new()}, sizeof(Xlsx));
    return true;
}

static void add_row(IqInput *input, GPtrArray *row, int number)
{
    Xlsx *xlsx = input->state;
    iq_sheet_add_row(&xlsx->sheet, input, row, g_strdup_printf("%s:%d", xlsx->place, number));
}

/* A sheet stores no empty rows, but the search for its header looks for them. */
static bool read_first_rows(const Xlsx *xlsx, GPtrArray *rows, GArray *numbers, GError **error)
{
    for (int number, previous = 0; iq_len(rows) < IQ_LAST_HEADER_ROW; previous = number) {
        GPtrArray *row;
        if (!iq_workbook_read_row(xlsx->workbook, &row, &number, error))
            return iq_fail_at(error, "%s: cannot read on: ", xlsx->place);
        if (!row)
            break;
        if (number > previous + 1) {
            g_ptr_array_add(rows, iq_row_new());
            iq_ints_push(numbers, number - 1);
        }
        g_ptr_array_add(rows, row);
        iq_ints_push(numbers, number);
    }
    return true;
}

static bool open_sheet(IqInput *input, GError **error)
{
    Xlsx *xlsx = input->state;
    const char *name = iq_workbook_turn_to(xlsx->workbook, xlsx->sheets_opened++);
    xlsx->place = iq_workbook_sheets(xlsx->workbook) == 1
                      ? g_strdup(input->file->name)
                      : g_strdup_printf("%s[%s]", input->file->name, name);
    g_autoptr(GPtrArray) rows = iq_rows_new();
    g_autoptr(GArray) numbers = iq_ints_new();
    if (!read_first_rows(xlsx, rows, numbers, error))
        return false;
    IqHeader header;
    if (!iq_header_find(input, rows, &header)) {
        if (rows->len > 0)
            g_ptr_array_add(xlsx->others, (void *)name);
        g_clear_pointer(&xlsx->place, g_free);
        return true;
    }
    iq_sheet_clear(&xlsx->sheet);
    iq_sheet_init(&xlsx->sheet, input, rows, header);
    for (int r = header.row + 1; r < iq_len(rows); r++)
        add_row(input, rows->pdata[r], iq_ints(numbers)[r]);
    return true;
}

static bool read_row(IqInput *input, GError **error)
{
    Xlsx *xlsx = input->state;
    g_autoptr(GPtrArray) row = NULL;
    int number;
    if (!iq_workbook_read_row(xlsx->workbook, &row, &number, error))
        return iq_fail_at(error, "%s: cannot read on: ", xlsx->place);
    if (row)
        add_row(input, row, number);
    else
        g_clear_pointer(&xlsx->place, g_free);
    return true;
}

static bool finish(IqInput *input, GError **error)
{
    const Xlsx *xlsx = input->state;
    input->is_done = true;
    if (!xlsx->sheet.names && !input->is_in_folder)
        return iq_fail_without_header(input, error);
    if (!xlsx->sheet.names)
        iq_skip_file(input->skipped, input->path);
    for (int i = 0; i < iq_len(xlsx->others); i++)
        g_warning("%s: the sheet \"%s\" has no column for the text, and was passed over",
                  input->file->name, (const char *)xlsx->others->pdata[i]);
    return true;
}

static bool read_workbook(IqInput *input, GError **error)
{
    const Xlsx *xlsx = input->state;
    bool ok = !xlsx         ? open_workbook(input, error)
              : xlsx->place ? read_row(input, error)
              : xlsx->sheets_opened < iq_workbook_sheets(xlsx->workbook) ? open_sheet(input, error)
                                                                         : finish(input, error);
    input->is_done |= !ok;
    return ok;
}

const IqInputFormat iq_input_xlsx = {"xlsx", (const char *const[]){".xlsx", ".xlsm", NULL},
                                     read_workbook, xlsx_free, .is_binary = true};
