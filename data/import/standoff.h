/* The lines of a brat .ann file, before any meaning is given to their labels. */
#pragma once

#include "data/import/import.h"

typedef struct {
    char *origin;
    char **fields; /* the id, the label, then offsets, arguments or a target */
    const char *label;
    char *text;        /* of an entity */
    GArray *fragments; /* of an entity: IqRange of code points */
    IqGroup *group;    /* that it stands for, lent */
    bool used;
} Standoff;

typedef struct {
    GPtrArray *lines; /* Standoff */
    GHashTable *by_id;
} StandoffFile;

static inline char standoff_kind(const Standoff *line)
{
    return line->fields[0][0];
}

bool standoff_parse(StandoffFile *file, const char *text, const char *path, GError **error);
void standoff_clear(StandoffFile *file);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(StandoffFile, standoff_clear)

/* The line that "Role:T1" or "T1" refers to, or NULL. */
Standoff *standoff_find(const StandoffFile *file, const char *reference);

/* The form of `text` that the offsets count in: an editor may have added a byte-order mark or CRLF
 * since. Fails if an entity's offsets do not point at its text. */
char *standoff_match_text(const StandoffFile *file, const char *text, GError **error);
