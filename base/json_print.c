/* cJSON's own printer would round numbers, and let control characters through to a terminal. */
#include "base/escape.h"
#include "base/json.h"

static void append_escape(GString *line, gunichar c)
{
    static const char plain[] = "\"\\\b\f\n\r\t", escaped[] = "\"\\bfnrt";
    const char *found = c < 0x80 ? strchr(plain, (int)c) : NULL;
    if (found)
        g_string_append_c(g_string_append_c(line, '\\'), escaped[found - plain]);
    else
        g_string_append_printf(line, "\\u%04x", c);
}

void iq_json_append_string(GString *line, const char *text, gssize size)
{
    const char *end = text + (size < 0 ? (gssize)strlen(text) : size);
    g_string_append_c(line, '"');
    for (const char *c = text; c < end;) {
        int control = *c == '"' || *c == '\\' ? 1 : iq_control_size(c);
        if (control > 0) {
            append_escape(g_string_append_len(line, text, c - text), g_utf8_get_char(c));
            text = c + control;
        }
        c += MAX(control, 1);
    }
    g_string_append_c(g_string_append_len(line, text, end - text), '"');
}

/* printf would take most of the time that writing a document takes. */
void iq_json_append_index(GString *line, int index)
{
    char digits[sizeof "2147483647"], *end = digits + sizeof digits, *first = end;
    do
        *--first = (char)('0' + index % 10);
    while (index /= 10);
    g_string_append_len(line, first, end - first);
}

static void append_members(GString *line, const cJSON *json, const char *brackets)
{
    g_string_append_c(line, brackets[0]);
    for (const cJSON *item = json->child; item; item = item->next) {
        if (cJSON_IsObject(json)) {
            iq_json_append_string(line, item->string, -1);
            g_string_append_c(line, ':');
        }
        iq_json_append(line, item);
        g_string_append(line, item->next ? "," : "");
    }
    g_string_append_c(line, brackets[1]);
}

void iq_json_append(GString *line, const cJSON *json)
{
    int index = 0;
    if (cJSON_IsObject(json) || cJSON_IsArray(json)) {
        append_members(line, json, cJSON_IsObject(json) ? "{}" : "[]");
    } else if (cJSON_IsString(json)) {
        iq_json_append_string(line, json->valuestring, -1);
    } else if (json->valuestring) {
        g_string_append(line, json->valuestring);
    } else if (iq_json_to_index(json, &index)) {
        iq_json_append_index(line, index);
    } else {
        g_autofree char *printed = cJSON_PrintUnformatted(json);
        g_string_append(line, printed);
    }
}

char *iq_json_line(const cJSON *json)
{
    if (!json)
        return NULL;
    GString *line = g_string_new(NULL);
    iq_json_append(line, json);
    return g_string_free(line, FALSE);
}

char *iq_json_text(const cJSON *json)
{
    if (!json || cJSON_IsNull(json))
        return g_strdup("");
    return cJSON_IsString(json) ? g_strdup(json->valuestring) : iq_json_line(json);
}

/* GLib and cJSON both allocate with malloc, so g_free releases it. */
char *iq_json_pretty(const cJSON *json)
{
    return cJSON_Print(json);
}
