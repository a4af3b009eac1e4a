#include "data/formats/csv_read.h"

#include "data/document.h"

enum {
    LAST_HEADER_LINE = 30
};

/* Takes text a line at a time, because a quoted cell may hold line breaks. */
typedef struct {
    char separator;
    GPtrArray *cells;
    GString *cell;
    bool quoted;
    bool stray; /* text follows a cell's closing quotation mark */
} Parser;

static Parser parser_new(char separator)
{
    return (Parser){separator, g_ptr_array_new_with_free_func(g_free), g_string_new(NULL)};
}

static void parser_clear(Parser *parser)
{
    g_ptr_array_unref(parser->cells);
    g_string_free(parser->cell, TRUE);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Parser, parser_clear)

static void end_cell(Parser *parser)
{
    g_ptr_array_add(parser->cells, g_strdup(parser->cell->str));
    g_string_truncate(parser->cell, 0);
}

static void parse_line(Parser *parser, const char *c)
{
    for (bool closed = false; *c; c++) {
        if (parser->quoted) {
            closed = *c == '"' && *++c != '"';
            parser->quoted = !closed;
            if (closed)
                c--;
            else
                g_string_append_c(parser->cell, *c);
        } else if (*c == parser->separator) {
            end_cell(parser);
            closed = false;
        } else if (*c == '"' && !closed && parser->cell->len <= 1 &&
                   parser->cell->str[parser->cell->str[0] == ' '] == '\0') {
            g_string_truncate(parser->cell, 0);
            parser->quoted = true;
        } else if (*c != '\n' && !(*c == '\r' && (c[1] == '\n' || !c[1])) &&
                   !(closed && *c == ' ')) {
            parser->stray |= closed;
            g_string_append_c(parser->cell, *c);
        }
    }
    if (!parser->quoted)
        end_cell(parser);
}

static bool try_header(IqCsv *csv, const char *line, char separator, const char *wanted)
{
    g_auto(Parser) parser = parser_new(separator);
    parse_line(&parser, line);
    bool found = false;
    for (int i = 0; i < iq_len(parser.cells); i++)
        found |= g_ascii_strcasecmp(g_strstrip(parser.cells->pdata[i]), wanted) == 0;
    if (found)
        *csv = (IqCsv){csv->file, g_ptr_array_ref(parser.cells), separator};
    return found;
}

/* A column without a name, or with one that is taken, is called by its number. */
static void name_columns(GPtrArray *columns)
{
    g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
    for (int i = 0; i < iq_len(columns); i++) {
        g_autofree char *name = columns->pdata[i];
        bool usable = *name && !g_hash_table_contains(taken, name);
        columns->pdata[i] =
            usable ? g_strdup(name) : g_strdup_printf("%s_%d", *name ? name : "column", i + 1);
        g_hash_table_add(taken, columns->pdata[i]);
    }
}

bool iq_csv_open(IqCsv *csv, IqTextFile *file, const char *wanted, GError **error)
{
    static const char separators[] = {'\0', '\t', ';', ',', '|'};
    *csv = (IqCsv){file};
    while (!file->at_end && file->line < LAST_HEADER_LINE) {
        g_autoptr(GString) line = g_string_new(NULL);
        if (!iq_text_file_read_line(file, line, IQ_DOCUMENT_MAX_MIB, error) ||
            !iq_text_file_check(file, line, error))
            return false;
        for (size_t i = 0; i < sizeof separators; i++)
            if (try_header(csv, iq_skip_byte_order_mark(line->str), separators[i], wanted)) {
                name_columns(csv->columns);
                return true;
            }
    }
    return iq_fail_input(error,
                         "%s: no header names a column \"%s\"; name the column with --text-field",
                         file->name, wanted);
}

static bool is_blank(const GPtrArray *cells, int first)
{
    for (int i = first; i < iq_len(cells); i++)
        if (((const char *)cells->pdata[i])[strspn(cells->pdata[i], " \t")])
            return false;
    return true;
}

bool iq_csv_read(IqCsv *csv, cJSON **row, GError **error)
{
    IqTextFile *file = csv->file;
    g_auto(Parser) parser = parser_new(csv->separator);
    g_autoptr(GString) text = g_string_new(NULL);
    *row = NULL;
    csv->row_line = file->line + 1;
    do {
        size_t start = text->len;
        if (!iq_text_file_read_line(file, text, IQ_DOCUMENT_MAX_MIB, error))
            return false;
        parse_line(&parser, text->str + start);
    } while (parser.quoted && !file->at_end);
    if (!iq_text_file_check(file, text, error))
        return false;
    if (parser.quoted || parser.stray)
        return iq_fail_input(error,
                             "%s:%d: a cell opens with \" but does not end with it; put the whole "
                             "cell in \" and double each \" inside",
                             file->name, csv->row_line);
    if (is_blank(parser.cells, 0))
        return true;
    if (!is_blank(parser.cells, iq_len(csv->columns)))
        return iq_fail_input(
            error,
            "%s:%d: %u cells under %u columns; a cell that holds the separator must stand in \"",
            file->name, csv->row_line, parser.cells->len, csv->columns->len);
    *row = cJSON_CreateObject();
    for (int i = 0; i < iq_len(csv->columns); i++)
        cJSON_AddStringToObject(*row, csv->columns->pdata[i],
                                i < iq_len(parser.cells) ? parser.cells->pdata[i] : "");
    return true;
}

void iq_csv_clear(IqCsv *csv)
{
    g_clear_pointer(&csv->columns, g_ptr_array_unref);
}
