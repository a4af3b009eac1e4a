/* Streams the documents of files, folders and standard input. */
#pragma once

#include "data/segment/segment.h"
#include "data/skipped.h"

/* All zero is the default. */
typedef struct {
    const char *format;  /* for all files; by default each one's extension or opening tells */
    bool only_json;      /* a folder's other files are passed over */
    bool without_groups; /* so that labels, which are never freed, cannot pile up */
    const char *encoding, *text_field;
    const char *separator;     /* of a table's cells: a character, or "tab" */
    const char *quote_char;    /* around them: a character, or "none" */
    const char *language;      /* of all documents; by default each one's field or text tells */
    const char *abbreviations; /* a file that adds to the segmenter's */
} IqReadOptions;

typedef struct IqReader IqReader;

/* `paths` ends with NULL; each is a file, "-", or a folder that is read with its subfolders in the
 * order of names. */
IqReader *iq_reader_new(const char *const *paths, IqReadOptions options, GError **error);
/* For a thread that may outlive the owner. Each of the two frees it. */
IqReader *iq_reader_share(IqReader *reader);
void iq_reader_free(IqReader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(IqReader, iq_reader_free)

/* Sets `*document` to the next one, or to NULL at the end. After a failure, the next call goes on
 * behind the bad document or file. */
bool iq_reader_next(IqReader *reader, IqDocument **document, GError **error);
const IqSkipped *iq_reader_skipped(const IqReader *reader);

/* The bytes read so far, and those of all files; that is 0 if a pipe is among them. */
gint64 iq_reader_position(const IqReader *reader);
gint64 iq_reader_size(const IqReader *reader);
