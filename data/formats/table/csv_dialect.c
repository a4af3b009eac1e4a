#include "data/formats/table/csv_dialect.h"

static bool read_character(const char *value, const char *option, const char *word, char meaning,
                           char *character, GError **error)
{
    if (!value)
        return true;
    bool is_word = g_ascii_strcasecmp(value, word) == 0;
    *character = (char)(is_word ? meaning : *value);
    return is_word || (strlen(value) == 1 && g_str_is_ascii(value) && !strchr("\r\n", *value)) ||
           iq_fail(error, IQ_ERROR_USAGE, "%s is one ASCII character or \"%s\", not \"%s\"", option,
                   word, value);
}

bool iq_dialect_from_options(IqDialect *dialect, const IqReadOptions *options, GError **error)
{
    *dialect = (IqDialect){'\0', '"'};
    const char *separator = g_strcmp0(options->separator, "\\t") == 0 ? "\t" : options->separator;
    return read_character(separator, "--separator", "tab", '\t', &dialect->separator, error) &&
           read_character(options->quote_char, "--quote-char", "none", '\0', &dialect->quote,
                          error) &&
           (!separator || dialect->separator != dialect->quote ||
            iq_fail(error, IQ_ERROR_USAGE, "--separator and --quote-char must differ"));
}

IqCutter iq_cutter_new(IqDialect dialect)
{
    return (IqCutter){dialect, iq_row_new(), g_string_new(NULL)};
}

void iq_cutter_clear(IqCutter *cutter)
{
    g_ptr_array_unref(cutter->cells);
    g_string_free(cutter->cell, TRUE);
}

/* From inside a quoted cell to just past its closing mark, or to `end`. */
static const char *cut_quoted(IqCutter *cutter, const char *c, const char *end)
{
    for (const char *mark; (mark = memchr(c, cutter->dialect.quote, end - c)); c = mark + 2) {
        cutter->is_open = mark + 1 < end && mark[1] == *mark;
        cutter->has_doubled |= cutter->is_open;
        g_string_append_len(cutter->cell, c, mark - c + cutter->is_open);
        if (!cutter->is_open)
            return mark + 1;
    }
    g_string_append_len(cutter->cell, c, end - c);
    return end;
}

static bool ends_cell(const IqCutter *cutter, const char *c, const char *end)
{
    return c == end || *c == '\r' || *c == '\n' || (*c && *c == cutter->dialect.separator);
}

/* Returns where the cell ends. */
static const char *cut_cell(IqCutter *cutter, const char *c, const char *end)
{
    const char *mark = c + (c < end && *c == ' ' && !ends_cell(cutter, c, end));
    if (!cutter->is_open && mark < end && *mark && *mark == cutter->dialect.quote) {
        cutter->is_open = cutter->has_quoted = true;
        c = mark + 1;
    }
    if (cutter->is_open) {
        c = cut_quoted(cutter, c, end);
        while (!ends_cell(cutter, c, end) && *c == ' ')
            c++;
        cutter->has_stray |= !ends_cell(cutter, c, end);
    }
    const char *start = c;
    while (!ends_cell(cutter, c, end))
        c++;
    g_string_append_len(cutter->cell, start, c - start);
    return c;
}

void iq_cutter_add_line(IqCutter *cutter, const char *line, const char *end)
{
    for (const char *c = line;; c++) {
        c = cut_cell(cutter, c, end);
        if (cutter->is_open)
            return;
        g_ptr_array_add(cutter->cells, cJSON_CreateString(cutter->cell->str));
        g_string_truncate(cutter->cell, 0);
        if (c == end || *c != cutter->dialect.separator)
            return;
    }
}

void iq_table_head_clear(IqTableHead *head)
{
    g_clear_pointer(&head->rows, g_ptr_array_unref);
}

/* Returns where the row ends. If its marks make no sense, it is one line and they are text. */
static const char *cut_row(IqCutter *cutter, const char *start, const char *end)
{
    const char *line = start;
    do {
        iq_cutter_add_line(cutter, line, iq_line_end(line, end));
        line = iq_line_end(line, end);
    } while (cutter->is_open && line < end);
    if (!cutter->is_open && !cutter->has_stray)
        return line;
    iq_cutter_clear(cutter);
    *cutter = iq_cutter_new((IqDialect){cutter->dialect.separator});
    return cut_row(cutter, start, end);
}

static bool cut_head(IqTableHead *head, const IqInput *input, const GString *text)
{
    size_t ends[IQ_LAST_HEADER_ROW];
    bool are_quoted[IQ_LAST_HEADER_ROW];
    head->rows = iq_rows_new();
    const char *c = iq_skip_byte_order_mark(text->str), *end = text->str + text->len;
    head->header_end = c - text->str;
    for (int r = 0; r < IQ_LAST_HEADER_ROW && c < end; r++) {
        g_auto(IqCutter) cutter = iq_cutter_new(head->dialect);
        c = cut_row(&cutter, c, end);
        ends[r] = c - text->str;
        are_quoted[r] = cutter.has_quoted;
        g_ptr_array_add(head->rows, g_ptr_array_ref(cutter.cells));
    }
    if (!iq_header_find(input, head->rows, &head->header))
        return false;
    if (head->header.row >= 0) {
        head->header_end = ends[head->header.row];
        head->header_is_quoted = are_quoted[head->header.row];
    }
    return true;
}

static int count_rows(const IqTableHead *head, int least_width, int most_width)
{
    int count = 0;
    for (int r = head->header.row + 1; r < iq_len(head->rows); r++) {
        const GPtrArray *row = head->rows->pdata[r];
        count += iq_row_width(row) > 0 && iq_len(row) >= least_width && iq_len(row) <= most_width;
    }
    return count;
}

/* How well a separator explains the rows; the text's own commas leave them ragged. */
static int merit(const IqTableHead *head)
{
    int row = head->header.row;
    int cells = row >= 0 ? iq_len((const GPtrArray *)head->rows->pdata[row]) : head->header.width;
    int even = count_rows(head, cells, cells), all = count_rows(head, 0, G_MAXINT);
    if (cells == 1)
        return 1;
    if (row >= 0)
        return 2 + (row == 0 || 2 * even >= all ? 2 * IQ_LAST_HEADER_ROW - row : -2);
    return 2 * even > all && (head->header.column > 0 || even == all) ? 1 + even : 0;
}

bool iq_table_head_find(IqTableHead *head, const IqInput *input, const GString *text)
{
    static const char usual[] = {'\0', '\t', ';', ',', '|'};
    IqDialect given;
    iq_dialect_from_options(&given, input->options, NULL);
    *head = (IqTableHead){given};
    if (given.separator)
        return cut_head(head, input, text);
    for (size_t i = 0; i < sizeof usual; i++) {
        g_auto(IqTableHead) other = {{usual[i], given.quote}};
        if (cut_head(&other, input, text) && (!head->rows || merit(&other) > merit(head))) {
            iq_table_head_clear(head);
            *head = other;
            other.rows = NULL;
        }
    }
    return head->rows != NULL;
}
