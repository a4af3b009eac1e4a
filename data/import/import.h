/* Reads corpora in other formats. */
#pragma once

#include "data/segment/segment.h"

typedef struct IqImport IqImport;

typedef struct {
    const char *name;
    bool (*wants)(const char *path); /* among a folder's files */
    /* Adds the documents of one file. `name` is its path in the folder, without the extension. */
    bool (*read)(IqImport *import, const char *path, const char *name, GError **error);
} IqImporter;

/* Ends with NULL. */
extern const IqImporter *const iq_importers[];
extern const IqImporter iq_import_brat, iq_import_spkatt, iq_import_redewiedergabe, iq_import_json;

/* NULL if there is none of that name. */
const IqImporter *iq_importer_find(const char *name);
bool iq_is_brat_folder(const char *path);

typedef struct {
    const IqImporter *importer; /* NULL goes by the files */
    const cJSON *labels;        /* the label map of docs/data.md, or NULL */
    const char *encoding;       /* NULL for UTF-8 */
} IqImportOptions;

/* Appends the documents of a file or folder to `corpus`, and warns of all that it drops. */
bool iq_import(GPtrArray *corpus, const char *path, IqImportOptions options, GError **error);

/* For the importers. */

struct IqImport {
    IqImportOptions options;
    IqSegmenter *segmenter;
    GPtrArray *corpus;
    GPtrArray *losses;
};

/* Counts one loss of a kind, such as "events without a message". */
G_GNUC_PRINTF(3, 4)
void iq_import_drop(IqImport *import, const char *origin, const char *format, ...);
char *iq_import_read(const IqImport *import, const char *path, GError **error);

/* What the map makes of a label: `fallback` if it is not listed, and NULL if it is to be dropped.
 */
const char *iq_import_map(const IqImport *import, const char *label, const char *fallback);
/* The part that a label stands for, interned; by default the label in lower case. NULL if the map
 * drops it, which is counted. */
const char *iq_import_part(IqImport *import, const char *origin, const char *label,
                           const char *fallback);
