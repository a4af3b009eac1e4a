/* Reads a file or standard input as UTF-8, a line at a time. */
#pragma once

#include "base/byte_source.h"

typedef struct {
    char *name;  /* for messages */
    int line;    /* of the last read, from 1 */
    bool at_end; /* also after a failure to read */
    IqByteSource *source;
    GString *buffer;
    size_t position;   /* in the buffer */
    gint64 offset;     /* bytes given out */
    bool in_long_line; /* whose rest the next read passes over */
} IqTextFile;

/* `path` may be "-", and is unpacked if it ends in .gz. `encoding` is an iconv name, or NULL to
 * take the bytes as they are. */
IqTextFile *iq_text_file_open(const char *path, const char *encoding, GError **error);
void iq_text_file_free(IqTextFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(IqTextFile, iq_text_file_free)

/* Appends the next line with its end. Fails once `text` is longer than `limit_mib`; the next read
 * then gives the line after it. */
bool iq_text_file_read_line(IqTextFile *file, GString *text, int limit_mib, GError **error);
/* The same for all that is left. */
bool iq_text_file_read_rest(IqTextFile *file, GString *text, int limit_mib, GError **error);
/* Takes back the end of `text`, the last that was read, from byte `start`. `line` is the last line
 * that stays read. */
void iq_text_file_unread(IqTextFile *file, GString *text, size_t start, int line);
/* Fails, naming the byte, unless `text`, the last that was read, is UTF-8. */
bool iq_text_file_check(const IqTextFile *file, const GString *text, GError **error);

/* Lends the next bytes: all that one read brings, which from a pipe may be few. */
const char *iq_text_file_peek(IqTextFile *file, size_t *size, GError **error);

/* Just past the first LF, CRLF or CR, or else `end`. */
const char *iq_line_end(const char *text, const char *end);
/* Without their ends, and without a byte-order mark. */
char **iq_split_lines(const char *text);

/* A whole file, checked. */
char *iq_read_text(const char *path, const char *encoding, int limit_mib, GError **error);

static inline const char *iq_skip_byte_order_mark(const char *text)
{
    return g_str_has_prefix(text, "\uFEFF") ? g_utf8_next_char(text) : text;
}
