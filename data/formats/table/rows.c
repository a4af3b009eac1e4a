#include "data/formats/table/rows.h"

#include "data/nesting.h"

enum {
    MOST_WARNINGS = 20
};

static void cell_clear(void *cell)
{
    g_free(((IqCell *)cell)->text);
}

GArray *iq_cells_new(void)
{
    GArray *cells = g_array_new(FALSE, FALSE, sizeof(IqCell));
    g_array_set_clear_func(cells, cell_clear);
    return cells;
}

void iq_cells_take(GArray *cells, IqCellKind kind, char *text)
{
    g_array_append_vals(cells, (&(IqCell){text, kind}), 1);
}

static void add_text(GArray *cells, const char *text)
{
    iq_cells_take(cells, IQ_CELL_TEXT, g_strdup(text ? text : ""));
}

/* A negative one stands for none. */
static void add_number(GArray *cells, const char *format, double number)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE] = "";
    if (number >= 0)
        g_ascii_formatd(digits, sizeof digits, format, number);
    iq_cells_take(cells, number >= 0 ? IQ_CELL_NUMBER : IQ_CELL_TEXT, g_strdup(digits));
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

/* A name that is taken gets the prefix. */
static void add_name(GArray *header, GHashTable *taken, const char *prefix, const char *name)
{
    GString *unique = g_string_new(name);
    while (*prefix && g_hash_table_contains(taken, unique->str))
        g_string_prepend(unique, prefix);
    g_hash_table_add(taken, unique->str);
    iq_cells_take(header, IQ_CELL_TEXT, g_string_free(unique, FALSE));
}

/* Among the columns of a parse, the name already has its place. */
static size_t first_speaker_column(const IqWriter *writer)
{
    return writer->with_details ? 1 : 0;
}

static GArray *make_header(const IqWriter *writer, const GPtrArray *parts)
{
    GArray *header = iq_cells_new();
    g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
    add_name(header, taken, "", "file");
    for (int p = 0; p < iq_len(parts); p++) {
        add_name(header, taken, "", parts->pdata[p]);
        if (p == 0)
            add_name(header, taken, "", "type");
    }
    for (int p = 0; p < iq_len(parts); p++) {
        g_autofree char *name = g_strconcat(parts->pdata[p], "_offsets", NULL);
        add_name(header, taken, "", name);
    }
    add_name(header, taken, "", "medium");
    add_name(header, taken, "", "confidence");
    for (IqDetail detail = 0; writer->with_details && detail < IQ_PARSE_DETAILS; detail++)
        add_name(header, taken, "parsed_", iq_detail_names[detail]);
    for (int f = 0; f < iq_len(writer->fields); f++)
        add_name(header, taken, "input_", writer->fields->pdata[f]);
    /* They came later, so it is they that yield to a field's name. */
    add_name(header, taken, "inquit_", "quote_id");
    add_name(header, taken, "inquit_", "nested_in");
    add_name(header, taken, "inquit_", IQ_LANGUAGE_KEY);
    for (size_t c = first_speaker_column(writer); c < IQ_SPEAKER_DETAILS; c++)
        add_name(header, taken, "inquit_", iq_detail_names[iq_speaker_details[c]]);
    add_name(header, taken, "inquit_", IQ_NAME_CONFIDENCE_KEY);
    return header;
}

static char *spell_offsets(const IqDocument *document, const GArray *tokens)
{
    GString *text = g_string_new(NULL);
    for (int r = 0; tokens && r < iq_len(tokens); r++) {
        IqRange characters = iq_document_characters(document, iq_range_at(tokens, r));
        g_string_append_printf(text, "%c[%d,%d]", r ? ',' : '[', characters.begin, characters.end);
    }
    return g_string_free(g_string_append(text, text->len > 0 ? "]" : ""), FALSE);
}

static void add_group(GArray *cells, const IqWriter *writer, const GPtrArray *parts,
                      const IqDocument *document, const IqGroup *group)
{
    add_text(cells, document->name);
    for (int p = 0; p < iq_len(parts); p++) {
        iq_cells_take(cells, IQ_CELL_TEXT,
                      iq_part_join(document, iq_group_find(group, parts->pdata[p]), " … "));
        if (p == 0)
            add_text(cells, group->type);
    }
    for (int p = 0; p < iq_len(parts); p++)
        iq_cells_take(cells, IQ_CELL_TEXT,
                      spell_offsets(document, iq_group_find(group, parts->pdata[p])));
    add_text(cells, group->medium);
    add_number(cells, "%.4f", group->confidence);
    for (IqDetail detail = 0; writer->with_details && detail < IQ_PARSE_DETAILS; detail++)
        add_text(cells, group->details[detail]);
}

static void add_fields(GArray *cells, const IqWriter *writer, GHashTable *values)
{
    for (int f = 0; f < iq_len(writer->fields); f++) {
        const cJSON *value = g_hash_table_lookup(values, writer->fields->pdata[f]);
        iq_cells_take(cells, cJSON_IsNumber(value) ? IQ_CELL_CARRIED : IQ_CELL_TEXT,
                      iq_json_text(value));
    }
}

static void add_speaker(GArray *cells, const IqWriter *writer, const IqGroup *group)
{
    for (size_t c = first_speaker_column(writer); c < IQ_SPEAKER_DETAILS; c++)
        add_text(cells, group->details[iq_speaker_details[c]]);
    add_number(cells, "%.4f", group->name_confidence);
}

/* The rows stream, so the first document settles the columns. */
static void note_field(IqWriter *writer, const IqDocument *document, const char *name, bool quiet)
{
    guint warnings = g_hash_table_size(writer->names) - writer->fields->len;
    if (warnings == MOST_WARNINGS || !g_hash_table_add(writer->names, g_strdup(name)))
        return;
    if (writer->documents == 0)
        g_ptr_array_add(writer->fields, g_strdup(name));
    else if (!quiet)
        g_warning("%s: the first document has no field \"%s\", so the table has no column for it; "
                  "JSON Lines keeps every field",
                  document->origin, name);
}

bool iq_rows_add(IqWriter *writer, const IqDocument *document, bool skip, IqRowWriter *write,
                 GError **error)
{
    g_autoptr(GHashTable) values = g_hash_table_new(g_str_hash, g_str_equal);
    const cJSON *field;
    cJSON_ArrayForEach (field, document->extra) {
        note_field(writer, document, field->string, skip);
        g_hash_table_insert(values, field->string, (void *)field);
    }
    if (skip)
        return true;
    g_autoptr(GPtrArray) parts = list_parts(writer->scheme);
    g_autoptr(GArray) header = writer->documents == 0 ? make_header(writer, parts) : NULL;
    bool ok = !header || write(writer, header, document, error);
    g_autofree int *holders = iq_groups_holders(document->groups);
    for (int g = 0; ok && g < iq_len(document->groups); g++) {
        g_autoptr(GArray) cells = iq_cells_new();
        add_group(cells, writer, parts, document, document->groups->pdata[g]);
        add_fields(cells, writer, values);
        add_number(cells, "%.0f", g);
        add_number(cells, "%.0f", holders[g]);
        add_text(cells, document->language);
        add_speaker(cells, writer, document->groups->pdata[g]);
        ok = write(writer, cells, document, error);
    }
    return ok;
}
