/* Reads the names of an annotation tool, as data/formats/name_marks.h describes them. */
#pragma once

#include "data/import/standoff.h"

/* In a label map, before a kind. */
#define STANDOFF_NAME_PREFIX "name:"

typedef struct StandoffNames StandoffNames;

/* Whether spans of this label are names, by the label map or by default. */
bool standoff_is_name_label(const IqImport *import, const char *label, IqKind *kind);

/* Takes in the spans that are names. The document must have its tokens. */
StandoffNames *standoff_names_new(IqImport *import, const Standoff *standoff);
void standoff_names_free(StandoffNames *names);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StandoffNames, standoff_names_free)

/* Notes a link from a group to a span, if that names its speaker. Returns whether this is all that
 * the link says, so that the span is no role. */
bool standoff_names_link(StandoffNames *names, const IqGroup *group, const char *link,
                         const StandoffItem *span);
/* Returns whether a relation, equivalence, attribute or note is about names, and so is used up. */
bool standoff_names_read(StandoffNames *names, const StandoffItem *item);

/* Gives the document its entities, if there are any, and its groups their speakers. */
void standoff_names_finish(StandoffNames *names);
