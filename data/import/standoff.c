#include "data/import/standoff.h"

#include "base/text_file.h"

static void line_free(void *data)
{
    Standoff *line = data;
    g_free(line->origin);
    g_strfreev(line->fields);
    g_free(line->text);
    g_array_unref(line->fragments);
    g_free(line);
}

static bool read_fragments(Standoff *line)
{
    for (char **field = line->fields + 2; *field; field += 2) {
        guint64 begin, end;
        if (!field[1] || !g_ascii_string_to_unsigned(field[0], 10, 0, G_MAXINT, &begin, NULL) ||
            !g_ascii_string_to_unsigned(field[1], 10, begin, G_MAXINT, &end, NULL))
            return false;
        g_array_append_vals(line->fragments, (&(IqRange){(int)begin, (int)end}), 1);
    }
    return line->fragments->len > 0;
}

static bool parse_line(StandoffFile *file, char *text, char *origin, GError **error)
{
    g_auto(GStrv) columns = g_strsplit(text, "\t", 3);
    g_autofree char *head =
        g_strjoin(" ", columns[0], columns[1] ? g_strstrip(columns[1]) : NULL, NULL);
    Standoff *line = g_new(Standoff, 1);
    *line = (Standoff){origin, g_strsplit_set(head, " ;", -1), .fragments = iq_ranges_new()};
    g_ptr_array_add(file->lines, line);
    if (!columns[1] || g_strv_length(line->fields) < 2 || !line->fields[0][0] ||
        !strchr("TERAMN#*", standoff_kind(line)))
        return iq_fail_input(error, "%s: expected an id such as T1, a tab, and a label", origin);
    line->label = line->fields[1];
    line->text = g_strdup(columns[2]);
    if (standoff_kind(line) == 'T' && !read_fragments(line))
        return iq_fail_input(error, "%s: expected offsets as in \"0 5\" or \"0 5;8 12\"", origin);
    return !strchr("TE", standoff_kind(line)) ||
           g_hash_table_insert(file->by_id, line->fields[0], line) ||
           iq_fail_input(error, "%s: the id %s is used twice", origin, line->fields[0]);
}

bool standoff_parse(StandoffFile *file, const char *text, const char *path, GError **error)
{
    *file = (StandoffFile){g_ptr_array_new_with_free_func(line_free),
                           g_hash_table_new(g_str_hash, g_str_equal)};
    g_auto(GStrv) lines = iq_split_lines(text);
    for (int i = 0; lines[i]; i++)
        if (*g_strstrip(lines[i]) &&
            !parse_line(file, lines[i], g_strdup_printf("%s:%d", path, i + 1), error))
            return false;
    return true;
}

void standoff_clear(StandoffFile *file)
{
    g_clear_pointer(&file->by_id, g_hash_table_unref);
    g_clear_pointer(&file->lines, g_ptr_array_unref);
}

Standoff *standoff_find(const StandoffFile *file, const char *reference)
{
    const char *colon = strrchr(reference, ':');
    return g_hash_table_lookup(file->by_id, colon ? colon + 1 : reference);
}

/* White space is left out of the comparison, as brat writes a space between fragments. */
static bool matches(const Standoff *entity, const gunichar *text, glong length)
{
    const char *stated = entity->text;
    for (int f = 0; f < iq_len(entity->fragments); f++) {
        IqRange fragment = iq_range_at(entity->fragments, f);
        if (fragment.end > length)
            return false;
        for (int i = fragment.begin; stated && i < fragment.end; i++) {
            while (g_unichar_isspace(g_utf8_get_char(stated)))
                stated = g_utf8_next_char(stated);
            if (g_unichar_isspace(text[i]))
                continue;
            if (text[i] != g_utf8_get_char(stated))
                return false;
            stated = g_utf8_next_char(stated);
        }
    }
    while (stated && g_unichar_isspace(g_utf8_get_char(stated)))
        stated = g_utf8_next_char(stated);
    return !stated || !*stated;
}

/* The index of the first entity that does not fit the text, or the number of lines. */
static int first_mismatch(const StandoffFile *file, const char *text)
{
    glong length = 0;
    g_autofree gunichar *characters = g_utf8_to_ucs4_fast(text, -1, &length);
    int i = 0;
    while (i < iq_len(file->lines) && (standoff_kind(file->lines->pdata[i]) != 'T' ||
                                       matches(file->lines->pdata[i], characters, length)))
        i++;
    return i;
}

char *standoff_match_text(const StandoffFile *file, const char *text, GError **error)
{
    g_auto(GStrv) lines = g_strsplit(text, "\r\n", -1);
    g_autofree char *unix_text = g_strjoinv("\n", lines);
    const char *const forms[] = {text, iq_skip_byte_order_mark(text), unix_text,
                                 iq_skip_byte_order_mark(unix_text)};
    int furthest = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
        int mismatch = first_mismatch(file, forms[i]);
        if (mismatch == iq_len(file->lines))
            return g_strdup(forms[i]);
        furthest = MAX(furthest, mismatch);
    }
    const Standoff *entity = file->lines->pdata[furthest];
    iq_fail_input(error, "%s: the offsets do not point at \"%s\"; has the .txt file changed since?",
                  entity->origin, entity->text ? entity->text : entity->label);
    return NULL;
}
