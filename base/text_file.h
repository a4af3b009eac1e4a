/* Reads a file or standard input as UTF-8, a line at a time. */
#pragma once

#include "base/error.h"

typedef struct {
    char *name;  /* for messages */
    int line;    /* of the last read, from 1 */
    bool at_end; /* also after a failure */
    GIOChannel *channel;
    GString *buffer;
    size_t position; /* in the buffer */
    gint64 offset;   /* bytes given out */
} IqTextFile;

/* `path` may be "-". `encoding` is an iconv name, or NULL to take the bytes as they are. */
IqTextFile *iq_text_file_open(const char *path, const char *encoding, GError **error);
void iq_text_file_free(IqTextFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(IqTextFile, iq_text_file_free)

/* Appends the next line with its end, and fails once `text` is longer than `limit_mib`. */
bool iq_text_file_read_line(IqTextFile *file, GString *text, int limit_mib, GError **error);
/* The same for all that is left. */
bool iq_text_file_read_rest(IqTextFile *file, GString *text, int limit_mib, GError **error);
/* Fails, naming the byte, unless `text`, the last that was read, is UTF-8. */
bool iq_text_file_check(const IqTextFile *file, const GString *text, GError **error);

/* Without their ends, which are LF, CRLF or CR, and without a byte-order mark. */
char **iq_split_lines(const char *text);

/* A whole file, checked. */
char *iq_read_text(const char *path, const char *encoding, int limit_mib, GError **error);

static inline const char *iq_skip_byte_order_mark(const char *text)
{
    return g_str_has_prefix(text, "\uFEFF") ? g_utf8_next_char(text) : text;
}
