/* Reads corpora in other formats. */
#pragma once

#include "data/segment/segment.h"

typedef struct IqImport IqImport;

typedef struct {
    const char *name;
    bool (*wants)(const char *path); /* among a folder's files */
    /* Adds the documents of one file. `name` is its path in the folder, without the extension. */
    bool (*read)(IqImport *import, const char *path, const char *name, GError **error);
    /* Where the names of files do not tell the format: whether the first file's content does. */
    bool (*recognises)(const char *path);
    /* In place of `read`, where the files of an input belong together. */
    bool (*read_together)(IqImport *import, const char *input, const GPtrArray *files,
                          GError **error);
} IqImporter;

extern const IqImporter iq_import_brat, iq_import_doccano, iq_import_label_studio, iq_import_spkatt,
    iq_import_redewiedergabe, iq_import_json;

#define IQ_IMPORTER_NAMES "brat, doccano, label-studio, spkatt, redewiedergabe, latin or json"

/* NULL if there is none of that name. */
const IqImporter *iq_importer_find(const char *name);
/* Whether a file or folder is brat's, doccano's or Label Studio's. */
bool iq_is_from_annotation_tool(const char *path);

/* All zero is the default. */
typedef struct {
    const IqImporter *importer; /* NULL goes by the files */
    const cJSON *labels;        /* the label map of docs/data.md, or NULL */
    const char *encoding;       /* NULL for UTF-8 */
    const char *language;       /* of all documents; by default each one's own */
    const char *text_field;     /* in Label Studio's tasks */
    /* Of each text, the version by the first of these that has one; "any" stands for anyone. The
     * list ends with NULL. Without it, all versions are kept. */
    const char *const *annotators;
    GHashTable *matched; /* if not NULL, a set that gets the keys of `labels` that were met */
} IqImportOptions;

/* Appends the documents of files and folders to `corpus`, and warns of all that it drops. `paths`
 * ends with NULL. */
bool iq_import(GPtrArray *corpus, const char *const *paths, IqImportOptions options,
               GError **error);

/* For the importers. */

struct IqImport {
    IqImportOptions options;
    IqSegmenter *segmenter;
    GPtrArray *corpus;
    GPtrArray *versions; /* Standoff: what annotation tools give, until all of it is read */
    GPtrArray *notices;
};

/* Counts one loss of a kind, such as "events without a message". */
G_GNUC_PRINTF(3, 4)
void iq_import_drop(IqImport *import, const char *origin, const char *format, ...);
/* Counts one case that is kept, but that the user should know of, such as "texts are empty". */
G_GNUC_PRINTF(3, 4)
void iq_import_doubt(IqImport *import, const char *origin, const char *format, ...);
/* Warns once of each kind of loss and doubt. */
void iq_import_report(const IqImport *import);
GPtrArray *iq_import_notices_new(void);

/* Adds one to a word's count in a table that owns its keys, and returns the count. */
int iq_import_count(GHashTable *counts, const char *word);
/* A table's keys for a message, in order, and not too many. */
char *iq_import_list(GHashTable *words);

/* Gives a document the language of the options, or else that of its text. */
void iq_import_find_language(const IqImport *import, IqDocument *document);
char *iq_import_read(const IqImport *import, const char *path, GError **error);
/* A file's path in the folder `input`, without its extension. */
char *iq_import_name(const char *input, const char *path);

/* What the map makes of a label: `fallback` if it is not listed, and NULL if it is to be dropped.
 */
const char *iq_import_map(const IqImport *import, const char *label, const char *fallback);
/* The part that a label stands for, interned; by default the label in lower case. NULL if the map
 * drops it, which is counted. */
const char *iq_import_part(IqImport *import, const char *origin, const char *label,
                           const char *fallback);
