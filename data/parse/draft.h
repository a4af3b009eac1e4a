/* A parse in the making, which takes the rows of a CoNLL file. Errors name the file and line. */
#pragma once

#include "data/parse/columns.h"

typedef struct IqDraft IqDraft;

/* `file` and `columns` are lent. Without a form column, the rows give only coreference. */
IqDraft *iq_draft_new(const char *name, const char *file, int line, const IqColumns *columns);
void iq_draft_free(IqDraft *draft);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(IqDraft, iq_draft_free)

/* `json` is an object with the document's own fields. */
bool iq_draft_set_fields(IqDraft *draft, const char *json, int line, GError **error);
bool iq_draft_add_row(IqDraft *draft, char *const *cells, int line, GError **error);
bool iq_draft_end_sentence(IqDraft *draft, GError **error);
/* Where the tags so far are not STTS, and others stand in for them: the first that showed it. Else
 * NULL. */
const char *iq_draft_foreign_tag(const IqDraft *draft);
/* `schemes` is from iq_label_schemes_load. */
IqParse *iq_draft_finish(IqDraft *draft, const cJSON *schemes, GError **error);
