/* JSON and JSON Lines. Either is often saved under the other's extension, so the first lines
 * decide. */
#include "data/formats/input.h"

static bool read_whole(IqInput *input, GError **error)
{
    const char *name = input->file->name, *field = input->options->text_field;
    g_autoptr(GString) text = iq_input_read_all(input, IQ_JSON_MAX_MIB, error);
    g_autoptr(cJSON) json = text ? iq_json_parse_data(text->str, text->len, name, 1, error) : NULL;
    if (!json)
        return false;
    for (int i = 0; cJSON_IsArray(json) && json->child; i++)
        iq_input_add(input, cJSON_DetachItemViaPointer(json, json->child),
                     g_strdup_printf("%s[%d]", name, i), field);
    if (!cJSON_IsArray(json))
        iq_input_add(input, g_steal_pointer(&json), g_strdup(name), field);
    return true;
}

static bool read_line(IqInput *input, GError **error)
{
    IqTextFile *file = input->file;
    g_autoptr(GString) line = g_string_new(NULL);
    bool ok = iq_text_file_read_line(file, line, IQ_JSON_MAX_MIB, error) &&
              iq_text_file_check(file, line, error);
    input->is_done = file->at_end;
    if (!ok || iq_is_blank(line)) {
        input->skipped->rows[IQ_EMPTY_ROW] += ok && *iq_skip_byte_order_mark(line->str);
        return ok;
    }
    const char *start = iq_skip_byte_order_mark(g_strchomp(line->str));
    cJSON *json = iq_json_parse_data(start, strlen(start), file->name, file->line, error);
    if (json)
        iq_input_add(input, json, g_strdup_printf("%s:%d", file->name, file->line),
                     input->options->text_field);
    return json != NULL;
}

static bool opens_longer_value(const char *line)
{
    char next = line[1 + strspn(line + 1, " \t")];
    return *line == '[' ? !next || next == '{' || next == ']' : *line == '{' && !next;
}

/* The lines of one value have commas between them. */
static bool are_records(char *const *lines)
{
    return lines[0] && lines[1] && lines[1][0] == '{' &&
           !strchr("[{,:", strchr(lines[0], '\0')[-1]);
}

static bool read_file(IqInput *input, bool expects_lines, GError **error)
{
    if (input->file->line > 0)
        return read_line(input, error);
    g_auto(GStrv) lines = iq_input_first_lines(input, expects_lines ? 1 : 2, error);
    if (!lines) {
        input->is_done = !expects_lines || input->file->at_end;
        return false;
    }
    bool has_lines = expects_lines ? !*lines || !opens_longer_value(*lines) : are_records(lines);
    return has_lines ? read_line(input, error) : read_whole(input, error);
}

static bool read_json(IqInput *input, GError **error)
{
    return read_file(input, false, error);
}

static bool read_json_lines(IqInput *input, GError **error)
{
    return read_file(input, true, error);
}

const IqInputFormat iq_input_json = {"json", (const char *const[]){".json", NULL}, read_json};
const IqInputFormat iq_input_jsonl = {"jsonl", (const char *const[]){".jsonl", ".ndjson", NULL},
                                      read_json_lines};
