/* What annotation tools have in common: labelled spans of a text, and links between them, before
 * any meaning is given to the labels. */
#pragma once

#include "data/import/import.h"

/* In the order in which they become groups. */
typedef enum {
    STANDOFF_EVENT,       /* links its trigger, then its arguments */
    STANDOFF_SPAN,        /* links nothing */
    STANDOFF_RELATION,    /* links its two ends */
    STANDOFF_ATTRIBUTE,   /* links what it describes */
    STANDOFF_NOTE,        /* likewise */
    STANDOFF_EQUIVALENCE, /* links all that it holds to be the same */
    STANDOFF_KINDS
} StandoffKind;

typedef struct {
    char *role, *id;
} StandoffLink;

typedef struct {
    StandoffKind kind;
    char *origin;
    char *label;       /* "" for a relation without one */
    char *text;        /* what a span says it covers, or NULL; an attribute's value; a note */
    GArray *fragments; /* of a span: IqRange */
    GArray *links;     /* StandoffLink */
    IqGroup *group;    /* that it stands for, lent */
    bool used;
} StandoffItem;

/* One annotator's version of one text. */
typedef struct {
    IqDocument *document; /* its name and fields; NULL once it is dropped or taken */
    char *text;
    char *annotator;   /* as the format names them, or NULL */
    char *place;       /* the folder or file that stands in for an annotator without a name */
    bool counts_utf16; /* the tool's habit; the spans' texts overrule it */
    GPtrArray *items;  /* StandoffItem */
    GHashTable *by_id;
} Standoff;

Standoff *standoff_new(const char *name, const char *origin, const char *text);
void standoff_free(Standoff *standoff);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Standoff, standoff_free)

/* Lends the new item. */
StandoffItem *standoff_add(Standoff *standoff, StandoffKind kind, const char *label,
                           const char *origin);
/* Lets others link to an item. Fails if the id is taken. */
bool standoff_identify(Standoff *standoff, StandoffItem *item, const char *id, GError **error);
/* `id` and `text` may be NULL. */
void standoff_add_note(Standoff *standoff, const char *id, const char *text, const char *origin);
/* `role` may be NULL. */
void standoff_link(StandoffItem *item, const char *role, const char *id);

static inline const StandoffLink *standoff_link_at(const StandoffItem *item, int index)
{
    return &g_array_index(item->links, StandoffLink, index);
}

/* The item that a link leads to, or NULL. */
StandoffItem *standoff_follow(const Standoff *standoff, const StandoffItem *item, int link);
/* Of a fragment, once the document has tokens that are cut at its ends. */
IqRange standoff_tokens(const Standoff *standoff, IqRange fragment);

/* Makes the offsets count code points of `text`, which may lose a byte-order mark or CRs that an
 * editor has added since. Fails if in no such way each span points at what it says it covers. */
bool standoff_fit_offsets(IqImport *import, Standoff *standoff, GError **error);

/* Drops the versions that the options do not ask for, and gives the others names of their own. */
bool standoff_choose_versions(IqImport *import, GError **error);

/* Hands over the document, with its text and groups. */
IqDocument *standoff_take_document(IqImport *import, Standoff *standoff, GError **error);
