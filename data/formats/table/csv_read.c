/* Tables in text. Many programs write tabs between cells and quote nothing, so there a quotation
 * mark at a cell's start may well open a quotation. */
#include "data/formats/table/csv_dialect.h"

enum {
    HEAD_BYTES = 1 << 20, /* no header lies further down */
    ROW_MAX_MIB = IQ_JSON_MAX_MIB,
};

typedef struct {
    IqDialect dialect;
    IqSheet sheet;
    bool marks_are_sure; /* to quote cells: the user says so, or the file has shown it */
    bool has_unquoted;   /* an earlier cell has lost its marks */
    gint64 reread;       /* bytes, which must stay linear in the file's */
} Csv;

/* The lines that make up one row. */
typedef struct {
    GString *text;
    int first, last;
    IqCutter cutter;
} Lines;

static void csv_free(void *data)
{
    iq_sheet_clear(&((Csv *)data)->sheet);
    g_free(data);
}

static void lines_clear(Lines *lines)
{
    g_string_free(lines->text, TRUE);
    iq_cutter_clear(&lines->cutter);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Lines, lines_clear)

static int count_lines(const char *c, const char *end)
{
    int count = 0;
    for (; c < end; c = iq_line_end(c, end))
        count++;
    return count;
}

static bool read_header(IqInput *input, GError **error)
{
    IqTextFile *file = input->file;
    g_autoptr(GString) text = g_string_new(NULL);
    input->is_done = true;
    while (!file->at_end && file->line < IQ_LAST_HEADER_ROW && text->len < HEAD_BYTES)
        if (!iq_text_file_read_line(file, text, ROW_MAX_MIB, error))
            return false;
    g_auto(IqTableHead) head = {0};
    if (!iq_table_head_find(&head, input, text))
        return iq_text_file_check(file, text, error) && iq_fail_without_header(input, error);
    iq_text_file_unread(
        file, text, head.header_end,
        count_lines(iq_skip_byte_order_mark(text->str), text->str + head.header_end));
    if (!iq_text_file_check(file, text, error))
        return false;
    Csv *csv = input->state = g_new(Csv, 1);
    *csv =
        (Csv){head.dialect, .marks_are_sure = input->options->quote_char || head.header_is_quoted};
    iq_sheet_init(&csv->sheet, input, head.rows, head.header);
    if (head.header.row < 0)
        g_message("%s is read without a header; the text is column %d of %u", file->name,
                  head.header.column + 1, csv->sheet.names->len);
    input->is_done = false;
    return true;
}

/* Whether each of the lines would be a whole row, if the marks were text. */
static bool could_be_rows(const Csv *csv, const Lines *lines, bool with_ids)
{
    const char *end = lines->text->str + lines->text->len;
    for (const char *line = lines->text->str; line < end; line = iq_line_end(line, end)) {
        g_auto(IqCutter) plain = iq_cutter_new((IqDialect){csv->dialect.separator});
        iq_cutter_add_line(&plain, line, iq_line_end(line, end));
        if (iq_row_width(plain.cells) == 0)
            continue;
        const char *first = ((const cJSON *)plain.cells->pdata[0])->valuestring;
        if (plain.cells->len != csv->sheet.names->len ||
            (with_ids && (strchr(first, ' ') || !strpbrk(first, G_CSET_DIGITS))))
            return false;
    }
    return csv->dialect.separator != '\0';
}

static bool rarely_quotes(const Csv *csv)
{
    return !csv->marks_are_sure && (csv->dialect.separator == '\t' || !csv->dialect.separator);
}

static bool has_broken_marks(const Csv *csv, const Lines *lines)
{
    const IqCutter *cutter = &lines->cutter;
    return cutter->is_open || cutter->has_stray ||
           (cutter->has_quoted && cutter->cells->len != csv->sheet.names->len &&
            rarely_quotes(csv) && could_be_rows(csv, lines, false));
}

/* A mark that is never closed must not take the next rows with it. */
static bool handle_broken_marks(IqInput *input, Lines *lines, GError **error)
{
    Csv *csv = input->state;
    IqTextFile *file = input->file;
    GString *text = lines->text;
    if (rarely_quotes(csv) && !csv->has_unquoted) {
        g_message("%s:%d: the marks here quote no cell, so all of them are read as text",
                  file->name, lines->first);
        csv->dialect.quote = '\0';
        iq_text_file_unread(file, text, 0, lines->first - 1);
        return true;
    }
    if (csv->reread <= file->offset && lines->last > lines->first) {
        csv->reread += (gint64)text->len;
        lines->last = lines->first;
        iq_text_file_unread(file, text, iq_line_end(text->str, text->str + text->len) - text->str,
                            lines->first);
    }
    g_autofree char *range =
        lines->last > lines->first ? g_strdup_printf("-%d", lines->last) : g_strdup("");
    char mark = csv->dialect.quote;
    return iq_fail_input(error,
                         "%s:%d%s: a cell opens with %c but does not end with it; double each %c "
                         "inside a quoted cell, or give --quote-char none if no cell is quoted",
                         file->name, lines->first, range, mark, mark);
}

#define AMBIGUOUS                                                                                  \
    "%s:%d-%d: the quotation marks make one row of these lines, though each looks like a row; "    \
    "give --quote-char none if they are text, or --quote-char '\"' if they quote a cell"

/* For a row whose marks do quote cells, or only seem to. */
static bool weigh_marks(IqInput *input, const Lines *lines, GError **error)
{
    Csv *csv = input->state;
    const char *name = input->file->name;
    csv->marks_are_sure |= lines->cutter.has_doubled;
    bool is_ambiguous = !csv->marks_are_sure && lines->last > lines->first &&
                        could_be_rows(csv, lines, !rarely_quotes(csv));
    if (is_ambiguous && rarely_quotes(csv))
        return iq_fail_input(error, AMBIGUOUS, name, lines->first, lines->last);
    if (is_ambiguous)
        g_warning(AMBIGUOUS, name, lines->first, lines->last);
    else if (rarely_quotes(csv) && csv->dialect.separator && !csv->has_unquoted)
        g_message("%s:%d: marks around a whole cell are taken off; --quote-char none keeps them",
                  name, lines->first);
    csv->has_unquoted = true;
    return true;
}

static bool add_row(IqInput *input, Lines *lines, GError **error)
{
    Csv *csv = input->state;
    const char *name = input->file->name;
    GPtrArray *cells = lines->cutter.cells;
    if (!iq_text_file_check(input->file, lines->text, error) ||
        (lines->cutter.has_quoted && !weigh_marks(input, lines, error)))
        return false;
    if (iq_row_width(cells) > iq_len(csv->sheet.names))
        return iq_fail_input(error,
                             "%s:%d: %u cells under %u columns; a cell that holds the separator "
                             "must stand in \", or in the mark that --quote-char names",
                             name, lines->first, cells->len, csv->sheet.names->len);
    iq_sheet_add_row(&csv->sheet, input, cells, g_strdup_printf("%s:%d", name, lines->first));
    return true;
}

static bool read_row(IqInput *input, GError **error)
{
    const Csv *csv = input->state;
    IqTextFile *file = input->file;
    g_auto(Lines) lines = {g_string_new(NULL), file->line + 1,
                           .cutter = iq_cutter_new(csv->dialect)};
    g_autoptr(GError) failure = NULL;
    do {
        size_t start = lines.text->len;
        if (iq_text_file_read_line(file, lines.text, ROW_MAX_MIB, &failure) &&
            lines.text->len > start) {
            lines.last = file->line;
            iq_cutter_add_line(&lines.cutter, lines.text->str + start,
                               lines.text->str + lines.text->len);
        }
    } while (lines.cutter.is_open && !file->at_end && !failure);
    /* The limit is also what stops a mark that is never closed. */
    if (failure && (file->at_end || !lines.cutter.is_open)) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return false;
    }
    if (lines.text->len == 0)
        return true;
    return has_broken_marks(csv, &lines) ? handle_broken_marks(input, &lines, error)
                                         : add_row(input, &lines, error);
}

static bool read_table(IqInput *input, GError **error)
{
    if (!input->state)
        return read_header(input, error);
    bool ok = read_row(input, error);
    input->is_done = input->file->at_end;
    return ok;
}

const IqInputFormat iq_input_csv = {"csv", (const char *const[]){".csv", ".tsv", NULL}, read_table,
                                    csv_free};
