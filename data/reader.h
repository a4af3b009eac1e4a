/* Streams the documents of files, folders and standard input. */
#pragma once

#include "data/segment/segment.h"

typedef enum {
    IQ_INPUT_AUTO, /* by extension; failing that, JSON Lines if it starts with {, else text */
    IQ_INPUT_TEXT,
    IQ_INPUT_JSON, /* one document, or a list of them */
    IQ_INPUT_JSONL,
    IQ_INPUT_CSV,
} IqInputFormat;

/* All zero is the default. */
typedef struct {
    IqInputFormat format;
    bool only_json; /* a folder's .txt, .csv and .tsv files are passed over */
    const char *encoding, *text_field;
    const char *abbreviations; /* a file that adds to the segmenter's */
} IqReadOptions;

typedef struct IqReader IqReader;

/* `paths` ends with NULL; each is a file, "-", or a folder that is read with its subfolders in the
 * order of names. */
IqReader *iq_reader_new(const char *const *paths, IqReadOptions options, GError **error);
void iq_reader_free(IqReader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(IqReader, iq_reader_free)

/* Sets `*document` to the next one, or to NULL at the end. After a failure, the next call goes on
 * behind the bad document or file. */
bool iq_reader_next(IqReader *reader, IqDocument **document, GError **error);

/* The bytes read so far, and those of all files; that is 0 if a pipe is among them. */
gint64 iq_reader_position(const IqReader *reader);
gint64 iq_reader_size(const IqReader *reader);
