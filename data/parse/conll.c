#include "data/parse/conll.h"

#include "base/file.h"
#include "base/text_file.h"
#include "data/parse/chains.h"
#include "data/parse/draft.h"
#include "data/parse/tree.h"

#define BEGIN "begin document"

struct IqConll {
    IqConllOptions options;
    GPtrArray *paths;
    int opened;
    cJSON *schemes;
    IqColumns named, columns; /* by the user, and of the open file; `count` is 0 until known */
    IqTextFile *file;
    GString *line;
    GError *line_fault; /* of its bytes; it fails the document that the line belongs to */
    bool line_waits;    /* it opens the next document */
    bool in_sentence, bracketed, warned_of_tags;
};

bool iq_is_conll_file(const char *path)
{
    return iq_has_packed_extension(path, ".conllu") || iq_has_packed_extension(path, ".conll");
}

IqConll *iq_conll_open(const char *const *paths, IqConllOptions options, GError **error)
{
    g_autoptr(IqConll) conll = g_new(IqConll, 1);
    *conll = (IqConll){options, g_ptr_array_new_with_free_func(g_free),
                       .schemes = iq_label_schemes_load(), .line = g_string_new(NULL)};
    memset(conll->named.place, -1, sizeof conll->named.place);
    if (options.columns && !iq_columns_from_names(&conll->named, options.columns, error))
        return NULL;
    for (; *paths; paths++) {
        GPtrArray *files = iq_list_files(*paths, iq_is_conll_file, error);
        if (!files)
            return NULL;
        g_ptr_array_extend_and_steal(conll->paths, files);
    }
    return g_steal_pointer(&conll);
}

void iq_conll_free(IqConll *conll)
{
    if (!conll)
        return;
    g_ptr_array_unref(conll->paths);
    cJSON_Delete(conll->schemes);
    iq_text_file_free(conll->file);
    g_string_free(conll->line, TRUE);
    g_clear_error(&conll->line_fault);
    g_free(conll);
}

/* Bad bytes are replaced, so that the line can still open a document. */
static bool fetch_line(IqConll *conll, GError **error)
{
    GString *line = g_string_truncate(conll->line, 0);
    g_clear_error(&conll->line_fault);
    if (!iq_text_file_read_line(conll->file, line, IQ_DOCUMENT_MAX_MIB, &conll->line_fault)) {
        conll->file->at_end = true;
        g_clear_error(error);
        return iq_fail_input(error, "%s; the rest of the file was not read",
                             conll->line_fault->message);
    }
    if (!iq_text_file_check(conll->file, line, &conll->line_fault)) {
        g_autofree char *valid = g_utf8_make_valid(line->str, (gssize)line->len);
        g_string_assign(line, valid);
    }
    return true;
}

/* Without blanks at its end. NULL on failure, whose error replaces any earlier one. */
static char *read_line(IqConll *conll, GError **error)
{
    if (!conll->line_waits && !fetch_line(conll, error))
        return NULL;
    conll->line_waits = false;
    return g_strchomp((char *)iq_skip_byte_order_mark(conll->line->str));
}

/* What follows "# KEY =", or NULL. */
static const char *comment_value(const char *line, const char *key)
{
    if (*line != '#')
        return NULL;
    line += strspn(line, "# \t");
    if (g_ascii_strncasecmp(line, key, strlen(key)) != 0 || !strchr(" \t=", line[strlen(key)]))
        return NULL;
    line += strlen(key);
    line += strspn(line, " \t");
    line += *line == '=';
    return line + strspn(line, " \t");
}

/* The name of the document that this line opens, which may be empty; or NULL. */
static const char *opened_name(const char *line)
{
    const char *name = comment_value(line, "newdoc id");
    name = name ? name : comment_value(line, "newdoc");
    return name ? name : comment_value(line, BEGIN);
}

/* At tabs; in a line without any, at spaces. */
static char **split_cells(const char *line)
{
    return strchr(line, '\t') ? g_strsplit(line, "\t", -1)
                              : g_regex_split_simple(" +", line + strspn(line, " "), 0, 0);
}

static bool read_row(IqConll *conll, IqDraft *draft, const char *line, GError **error)
{
    const IqTextFile *file = conll->file;
    IqColumns *columns = &conll->columns;
    if (conll->options.only_chains) {
        const char *last = line + strlen(line);
        while (last > line && !g_ascii_isspace(last[-1]))
            last--;
        columns->place[IQ_COREF] = 0;
        return iq_draft_add_row(draft, (char *[]){(char *)last, NULL}, file->line, error);
    }
    g_auto(GStrv) cells = split_cells(line);
    if ((columns->count == 0 && !iq_columns_guess(columns, cells, conll->bracketed, error)) ||
        !iq_columns_fit(columns, (int)g_strv_length(cells), !conll->in_sentence, error))
        return iq_fail_at(error, "%s:%d: ", file->name, file->line);
    conll->in_sentence = true;
    return iq_draft_add_row(draft, cells, file->line, error);
}

static bool read_body_line(IqConll *conll, IqDraft *draft, const char *line, GError **error)
{
    const char *fields = comment_value(line, "fields");
    if (fields)
        return iq_draft_set_fields(draft, fields, conll->file->line, error);
    conll->in_sentence &= *line != '\0';
    if (!*line)
        return iq_draft_end_sentence(draft, error);
    return *line == '#' || read_row(conll, draft, line, error);
}

static IqDraft *begin_draft(IqConll *conll, const char *line)
{
    const IqTextFile *file = conll->file;
    const char *name = opened_name(line);
    g_autofree char *place =
        name ? g_strdup_printf("%s:%d", file->name, file->line) : g_strdup(file->name);
    g_autofree char *valid = g_utf8_make_valid(name && *name ? name : place, -1);
    conll->in_sentence = false;
    conll->bracketed |= comment_value(line, BEGIN) != NULL;
    return iq_draft_new(valid, file->name, file->line, &conll->columns);
}

static IqParse *finish_draft(IqConll *conll, IqDraft *draft, GError **error)
{
    IqParse *parse = iq_draft_finish(draft, conll->schemes, error);
    if (parse && iq_draft_foreign_tag(draft) && !conll->warned_of_tags) {
        g_warning("%s: tags such as \"%s\" are not STTS; %s", parse->document->origin,
                  iq_draft_foreign_tag(draft),
                  iq_columns_have(&conll->columns, IQ_UPOS)
                      ? "the column UPOS is used instead"
                      : "without a column UPOS, they are read as the Penn Treebank's");
        conll->warned_of_tags = true;
    }
    return parse;
}

static bool check_bytes(const IqConll *conll, GError **error)
{
    return !conll->line_fault || iq_fail_input(error, "%s", conll->line_fault->message);
}

/* Reads on behind a bad line, up to the next document. Finds none at the end of a file. */
static bool read_document(IqConll *conll, IqParse **parse, GError **error)
{
    g_autoptr(IqDraft) draft = NULL;
    bool ok = true;
    while (conll->line_waits || !conll->file->at_end) {
        const char *line = read_line(conll, error);
        if (!line)
            return false;
        if ((conll->line_waits = (draft || !ok) && opened_name(line)))
            break;
        if (!draft &&
            (opened_name(line) || comment_value(line, "fields") || (*line && *line != '#')))
            draft = begin_draft(conll, line);
        ok = ok && check_bytes(conll, error) &&
             (!draft || read_body_line(conll, draft, line, error));
    }
    return ok && (!draft || (*parse = finish_draft(conll, draft, error)));
}

bool iq_conll_next(IqConll *conll, IqParse **parse, GError **error)
{
    *parse = NULL;
    bool ok = true;
    while (ok && !*parse && (conll->file || conll->opened < iq_len(conll->paths))) {
        if (!conll->file) {
            conll->columns = conll->named;
            conll->bracketed = conll->warned_of_tags = false;
            conll->file = iq_text_file_open(conll->paths->pdata[conll->opened++],
                                            conll->options.encoding, error);
        }
        ok = conll->file && read_document(conll, parse, error);
        if (conll->file && conll->file->at_end && !conll->line_waits)
            g_clear_pointer(&conll->file, iq_text_file_free);
    }
    return ok;
}

GPtrArray *iq_conll_load(const char *const *paths, IqConllOptions options, GError **error)
{
    g_autoptr(IqConll) conll = iq_conll_open(paths, options, error);
    g_autoptr(GPtrArray) parses = g_ptr_array_new_with_free_func((GDestroyNotify)iq_parse_free);
    bool ok = conll != NULL;
    for (IqParse *parse; ok && (ok = iq_conll_next(conll, &parse, error)) && parse;)
        g_ptr_array_add(parses, parse);
    ok = ok && (parses->len > 0 || iq_fail_input(error, "%s: there are no documents", *paths));
    return ok ? g_steal_pointer(&parses) : NULL;
}

void iq_conll_write(const IqParse *parse, const GArray *mentions, FILE *stream)
{
    g_autoptr(GPtrArray) cells = iq_mentions_write(mentions, iq_len(parse->words));
    fprintf(stream, "#" BEGIN " %s\n", parse->document->name);
    g_autofree char *fields = iq_json_line(parse->document->extra);
    if (parse->document->extra->child)
        fprintf(stream, "# fields = %s\n", fields);
    int word = 0;
    for (const char *row = parse->rows->str, *end; (end = strchr(row, '\n')); row = end + 1)
        fprintf(stream, "%.*s%s\n", (int)(end - row), row,
                end > row && end[-1] == '\t' ? (const char *)cells->pdata[word++] : "");
    fputs("#end document\n", stream);
}
