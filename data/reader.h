/* Streams the documents of a file, a folder or standard input. */
#pragma once

#include "data/document.h"

typedef struct IqReader IqReader;

/* `path` is "-", a folder, a .json file with one document or a list of them, or JSON Lines.
 * A folder gives its .json and .jsonl files, and those of its subfolders, by name. */
IqReader *iq_reader_new(const char *path);
void iq_reader_free(IqReader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(IqReader, iq_reader_free)

/* Sets `*document` to the next one, or to NULL at the end. After a failure, the next call goes on
 * behind the bad document or file. */
bool iq_reader_next(IqReader *reader, IqDocument **document, GError **error);
