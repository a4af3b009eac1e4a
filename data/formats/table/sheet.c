#include "data/formats/table/sheet.h"

static const char *text_field(const IqInput *input)
{
    return input->options->text_field ? input->options->text_field : "text";
}

static const char *cell_at(const GPtrArray *row, int index)
{
    return row && index < iq_len(row) ? ((const cJSON *)row->pdata[index])->valuestring : "";
}

/* As the user would type it: on one line, and without blanks around it. */
static char *name_at(const GPtrArray *row, int index)
{
    g_auto(GStrv) lines = iq_split_lines(cell_at(row, index));
    for (char **line = lines; *line; line++)
        g_strstrip(*line);
    return g_strstrip(g_strjoinv(" ", lines));
}

int iq_row_width(const GPtrArray *row)
{
    int width = iq_len(row);
    while (width > 0 && !cell_at(row, width - 1)[strspn(cell_at(row, width - 1), " \t")])
        width--;
    return width;
}

/* The very name goes before one in another letter case. -1 if there is neither. */
static int find_column(const GPtrArray *row, const char *field)
{
    int found = -1;
    for (int i = 0; i < iq_len(row); i++) {
        g_autofree char *name = name_at(row, i);
        if (g_str_equal(name, field))
            return i;
        if (found < 0 && g_ascii_strcasecmp(name, field) == 0)
            found = i;
    }
    return found;
}

static int count_numbers(const GPtrArray *row)
{
    int count = 0;
    for (int i = 0; i < iq_len(row); i++)
        count += iq_is_json_number(cell_at(row, i));
    return count;
}

/* A title above the header may hold the column's name, and so may a row of data below it. */
static bool replaces(IqHeader later, IqHeader earlier, const GPtrArray *rows)
{
    bool follows_gap = iq_row_width(rows->pdata[later.row - 1]) == 0;
    bool is_repetition = later.column == earlier.column && later.width == earlier.width &&
                         g_str_equal(iq_skip_byte_order_mark(cell_at(rows->pdata[later.row], 0)),
                                     cell_at(rows->pdata[earlier.row], 0));
    return count_numbers(rows->pdata[later.row]) == 0 && !is_repetition &&
           (later.width > earlier.width || (follows_gap && later.column == earlier.column));
}

static bool find_by_name(const GPtrArray *rows, const char *field, IqHeader *header)
{
    bool found = false;
    for (int r = 0; r < iq_len(rows); r++) {
        IqHeader candidate = {r, find_column(rows->pdata[r], field), iq_row_width(rows->pdata[r])};
        if (candidate.column >= 0 && (!found || replaces(candidate, *header, rows))) {
            *header = candidate;
            found = true;
        }
    }
    return found;
}

/* A number counts columns, unless the first row numbers them itself, as pandas does. */
static bool find_by_number(const GPtrArray *rows, const char *field, IqHeader *header)
{
    int first = 0, width = 0;
    while (first < iq_len(rows) && iq_row_width(rows->pdata[first]) == 0)
        first++;
    for (int r = first; r < iq_len(rows); r++)
        width = MAX(width, iq_len((const GPtrArray *)rows->pdata[r]));
    guint64 number = 0;
    if (width == 0 || !g_ascii_string_to_unsigned(field, 10, 1, width, &number, NULL))
        return false;
    const GPtrArray *row = rows->pdata[first];
    *header = (IqHeader){-1, (int)number - 1, iq_len(row)};
    return count_numbers(row) < iq_len(row) - !*cell_at(row, 0) || find_column(row, field) < 0;
}

bool iq_header_find(const IqInput *input, const GPtrArray *rows, IqHeader *header)
{
    return find_by_number(rows, text_field(input), header) ||
           find_by_name(rows, text_field(input), header);
}

bool iq_fail_without_header(const IqInput *input, GError **error)
{
    return iq_fail_input(
        error,
        "%s: no header names a column \"%s\"; give --text-field the column's name, "
        "or its number if there is no header",
        input->file->name, text_field(input));
}

/* A column without a name, or with one that is taken, is called by its number. */
static void name_columns(IqSheet *sheet, int count, const char *field)
{
    for (int i = iq_len(sheet->names); i < count; i++) {
        g_autofree char *given = name_at(sheet->header, i);
        GString *name = g_string_new(i == sheet->text ? field : *given ? given : "column");
        for (bool numbered = *given != '\0';
             i != sheet->text && (!numbered || g_hash_table_contains(sheet->taken, name->str));
             numbered = true)
            g_string_append_printf(name, "_%d", i + 1);
        g_hash_table_add(sheet->taken, name->str);
        g_ptr_array_add(sheet->names, g_string_free(name, FALSE));
    }
}

void iq_sheet_init(IqSheet *sheet, IqInput *input, const GPtrArray *rows, IqHeader header)
{
    *sheet = (IqSheet){g_ptr_array_new_with_free_func(g_free),
                       header.row >= 0 ? g_ptr_array_ref(rows->pdata[header.row]) : NULL,
                       g_hash_table_new(g_str_hash, g_str_equal), header.column};
    g_hash_table_add(sheet->taken, (void *)text_field(input));
    int count = sheet->header ? iq_len(sheet->header) : MAX(header.width, header.column + 1);
    name_columns(sheet, count, text_field(input));
    for (int r = 0; r < header.row; r++)
        input->skipped->rows[iq_row_width(rows->pdata[r]) > 0 ? IQ_TITLE_ROW : IQ_EMPTY_ROW]++;
}

/* As where several exports were joined into one file. */
static bool repeats_header(const IqSheet *sheet, const GPtrArray *row, int width)
{
    for (int i = 0; i < width; i++)
        if (!g_str_equal(iq_skip_byte_order_mark(cell_at(row, i)), cell_at(sheet->header, i)))
            return false;
    return width == iq_row_width(sheet->header);
}

void iq_sheet_add_row(IqSheet *sheet, IqInput *input, GPtrArray *row, char *origin)
{
    int width = iq_row_width(row);
    if (width == 0 || (sheet->header && repeats_header(sheet, row, width))) {
        input->skipped->rows[width == 0 ? IQ_EMPTY_ROW : IQ_REPEATED_HEADER]++;
        g_free(origin);
        return;
    }
    name_columns(sheet, width, text_field(input));
    cJSON *record = cJSON_CreateObject();
    for (int i = 0; i < iq_len(sheet->names); i++) {
        cJSON *cell = i < iq_len(row) ? g_steal_pointer(&row->pdata[i]) : cJSON_CreateString("");
        if (i == sheet->text)
            cell->type = cJSON_String;
        cJSON_AddItemToObject(record, sheet->names->pdata[i], cell);
    }
    iq_input_add(input, record, origin, text_field(input));
}

void iq_sheet_clear(IqSheet *sheet)
{
    g_clear_pointer(&sheet->names, g_ptr_array_unref);
    g_clear_pointer(&sheet->header, g_ptr_array_unref);
    g_clear_pointer(&sheet->taken, g_hash_table_unref);
}
