/* A row for each group. The Excel flavour has a byte-order mark, semicolons and decimal commas. */
#include "base/escape.h"
#include "data/writer.h"

typedef struct {
    FILE *stream;
    bool excel;
    int cells;
} Row;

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

static void put_plain(Row *row, const char *text)
{
    fprintf(row->stream, "%s%s", row->cells++ == 0 ? "" : row->excel ? ";" : ",", text);
}

static void put_text(Row *row, const char *text)
{
    g_autofree char *cell = iq_csv_escape(text, row->excel && looks_like_value(text));
    put_plain(row, cell);
}

/* The quote, then the authors' roles in their order, then any others. */
static GPtrArray *list_parts(const IqScheme *scheme)
{
    GPtrArray *parts = g_ptr_array_new();
    g_ptr_array_add(parts, (void *)g_intern_static_string(IQ_QUOTE));
    for (const char *const *role = (const char *[]){"speaker", "cue", "addressee", "frame", NULL};
         *role; role++)
        if (iq_label_index(scheme->roles, g_intern_string(*role)) >= 0)
            g_ptr_array_add(parts, (void *)g_intern_string(*role));
    for (int r = 0; r < iq_len(scheme->roles); r++)
        if (iq_label_index(parts, scheme->roles->pdata[r]) < 0)
            g_ptr_array_add(parts, scheme->roles->pdata[r]);
    return parts;
}

static void put_header(const IqWriter *writer, Row row, const GPtrArray *parts)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(names, g_strdup("file"));
    for (int p = 0; p < iq_len(parts); p++)
        g_ptr_array_add(names, g_strdup(parts->pdata[p]));
    g_ptr_array_insert(names, 2, g_strdup("type"));
    for (int p = 0; p < iq_len(parts); p++)
        g_ptr_array_add(names, g_strconcat(parts->pdata[p], "_offsets", NULL));
    g_ptr_array_add(names, g_strdup("medium"));
    g_ptr_array_add(names, g_strdup("confidence"));
    for (IqDetail detail = 0; writer->with_details && detail < IQ_DETAILS; detail++) {
        bool is_role = iq_label_index(parts, g_intern_string(iq_detail_names[detail])) >= 0;
        g_ptr_array_add(names,
                        g_strconcat(is_role ? "parsed_" : "", iq_detail_names[detail], NULL));
    }
    for (int f = 0; f < iq_len(writer->fields); f++) {
        bool taken =
            g_ptr_array_find_with_equal_func(names, writer->fields->pdata[f], g_str_equal, NULL);
        g_ptr_array_add(names, g_strconcat(taken ? "input_" : "", writer->fields->pdata[f], NULL));
    }
    fputs(row.excel ? "\uFEFF" : "", row.stream);
    for (int i = 0; i < iq_len(names); i++)
        put_text(&row, names->pdata[i]);
    fputs("\r\n", row.stream);
}

static void put_offsets(Row *row, const IqDocument *document, const GArray *tokens)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (int r = 0; tokens && r < iq_len(tokens); r++) {
        IqRange characters = iq_document_characters(document, iq_range_at(tokens, r));
        g_string_append_printf(text, "%c[%d,%d]", r ? ',' : '[', characters.begin, characters.end);
    }
    put_text(row, g_string_append(text, text->len > 0 ? "]" : "")->str);
}

static void put_field(Row *row, const cJSON *value)
{
    g_autofree char *printed = value && !cJSON_IsString(value) ? iq_json_line(value) : NULL;
    if (printed && cJSON_IsNumber(value) && !row->excel)
        put_plain(row, printed);
    else
        put_text(row, printed ? printed : value ? value->valuestring : "");
}

static void put_group(const IqWriter *writer, Row row, const GPtrArray *parts,
                      const IqDocument *document, const IqGroup *group)
{
    put_text(&row, document->name);
    for (int p = 0; p < iq_len(parts); p++) {
        g_autofree char *text = iq_part_text(document, iq_group_find(group, parts->pdata[p]));
        put_text(&row, text);
        if (p == 0)
            put_text(&row, group->type);
    }
    for (int p = 0; p < iq_len(parts); p++)
        put_offsets(&row, document, iq_group_find(group, parts->pdata[p]));
    put_text(&row, group->medium);
    char digits[G_ASCII_DTOSTR_BUF_SIZE] = "";
    if (group->confidence >= 0)
        g_ascii_formatd(digits, sizeof digits, "%.4f", group->confidence);
    put_plain(&row, row.excel ? g_strdelimit(digits, ".", ',') : digits);
    for (IqDetail detail = 0; writer->with_details && detail < IQ_DETAILS; detail++)
        put_text(&row, group->details[detail] ? group->details[detail] : "");
    for (int f = 0; f < iq_len(writer->fields); f++)
        put_field(&row, iq_json_get(document->extra, writer->fields->pdata[f]));
    fputs("\r\n", row.stream);
}

/* The rows stream, so the first document settles the columns. */
static void note_fields(IqWriter *writer, const IqDocument *document, bool quiet)
{
    enum {
        MOST_WARNINGS = 20
    };
    const cJSON *field;
    cJSON_ArrayForEach (field, document->extra) {
        bool room = g_hash_table_size(writer->names) < writer->fields->len + MOST_WARNINGS;
        if (!room || !g_hash_table_add(writer->names, g_strdup(field->string)))
            continue;
        if (writer->documents == 0)
            g_ptr_array_add(writer->fields, g_strdup(field->string));
        else if (!quiet)
            g_warning("%s: the first document has no field \"%s\", so the table has no column for "
                      "it; JSON Lines keeps every field",
                      document->origin, field->string);
    }
}

static bool add(IqWriter *writer, const IqDocument *document, bool skip,
                G_GNUC_UNUSED GError **error)
{
    note_fields(writer, document, skip);
    if (skip)
        return true;
    Row row = {writer->stream, writer->format == &iq_format_excel};
    g_autoptr(GPtrArray) parts = list_parts(writer->scheme);
    if (writer->documents == 0)
        put_header(writer, row, parts);
    for (int g = 0; g < iq_len(document->groups); g++)
        put_group(writer, row, parts, document, document->groups->pdata[g]);
    return true;
}

const IqOutputFormat iq_format_csv = {"csv", ".csv", .add = add};
const IqOutputFormat iq_format_excel = {"excel", .add = add};
