/* A .txt and an .ann file for each document. A group is an event whose trigger is the quote. */
#include "base/escape.h"
#include "base/file.h"
#include "data/writer.h"

/* brat's labels know only these characters. An empty type is "Quote". */
static char *brat_label(const char *label)
{
    g_autofree char *ascii = g_str_to_ascii(*label ? label : "Quote", "de_DE");
    return g_strdup(g_strcanon(ascii, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_-", '_'));
}

/* Within the folder, valid on Windows, and unlike any other even where letter case is ignored. */
static char *choose_stem(IqWriter *writer, const char *name)
{
    enum {
        LONGEST = 200
    };
    g_autofree char *base = g_strdelimit(iq_printable(name, "\n\r\t"), "/\\<>:\"|?*\n\r\t", '_');
    if (iq_has_extension(base, ".txt"))
        *strrchr(base, '.') = '\0';
    if (strlen(base) > LONGEST)
        *g_utf8_find_prev_char(base, base + LONGEST + 1) = '\0';
    bool is_special = g_regex_match_simple("^($|[. -]|(CON|PRN|AUX|NUL|COM\\d|LPT\\d) *(\\.|$))",
                                           base, G_REGEX_CASELESS, 0);
    GString *stem = g_string_append(g_string_new(is_special ? "_" : ""), base);
    while (!g_hash_table_add(writer->names, g_utf8_casefold(stem->str, -1)))
        g_string_append_printf(stem, "-%ld", writer->documents + 1);
    return g_string_free(stem, FALSE);
}

/* A fragment ends at any control character, since brat takes several of them for line breaks. */
static void append_fragments(GString *offsets, GString *texts, const char *span, int offset)
{
    IqRange fragment = {0};
    const char *start = NULL, *end = NULL;
    for (const char *c = span;; c = g_utf8_next_char(c), offset++) {
        if (iq_control_size(c) > 0 && start) {
            g_string_append_printf(offsets, "%c%d %d", texts->len ? ';' : ' ', fragment.begin,
                                   fragment.end);
            g_string_append_len(g_string_append_c(texts, texts->len ? ' ' : '\t'), start,
                                end - start);
            start = NULL;
        } else if (iq_control_size(c) == 0 && !g_unichar_isspace(g_utf8_get_char(c))) {
            fragment = (IqRange){start ? fragment.begin : offset, offset + 1};
            start = start ? start : c;
            end = g_utf8_next_char(c);
        }
        if (!*c)
            return;
    }
}

static void append_entity(GString *lines, int id, const char *label, const IqDocument *document,
                          const GArray *tokens)
{
    g_autofree char *name = brat_label(label);
    g_autoptr(GString) texts = g_string_new(NULL);
    g_string_append_printf(lines, "T%d\t%s", id, name);
    for (int r = 0; r < iq_len(tokens); r++) {
        g_autofree char *span = iq_document_substring(document, iq_range_at(tokens, r));
        append_fragments(lines, texts, span,
                         iq_document_characters(document, iq_range_at(tokens, r)).begin);
    }
    if (texts->len == 0) { /* a caller's token may be blank */
        int offset = iq_document_characters(document, iq_range_at(tokens, 0)).begin;
        g_string_append_printf(lines, " %d %d\t", offset, offset);
    }
    g_string_append_printf(lines, "%s\n", texts->str);
}

static void append_note(GString *lines, int id, const IqGroup *group)
{
    g_autoptr(GString) note = g_string_new(NULL);
    for (IqDetail detail = 0; detail < IQ_DETAILS; detail++)
        if (group->details[detail] && *group->details[detail])
            g_string_append_printf(note, "%s%s: %s", note->len ? "; " : "", iq_detail_names[detail],
                                   group->details[detail]);
    g_autofree char *printable = iq_printable(note->str, "");
    if (*printable)
        g_string_append_printf(lines, "#%d\tAnnotatorNotes E%d\t%s\n", id, id, printable);
}

static char *describe_groups(const IqDocument *document)
{
    GString *lines = g_string_new(NULL);
    for (int g = 0, entities = 0; g < iq_len(document->groups); g++) {
        const IqGroup *group = document->groups->pdata[g];
        g_autoptr(GString) event = g_string_new(NULL);
        for (int p = 0; p < iq_len(group->parts); p++) {
            const char *label = p == 0 ? group->type : iq_group_part(group, p)->name;
            g_autofree char *name = brat_label(label);
            append_entity(lines, ++entities, label, document, iq_group_part(group, p)->tokens);
            g_string_append_printf(event, "%c%s:T%d", p ? ' ' : '\t', name, entities);
        }
        g_string_append_printf(lines, "E%d%s\n", g + 1, event->str);
        g_autofree char *medium = brat_label(group->medium);
        if (*group->medium)
            g_string_append_printf(lines, "A%d\tMedium E%d %s\n", g + 1, g + 1, medium);
        append_note(lines, g + 1, group);
    }
    return g_string_free(lines, FALSE);
}

/* brat has no place for them, and ignores this file. */
static bool write_fields(const IqWriter *writer, const char *stem, const IqDocument *document,
                         GError **error)
{
    g_autofree char *name = g_strconcat(stem, ".fields", NULL);
    g_autofree char *json = iq_json_line(document->extra), *line = g_strconcat(json, "\n", NULL);
    return !document->extra->child || iq_write_text(writer->folder, name, line, error);
}

static bool add(IqWriter *writer, const IqDocument *document, bool skip, GError **error)
{
    g_autofree char *stem = choose_stem(writer, document->name);
    if (skip)
        return true;
    g_autofree char *text_name = g_strconcat(stem, ".txt", NULL),
                    *name = g_strconcat(stem, ".ann", NULL);
    g_autofree char *lines = describe_groups(document);
    return iq_write_text(writer->folder, text_name, document->text, error) &&
           iq_write_text(writer->folder, name, lines, error) &&
           write_fields(writer, stem, document, error);
}

static void append_labels(GString *text, const GPtrArray *labels, const char *separator)
{
    for (int i = 0; i < iq_len(labels); i++) {
        g_autofree char *name = brat_label(labels->pdata[i]);
        g_string_append_printf(text, "%s%s", i ? separator : "", name);
    }
}

/* Tells brat which labels it may offer. */
static bool finish(IqWriter *writer, GError **error)
{
    const IqScheme *scheme = writer->scheme;
    g_autoptr(GString) text = g_string_new("[entities]\n");
    append_labels(text, scheme->roles, "\n");
    g_string_append(
        text, "\n\n[relations]\n<OVERLAP>\tArg1:<ANY>, Arg2:<ANY>, <OVL-TYPE>:<ANY>\n\n[events]\n");
    for (int t = 0; t < iq_len(scheme->types); t++) {
        g_autofree char *type = brat_label(scheme->types->pdata[t]);
        g_string_append(text, type);
        for (int r = 0; r < iq_len(scheme->roles); r++) {
            g_autofree char *role = brat_label(scheme->roles->pdata[r]);
            g_string_append_printf(text, "%s%s*:%s", r ? ", " : "\t", role, role);
        }
        g_string_append_c(text, '\n');
    }
    g_string_append(text, "\n[attributes]\n");
    if (scheme->media->len > 1 ||
        (scheme->media->len == 1 && *(const char *)scheme->media->pdata[0])) {
        append_labels(g_string_append(text, "Medium\tArg:<EVENT>, Value:"), scheme->media, "|");
        g_string_append_c(text, '\n');
    }
    return iq_write_text(writer->folder, "annotation.conf", text->str, error);
}

const IqOutputFormat iq_format_brat = {"brat", .is_folder = true, .add = add, .finish = finish};
