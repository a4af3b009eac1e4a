/* The bytes of a file or pipe, unpacked by zlib and converted by iconv. */
#pragma once

#include "base/error.h"

typedef struct IqByteSource IqByteSource;

bool iq_check_encoding(const char *encoding, GError **error);

/* The arguments are those of iq_text_file_open. */
IqByteSource *iq_byte_source_open(const char *path, const char *encoding, GError **error);
void iq_byte_source_free(IqByteSource *source);

/* Appends a block, or as much as a pipe has ready, and at the end nothing. What the encoding has no
 * character for becomes a byte that is not UTF-8, so that it spoils only its own line. */
bool iq_byte_source_read(IqByteSource *source, GString *text, GError **error);

/* What it converts from, or NULL. */
const char *iq_byte_source_encoding(const IqByteSource *source);
/* The stored bytes that it has read. */
gint64 iq_byte_source_progress(const IqByteSource *source);
