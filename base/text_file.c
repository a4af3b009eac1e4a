#include "base/text_file.h"

#include <fcntl.h>
#include <unistd.h>

enum {
    BLOCK = 1 << 16
};

IqTextFile *iq_text_file_open(const char *path, const char *encoding, GError **error)
{
    bool is_input = g_str_equal(path, "-");
    int descriptor = is_input ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        iq_set_errno_error(error, "read", path);
        return NULL;
    }
    g_autoptr(IqTextFile) file = g_new(IqTextFile, 1);
    *file = (IqTextFile){.name = g_strdup(is_input ? "standard input" : path),
                         .channel = g_io_channel_unix_new(descriptor),
                         .buffer = g_string_new(NULL)};
    g_io_channel_set_close_on_unref(file->channel, !is_input);
    if (g_io_channel_set_encoding(file->channel, encoding, error) != G_IO_STATUS_NORMAL)
        return NULL;
    g_io_channel_set_buffered(file->channel, encoding != NULL);
    return g_steal_pointer(&file);
}

void iq_text_file_free(IqTextFile *file)
{
    if (!file)
        return;
    g_io_channel_unref(file->channel);
    g_string_free(file->buffer, TRUE);
    g_free(file->name);
    g_free(file);
}

/* Appends to the buffer, without waiting for more than a pipe has ready. A channel that converts
 * would wait for a whole block, so it is asked for single characters, up to a line's end. */
static GIOStatus read_some(IqTextFile *file, GError **error)
{
    GString *buffer = file->buffer;
    GIOStatus status;
    if (g_io_channel_get_buffered(file->channel)) {
        gunichar c;
        while ((status = g_io_channel_read_unichar(file->channel, &c, error)) == G_IO_STATUS_NORMAL)
            if (g_string_append_unichar(buffer, c)->len >= BLOCK || c == '\n')
                break;
        return status;
    }
    gsize kept = buffer->len, size = 0;
    status = g_io_channel_read_chars(
        file->channel, g_string_set_size(buffer, kept + BLOCK)->str + kept, BLOCK, &size, error);
    g_string_truncate(buffer, kept + size);
    return status;
}

/* A CR at the buffer's end may be half of a CRLF. */
static bool refill(IqTextFile *file, GError **error)
{
    GString *buffer = g_string_truncate(file->buffer, 0);
    GIOStatus status = read_some(file, error);
    while (status == G_IO_STATUS_NORMAL && buffer->str[buffer->len - 1] == '\r' &&
           buffer->len < 2 * (gsize)BLOCK)
        status = read_some(file, error);
    file->position = 0;
    file->at_end = buffer->len == 0 || status == G_IO_STATUS_ERROR;
    return status != G_IO_STATUS_ERROR || iq_fail_at(error, "%s:%d: ", file->name, file->line);
}

/* The last byte of the first LF, CRLF or CR, or NULL. `*end` must be readable. */
static const char *find_line_end(const char *text, const char *end)
{
    for (; text < end; text++)
        if (*text == '\n' || (*text == '\r' && text[1] != '\n'))
            return text;
    return NULL;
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

bool iq_text_file_read_line(IqTextFile *file, GString *text, int limit_mib, GError **error)
{
    file->line++;
    for (const char *end = NULL; !end && !file->at_end;) {
        if (file->position == file->buffer->len && !refill(file, error))
            return false;
        const char *start = file->buffer->str + file->position;
        end = find_line_end(start, file->buffer->str + file->buffer->len);
        gssize size = end ? end + 1 - start : (gssize)(file->buffer->len - file->position);
        g_string_append_len(text, start, size);
        file->position += size;
        file->offset += size;
        if (text->len > (size_t)limit_mib << 20) {
            file->at_end = true;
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

bool iq_text_file_check(const IqTextFile *file, const GString *text, GError **error)
{
    const char *bad, *end = text->str + text->len;
    if (g_utf8_validate_len(text->str, text->len, &bad))
        return true;
    int line = file->line;
    for (const char *c = bad; (c = find_line_end(c, end - !file->at_end)); c++)
        line--;
    return iq_fail_input(error,
                         "%s:%d: byte %" G_GINT64_FORMAT
                         " (0x%02X) is not UTF-8 text; name the file's encoding with --encoding, "
                         "such as windows-1252 or utf-16",
                         file->name, line, file->offset - (end - bad), (guchar)*bad);
}

char *iq_read_text(const char *path, const char *encoding, int limit_mib, GError **error)
{
    g_autoptr(IqTextFile) file = iq_text_file_open(path, encoding, error);
    g_autoptr(GString) text = g_string_new(NULL);
    bool ok = file && iq_text_file_read_rest(file, text, limit_mib, error) &&
              iq_text_file_check(file, text, error);
    return ok ? g_string_free(g_steal_pointer(&text), FALSE) : NULL;
}
