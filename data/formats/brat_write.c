/* A .txt and an .ann file for each document. A group is an event whose trigger is the quote. */
#include "base/escape.h"
#include "base/file.h"
#include "data/formats/name_marks.h"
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

/* An .ann file, as it grows. */
typedef struct {
    const IqDocument *document;
    GString *lines;
    int spans, attributes, notes; /* so far */
    GHashTable *by_name;          /* the entities */
    GHashTable *first_ids;        /* of each entity's mentions, whose ids follow each other */
} Annotations;

/* This and the next write nothing for NULL or "". `kind` and `id` are the target's. */
static void append_attribute(Annotations *file, char kind, int id, const char *name,
                             const char *value)
{
    g_autofree char *label = value && *value ? brat_label(value) : NULL;
    if (label)
        g_string_append_printf(file->lines, "A%d\t%s %c%d %s\n", ++file->attributes, name, kind, id,
                               label);
}

static void append_note(Annotations *file, char kind, int id, const char *note)
{
    g_autofree char *printable = iq_printable(note ? note : "", "");
    if (*printable)
        g_string_append_printf(file->lines, "#%d\tAnnotatorNotes %c%d\t%s\n", ++file->notes, kind,
                               id, printable);
}

static void append_name(Annotations *file, const IqEntity *entity)
{
    int first = file->spans + 1;
    g_hash_table_insert(file->first_ids, (void *)entity, GINT_TO_POINTER(first));
    g_autoptr(GString) same = g_string_new(NULL);
    for (int m = 0; m < iq_len(entity->mentions); m++) {
        g_autoptr(GArray) tokens = iq_ranges_new();
        iq_ranges_add(tokens, iq_range_at(entity->mentions, m));
        append_entity(file->lines, ++file->spans, iq_name_labels[entity->kind], file->document,
                      tokens);
        g_string_append_printf(same, " T%d", file->spans);
    }
    if (entity->mentions->len > 1)
        g_string_append_printf(file->lines, "*\t" IQ_SAME_NAME "%s\n", same->str);
    append_attribute(file, 'T', first, IQ_GENDER_MARK, iq_gender_names[entity->gender]);
    g_autofree char *note = iq_entity_note(file->document, entity);
    append_note(file, 'T', first, note);
}

static void append_group(Annotations *file, int id, const IqGroup *group)
{
    g_autoptr(GString) event = g_string_new(NULL);
    for (int p = 0; p < iq_len(group->parts); p++) {
        const char *label = p == 0 ? group->type : iq_group_part(group, p)->name;
        g_autofree char *name = brat_label(label);
        append_entity(file->lines, ++file->spans, label, file->document,
                      iq_group_part(group, p)->tokens);
        g_string_append_printf(event, "%c%s:T%d", p ? ' ' : '\t', name, file->spans);
    }
    g_auto(IqGroupMarks) marks = iq_group_marks(group, file->by_name);
    if (marks.entity)
        g_string_append_printf(event, " " IQ_SPEAKER_LINK ":T%d",
                               GPOINTER_TO_INT(g_hash_table_lookup(file->first_ids, marks.entity)) +
                                   marks.mention);
    g_string_append_printf(file->lines, "E%d%s\n", id, event->str);
    append_attribute(file, 'E', id, "Medium", group->medium);
    append_attribute(file, 'E', id, IQ_SPEAKER_KIND_MARK, marks.kind);
    append_attribute(file, 'E', id, IQ_SPEAKER_GENDER_MARK, marks.gender);
    append_note(file, 'E', id, marks.note);
}

static char *describe_annotations(const IqDocument *document)
{
    g_autoptr(GHashTable) by_name = iq_entities_by_name(document->entities);
    g_autoptr(GHashTable) first_ids = g_hash_table_new(NULL, NULL);
    Annotations file = {document, g_string_new(NULL), .by_name = by_name, .first_ids = first_ids};
    for (int e = 0; document->entities && e < iq_len(document->entities); e++)
        if (((const IqEntity *)document->entities->pdata[e])->mentions->len > 0)
            append_name(&file, document->entities->pdata[e]);
    for (int g = 0; g < iq_len(document->groups); g++)
        append_group(&file, g + 1, document->groups->pdata[g]);
    iq_warn_of_unmarked(document);
    return g_string_free(file.lines, FALSE);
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
    g_autofree char *lines = describe_annotations(document);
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

static char *join_words(const char *const *words, int count, const char *separator)
{
    GString *text = g_string_new(words[0]);
    for (int i = 1; i < count; i++)
        g_string_append(g_string_append(text, separator), words[i]);
    return g_string_free(text, FALSE);
}

/* `names` lists the labels of names, here and below. */
static void append_events(GString *text, const IqScheme *scheme, const char *names)
{
    g_string_append(text, "\n[events]\n");
    for (int t = 0; t < iq_len(scheme->types); t++) {
        g_autofree char *type = brat_label(scheme->types->pdata[t]);
        g_string_append_printf(text, "%s\t", type);
        for (int r = 0; r < iq_len(scheme->roles); r++) {
            g_autofree char *role = brat_label(scheme->roles->pdata[r]);
            g_string_append_printf(text, "%s*:%s, ", role, role);
        }
        g_string_append_printf(text, IQ_SPEAKER_LINK "?:%s\n", names);
    }
}

static void append_attributes(GString *text, const IqScheme *scheme, const char *names)
{
    g_string_append(text, "\n[attributes]\n");
    if (scheme->media->len > 1 ||
        (scheme->media->len == 1 && *(const char *)scheme->media->pdata[0])) {
        append_labels(g_string_append(text, "Medium\tArg:<EVENT>, Value:"), scheme->media, "|");
        g_string_append_c(text, '\n');
    }
    g_autofree char *kinds = join_words(iq_kind_names + 1, IQ_KINDS - 1, "|");
    g_autofree char *genders = join_words(iq_gender_names + 1, IQ_GENDERS - 1, "|");
    g_string_append_printf(text, IQ_GENDER_MARK "\tArg:%s, Value:%s\n", names, genders);
    g_string_append_printf(text, IQ_SPEAKER_KIND_MARK "\tArg:<EVENT>, Value:%s|" IQ_NONE_MARK "\n",
                           kinds);
    g_string_append_printf(
        text, IQ_SPEAKER_GENDER_MARK "\tArg:<EVENT>, Value:%s|" IQ_NONE_MARK "\n", genders);
}

/* Tells brat which labels it may offer. */
static bool finish(IqWriter *writer, GError **error)
{
    g_autofree char *names = join_words(iq_name_labels, IQ_KINDS, "|");
    g_autofree char *lines = join_words(iq_name_labels, IQ_KINDS, "\n");
    g_autoptr(GString) text = g_string_new("[entities]\n");
    append_labels(text, writer->scheme->roles, "\n");
    g_string_append_printf(
        text,
        "\n%s\n\n[relations]\n<OVERLAP>\tArg1:<ANY>, Arg2:<ANY>, <OVL-TYPE>:<ANY>\n" IQ_SAME_NAME
        "\tArg1:%s, Arg2:%s, <REL-TYPE>:symmetric-transitive\n",
        lines, names, names);
    append_events(text, writer->scheme, names);
    append_attributes(text, writer->scheme, names);
    return iq_write_text(writer->folder, "annotation.conf", text->str, error);
}

const IqOutputFormat iq_format_brat = {"brat", .is_folder = true, .add = add, .finish = finish};
