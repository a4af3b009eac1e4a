/* The noun phrases and pronouns that may refer, with what agreement and matching need. */
#pragma once

#include "data/parse/parse.h"

typedef enum {
    IQ_PERSONAL,    /* of the third person, but not "es" */
    IQ_POSSESSIVE,  /* likewise */
    IQ_SPEECH_ROLE, /* "ich", "wir", "unser" */
    IQ_DEMONSTRATIVE,
    IQ_NEUTRAL, /* "es", "das", "damit", which seldom refer to a noun phrase */
    IQ_PROPER,
    IQ_DEFINITE,
    IQ_POINTED, /* "dieses Gesetz" */
    IQ_INDEFINITE,
    IQ_BARE,
} IqMarkableKind;

typedef struct {
    IqRange tokens;
    int head;
    IqMarkableKind kind;
    unsigned readings; /* the bits of the genders that it may have in the singular, and IQ_PLURAL */
    IqRange name;      /* its own proper name, which may stand in apposition; or empty */
    bool is_coordination, is_quoted;
} IqMarkable;

static inline const IqMarkable *iq_markable(const GArray *markables, int index)
{
    return &g_array_index(markables, IqMarkable, index);
}

static inline bool iq_is_pronoun(const IqMarkable *markable)
{
    return markable->kind < IQ_PROPER;
}

/* The named entity that holds a word; outside any, the word and the proper nouns beside it. */
IqRange iq_name_around(const IqParse *parse, int word);
/* In order of their first words, the longer first. In some corpora a mention holds its preposition.
 */
GArray *iq_markables_find(const IqParse *parse, bool with_prepositions);
