/* The JSON that annotation tools export: a list of records, one record, or a record on each line.
 */
#pragma once

#include "data/import/standoff.h"

typedef struct {
    const cJSON *json;
    const char *origin;
    const char *name; /* for its document: the file's name and the record's id */
    const char *file; /* the name of the file alone */
} ExportRecord;

typedef bool ExportReader(IqImport *import, const ExportRecord *record, GError **error);

bool export_is_json(const char *path);
/* By which a tool is recognised. NULL if there is none, or if it is a document of ours. */
cJSON *export_first_record(const char *path);
bool export_read(IqImport *import, const char *path, const char *name, ExportReader *read,
                 GError **error);

/* An id or a label, which may be a string or a number. NULL for any other value. */
char *export_word(const cJSON *value);

/* Appends a version of the record's text to the import's, and lends it. */
Standoff *export_add_version(IqImport *import, const ExportRecord *record, const char *text);
/* Keeps a member of a record as a field of the document. */
void export_carry(Standoff *version, const cJSON *member);

/* Each is a member of a record, or NULL; `id` and `text` may be missing. */
typedef struct {
    const cJSON *id, *label, *begin, *end, *text;
} ExportSpan;

/* Lends the new item. */
StandoffItem *export_add_span(Standoff *version, ExportSpan span, GError **error);
/* Links to the span with this id. */
void export_link(StandoffItem *item, const cJSON *id);
