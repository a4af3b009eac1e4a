#include "data/import/brat_lines.h"

#include "base/text_file.h"

/* The first letters of ids. */
static const char kinds[] = "TERAMN#*";

/* `fields` are "0 5 8 12" for "0 5;8 12". */
static bool read_fragments(StandoffItem *span, char *const *fields)
{
    for (; *fields; fields += 2) {
        guint64 begin, end;
        if (!fields[1] || !g_ascii_string_to_unsigned(fields[0], 10, 0, G_MAXINT, &begin, NULL) ||
            !g_ascii_string_to_unsigned(fields[1], 10, begin, G_MAXINT, &end, NULL))
            return false;
        g_array_append_vals(span->fragments, (&(IqRange){(int)begin, (int)end}), 1);
    }
    return span->fragments->len > 0;
}

/* "Cue2:T5" links to T5 in the role Cue. */
static void read_links(StandoffItem *item, char *const *fields)
{
    for (; *fields; fields++) {
        const char *colon = strrchr(*fields, ':');
        size_t length = strcspn(*fields, ":");
        while (length > 1 && g_ascii_isdigit((*fields)[length - 1]))
            length--;
        g_autofree char *role = g_strndup(*fields, length);
        if (length > 0)
            standoff_link(item, role, colon ? colon + 1 : *fields);
    }
}

static bool read_span(Standoff *standoff, char *const *columns, char *const *fields,
                      const char *origin, GError **error)
{
    StandoffItem *span = standoff_add(standoff, STANDOFF_SPAN, fields[0], origin);
    span->text = g_strdup(columns[2]);
    return read_fragments(span, fields + 1)
               ? standoff_identify(standoff, span, columns[0], error)
               : iq_fail_input(error, "%s: expected offsets as in \"0 5\" or \"0 5;8 12\"", origin);
}

static bool read_event(Standoff *standoff, const char *id, char *const *fields, const char *origin,
                       GError **error)
{
    g_autofree char *label = g_strndup(fields[0], strcspn(fields[0], ":"));
    StandoffItem *event = standoff_add(standoff, STANDOFF_EVENT, label, origin);
    read_links(event, fields);
    return standoff_identify(standoff, event, id, error);
}

static void read_attribute(Standoff *standoff, char *const *fields, const char *origin)
{
    StandoffItem *attribute = standoff_add(standoff, STANDOFF_ATTRIBUTE, fields[0], origin);
    standoff_link(attribute, NULL, fields[1]);
    attribute->text = g_strdup(fields[1] ? fields[2] : NULL);
}

static bool read_line(IqImport *import, Standoff *standoff, const char *line, const char *origin,
                      GError **error)
{
    g_auto(GStrv) columns = g_strsplit(line, "\t", 3);
    g_auto(GStrv) fields = g_strsplit_set(columns[1] ? g_strstrip(columns[1]) : "", " ;", -1);
    if (!fields[0] || !strchr(kinds, *line))
        return iq_fail_input(error, "%s: expected an id such as T1, a tab, and a label", origin);
    switch (*line) {
    case 'T':
        return read_span(standoff, columns, fields, origin, error);
    case 'E':
        return read_event(standoff, columns[0], fields, origin, error);
    case 'R':
        read_links(standoff_add(standoff, STANDOFF_RELATION, fields[0], origin), fields + 1);
        break;
    case 'A':
    case 'M':
        read_attribute(standoff, fields, origin);
        break;
    case '*':
        read_links(standoff_add(standoff, STANDOFF_EQUIVALENCE, fields[0], origin), fields + 1);
        break;
    case '#':
        standoff_add_note(standoff, fields[1], columns[2], origin);
        break;
    default:
        iq_import_drop(import, origin, "normalisations, which a group has no place for");
    }
    return true;
}

static bool opens_with_id(const char *line)
{
    size_t id = strcspn(line, " \t");
    return *line && strchr(kinds, *line) && line[id] == '\t' && strcspn(line, "0123456789*") < id;
}

/* A span's text may hold line breaks. It goes on for as long as it is shorter than its offsets say
 * and no id follows. Returns the number of lines that it took. */
static int continue_text(StandoffItem *span, char *const *lines)
{
    GString *text = g_string_new(span->text);
    gint64 missing = -g_utf8_strlen(text->str, -1);
    for (int f = 0; f < iq_len(span->fragments); f++)
        missing += iq_range_size(iq_range_at(span->fragments, f)) + (f > 0);
    int count = 0;
    for (; lines[count] && missing > 0 && !opens_with_id(lines[count]); count++) {
        g_string_append_printf(text, " %s", lines[count]);
        missing -= g_utf8_strlen(lines[count], -1);
    }
    g_free(span->text);
    span->text = g_string_free(text, !*g_strchomp(text->str));
    return count;
}

bool brat_read_lines(IqImport *import, Standoff *standoff, const char *content, const char *path,
                     GError **error)
{
    g_auto(GStrv) lines = iq_split_lines(content);
    for (char **line = lines; *line; line++)
        g_strstrip(*line);
    for (int i = 0; lines[i]; i++) {
        g_autofree char *origin = g_strdup_printf("%s:%d", path, i + 1);
        if (*lines[i] && !read_line(import, standoff, lines[i], origin, error))
            return false;
        if (*lines[i] == 'T')
            i += continue_text(standoff->items->pdata[standoff->items->len - 1], lines + i + 1);
    }
    return true;
}
