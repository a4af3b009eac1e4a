/* The cue lexicon; cues.txt holds the built-in entries. */
#pragma once

#include "data/parse/parse.h"

typedef enum {
    IQ_CUE_VERB,
    IQ_CUE_NOUN,
    IQ_CUE_PREPOSITION,
    IQ_CUE_ADVERB,
    IQ_CUE_KINDS
} IqCueKind;

/* Each list is separated by spaces. Those of the parts name slots, the best first. */
typedef struct {
    IqCueKind kind;
    const char *companions; /* words that must depend on the cue, as "bekannt" on "geben" */
    const char *source, *content, *target, *addressee;
} IqCueEntry;

typedef struct IqLexicon IqLexicon;

/* `path` names a file of further entries, which win over the built-in ones, or is NULL. */
IqLexicon *iq_lexicon_load(const char *path, GError **error);
void iq_lexicon_free(IqLexicon *lexicon);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(IqLexicon, iq_lexicon_free)

/* The entry that fits a word in its sentence, or NULL. */
const IqCueEntry *iq_lexicon_find(const IqLexicon *lexicon, const IqParse *parse, int word);
/* Whether `child` is one of the entry's companions. */
bool iq_is_companion(const IqCueEntry *entry, const IqParse *parse, int child);
