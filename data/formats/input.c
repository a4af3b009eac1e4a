#include "data/formats/input.h"

#include "base/file.h"
#include "data/formats/foreign.h"

static bool read_text(IqInput *input, GError **error)
{
    g_autoptr(GString) text = iq_input_read_all(input, IQ_DOCUMENT_MAX_MIB, error);
    if (text)
        iq_input_add_text(input, text->str, NULL);
    return text != NULL;
}

const IqInputFormat iq_input_text = {"text", (const char *const[]){".txt", NULL}, read_text};

static const IqInputFormat *const formats[] = {&iq_input_text, &iq_input_json, &iq_input_jsonl,
                                               &iq_input_csv,  &iq_input_xlsx, &iq_input_markdown,
                                               &iq_input_html, &iq_input_tei};

const IqInputFormat *iq_input_format_named(const char *name, GError **error)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        if (g_ascii_strcasecmp(name, formats[i]->name) == 0)
            return formats[i];
        g_string_append_printf(names, "%s, ", formats[i]->name);
    }
    iq_fail(error, IQ_ERROR_USAGE, "--input-format is one of %snot \"%s\"", names->str, name);
    return NULL;
}

const IqInputFormat *iq_input_format_of(const char *path)
{
    g_autofree char *extension = iq_extension(path);
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        if (g_strv_contains(formats[i]->extensions, extension))
            return formats[i];
    return NULL;
}

char **iq_input_first_lines(IqInput *input, int count, GError **error)
{
    g_autoptr(GStrvBuilder) lines = g_strv_builder_new();
    g_autoptr(GString) text = g_string_new(NULL);
    while (count > 0 && !input->file->at_end) {
        size_t start = text->len;
        if (!iq_text_file_read_line(input->file, text, IQ_JSON_MAX_MIB, error))
            return NULL;
        g_autofree char *line = g_strstrip(g_strdup(iq_skip_byte_order_mark(text->str + start)));
        if (*line)
            g_strv_builder_add(lines, line);
        count -= *line != '\0';
    }
    iq_text_file_unread(input->file, text, 0, 0);
    return g_strv_builder_end(lines);
}

static bool matches(const char *line, const char *pattern)
{
    enum {
        ENOUGH = 200
    };
    g_autofree char *opening = g_strndup(line, ENOUGH);
    return g_regex_match_simple(pattern, opening, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

/* It waits for further lines only if the first is no JSON, so a pipe of JSON Lines never stalls. */
static const IqInputFormat *guess_format(IqInput *input, GError **error)
{
    enum {
        MOST_COMMENTS = 3
    };
    g_auto(GStrv) first = iq_input_first_lines(input, 1, error);
    if (!first)
        return NULL;
    if (!*first)
        return &iq_input_text;
    if (matches(*first, "^(\\{|\\[\\s*(\\{|$))"))
        return &iq_input_jsonl;
    g_auto(GStrv) lines = iq_input_first_lines(input, MOST_COMMENTS + 1, error);
    for (char **line = lines; line && *line; line++) {
        if (matches(*line, "^\\{\\s*\".*\"\\s*:"))
            return &iq_input_jsonl;
        if (matches(*line, "^(<\\?xml.*>)?<(!doctype )?html"))
            return &iq_input_html;
        if (matches(*line, "^(<\\?xml.*>)?<(!doctype )?tei"))
            return &iq_input_tei;
    }
    return !lines ? NULL : matches(*first, "^<\\?xml") ? &iq_input_tei : &iq_input_text;
}

static bool check_opening(IqInput *input, GError **error)
{
    size_t size = 0;
    const char *opening = iq_text_file_peek(input->file, &size, error);
    return opening && iq_refuse_foreign_bytes(input->file->name, opening, size, error);
}

/* Returns its format. */
static const IqInputFormat *open_file(IqInput *input, GError **error)
{
    const IqReadOptions *options = input->options;
    const IqInputFormat *format = options->format ? iq_input_format_named(options->format, NULL)
                                                  : iq_input_format_of(input->path);
    bool is_binary = format && format->is_binary;
    input->file = iq_text_file_open(input->path, is_binary ? NULL : options->encoding, error);
    if (!input->file || (!format && !iq_refuse_foreign_name(input->path, error)) ||
        (!is_binary && !check_opening(input, error)))
        return NULL;
    return format ? format : options->only_json ? &iq_input_jsonl : guess_format(input, error);
}

bool iq_input_next(IqInput *input, IqRecord **record, GError **error)
{
    *record = NULL;
    if (!input->format && !input->is_done && !(input->format = open_file(input, error))) {
        input->is_done = true;
        return false;
    }
    while (input->format && !input->is_done && g_queue_is_empty(&input->records))
        if (!input->format->read(input, error))
            return false;
    *record = g_queue_pop_head(&input->records);
    return true;
}

void iq_input_clear(IqInput *input)
{
    if (input->state)
        input->format->free_state(input->state);
    g_queue_clear_full(&input->records, (GDestroyNotify)iq_record_free);
    iq_text_file_free(input->file);
    *input = (IqInput){0};
}

GString *iq_input_read_all(IqInput *input, int limit_mib, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    input->is_done = true;
    bool ok = iq_text_file_read_rest(input->file, text, limit_mib, error) &&
              iq_text_file_check(input->file, text, error);
    return ok ? g_steal_pointer(&text) : NULL;
}

void iq_input_add(IqInput *input, cJSON *json, char *origin, const char *text_field)
{
    g_queue_push_tail(&input->records,
                      g_memdup2(&(IqRecord){json, origin, text_field}, sizeof(IqRecord)));
}

void iq_input_add_text(IqInput *input, const char *text, cJSON *fields)
{
    cJSON *json = fields ? fields : cJSON_CreateObject();
    cJSON_AddStringToObject(json, "text", text);
    iq_input_add(input, json, g_strdup(input->file->name), "text");
}

bool iq_input_pass_over(IqInput *input, const char *what_it_is, GError **error)
{
    if (!input->is_in_folder)
        return iq_fail_input(error, "%s is %s", input->file->name, what_it_is);
    iq_skip_file(input->skipped, input->path);
    return true;
}

void iq_record_free(IqRecord *record)
{
    if (!record)
        return;
    cJSON_Delete(record->json);
    g_free(record->origin);
    g_free(record);
}
