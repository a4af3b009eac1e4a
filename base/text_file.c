#include "base/text_file.h"

enum {
    LONGEST_RUN_OF_CR = 1 << 17
};

IqTextFile *iq_text_file_open(const char *path, const char *encoding, GError **error)
{
    IqByteSource *source = iq_byte_source_open(path, encoding, error);
    if (!source)
        return NULL;
    IqTextFile *file = g_new(IqTextFile, 1);
    *file = (IqTextFile){.name = g_strdup(g_str_equal(path, "-") ? "standard input" : path),
                         .source = source,
                         .buffer = g_string_new(NULL)};
    return file;
}

void iq_text_file_free(IqTextFile *file)
{
    if (!file)
        return;
    iq_byte_source_free(file->source);
    g_string_free(file->buffer, TRUE);
    g_free(file->name);
    g_free(file);
}

/* A CR at the buffer's end may be half of a CRLF. */
static bool refill(IqTextFile *file, GError **error)
{
    GString *buffer = g_string_truncate(file->buffer, 0);
    bool ok;
    size_t before;
    do {
        before = buffer->len;
        ok = iq_byte_source_read(file->source, buffer, error);
    } while (ok && buffer->len > before && buffer->str[buffer->len - 1] == '\r' &&
             buffer->len < LONGEST_RUN_OF_CR);
    file->position = 0;
    file->at_end = buffer->len == 0 || !ok;
    return ok || iq_fail_at(error, "%s:%d: ", file->name, MAX(file->line, 1));
}

const char *iq_text_file_peek(IqTextFile *file, size_t *size, GError **error)
{
    if (file->position == file->buffer->len && !refill(file, error))
        return NULL;
    *size = file->buffer->len - file->position;
    return file->buffer->str + file->position;
}

const char *iq_line_end(const char *text, const char *end)
{
    for (; text < end; text++)
        if (*text == '\n' || (*text == '\r' && (text + 1 == end || text[1] != '\n')))
            return text + 1;
    return end;
}

char **iq_split_lines(const char *text)
{
    GPtrArray *lines = g_ptr_array_new();
    for (text = iq_skip_byte_order_mark(text); *text;) {
        size_t length = strcspn(text, "\r\n");
        g_ptr_array_add(lines, g_strndup(text, length));
        text += length + (text[length] == '\r');
        text += *text == '\n';
    }
    g_ptr_array_add(lines, NULL);
    return (char **)g_ptr_array_free(lines, FALSE);
}

static bool is_line_break(char c)
{
    return c == '\n' || c == '\r';
}

bool iq_text_file_read_line(IqTextFile *file, GString *text, int limit_mib, GError **error)
{
    file->line++;
    for (bool is_whole = false; !is_whole && !file->at_end;) {
        size_t size = 0;
        const char *start = iq_text_file_peek(file, &size, error);
        if (!start)
            return false;
        size = iq_line_end(start, start + size) - start;
        file->position += size;
        file->offset += (gint64)size;
        is_whole = size > 0 && is_line_break(start[size - 1]);
        if (file->in_long_line) {
            file->in_long_line = !is_whole;
            is_whole = false;
        } else if (g_string_append_len(text, start, (gssize)size)->len > (size_t)limit_mib << 20) {
            file->in_long_line = !is_whole;
            return iq_fail_input(error, "%s:%d: longer than the limit of %d MiB", file->name,
                                 file->line, limit_mib);
        }
    }
    return true;
}

bool iq_text_file_read_rest(IqTextFile *file, GString *text, int limit_mib, GError **error)
{
    while (!file->at_end)
        if (!iq_text_file_read_line(file, text, limit_mib, error))
            return false;
    return true;
}

void iq_text_file_unread(IqTextFile *file, GString *text, size_t start, int line)
{
    size_t size = text->len - start;
    if (size > file->position)
        g_string_prepend_len(file->buffer, text->str + start, (gssize)(size - file->position));
    file->position -= MIN(size, file->position);
    file->offset -= (gint64)size;
    file->line = line;
    file->at_end &= size == 0;
    file->in_long_line = false;
    g_string_truncate(text, start);
}

bool iq_text_file_check(const IqTextFile *file, const GString *text, GError **error)
{
    const char *bad, *end = text->str + text->len;
    if (g_utf8_validate_len(text->str, text->len, &bad))
        return true;
    /* At the end, a last line break has opened one more line. */
    int line = file->line - (file->at_end && is_line_break(end[-1]));
    for (const char *c = bad; (c = iq_line_end(c, end)) < end;)
        line--;
    const char *encoding = iq_byte_source_encoding(file->source);
    gint64 byte = file->offset - (end - bad);
    if (!*bad)
        return iq_fail_input(error,
                             "%s:%d: byte %" G_GINT64_FORMAT " is NUL, so this is binary, damaged "
                             "or UTF-16; convert it to text, or give --encoding utf-16",
                             file->name, line, byte);
    if (encoding)
        return iq_fail_input(error, "%s:%d: a byte in this line is not %s, as --encoding says",
                             file->name, line, encoding);
    return iq_fail_input(error,
                         "%s:%d: byte %" G_GINT64_FORMAT
                         " (0x%02X) is not UTF-8 text; name the file's encoding with --encoding, "
                         "such as windows-1252 or utf-16",
                         file->name, line, byte, (guchar)*bad);
}

char *iq_read_text(const char *path, const char *encoding, int limit_mib, GError **error)
{
    g_autoptr(IqTextFile) file = iq_text_file_open(path, encoding, error);
    g_autoptr(GString) text = g_string_new(NULL);
    bool ok = file && iq_text_file_read_rest(file, text, limit_mib, error) &&
              iq_text_file_check(file, text, error);
    return ok ? g_string_free(g_steal_pointer(&text), FALSE) : NULL;
}
