/* How names look in an annotation tool: a span for each mention, links between the mentions of one
 * entity, and a link from a quote to a mention of its speaker. What that leaves unsaid goes into
 * attributes and notes. */
#pragma once

#include "data/document.h"

#define IQ_SAME_NAME "SameName"
#define IQ_SPEAKER_LINK "SpeakerName"
/* Attributes: of a mention, and two of a quote. */
#define IQ_GENDER_MARK "Gender"
#define IQ_SPEAKER_KIND_MARK "SpeakerKind"
#define IQ_SPEAKER_GENDER_MARK "SpeakerGender"
/* An attribute's value for "". */
#define IQ_NONE_MARK "none"
/* Opens a note on a mention, where its entity's name is not the longest mention. */
#define IQ_NAME_NOTE "name: "

/* The labels of mentions. No corpus is likely to have them for anything else. */
extern const char *const iq_name_labels[IQ_KINDS];

/* Any may be NULL. */
typedef struct {
    const IqEntity *entity; /* to link to */
    int mention;            /* its nearest */
    const char *kind, *gender;
    char *note;
} IqGroupMarks;

/* `by_name` is what iq_entities_by_name gives. */
IqGroupMarks iq_group_marks(const IqGroup *group, GHashTable *by_name);

static inline void iq_group_marks_clear(IqGroupMarks *marks)
{
    g_free(marks->note);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(IqGroupMarks, iq_group_marks_clear)

/* The name that a group's note gives, or NULL. */
char *iq_name_in_note(const char *note);

/* The text of the longest mention, the first among equals, with single spaces. There must be one.
 */
char *iq_longest_mention(const IqDocument *document, const GArray *mentions);
/* For the first mention of an entity that has one; or NULL. */
char *iq_entity_note(const IqDocument *document, const IqEntity *entity);

/* Warns of entities that have neither a mention nor a group, which a tool has no place for. */
void iq_warn_of_unmarked(const IqDocument *document);
