/* The links that a markable may have, to an earlier one or to none, and their features. Features
 * are hashed, so a change to any of them needs a new model format. */
#pragma once

#include "coref/markables.h"
#include "coref/prosody.h"

enum {
    IQ_FEATURE_SLOTS = 1 << 20,
    IQ_NO_ANTECEDENT = -1
};

typedef struct {
    bool with_prepositions;
    IqProsodyChoice prosody;
} IqCorefSettings;

typedef struct {
    int antecedent;
    IqRange features;
} IqLink;

typedef struct {
    GArray *links;    /* IqLink; the first has no antecedent, and the others recede */
    GArray *features; /* slots, which the links point into */
} IqChoices;

IqChoices iq_choices_new(void);
void iq_choices_clear(IqChoices *choices);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(IqChoices, iq_choices_clear)

static inline const IqLink *iq_link(const IqChoices *choices, int index)
{
    return &g_array_index(choices->links, IqLink, index);
}

typedef struct IqDiscourse IqDiscourse;

/* The parse is lent. */
IqDiscourse *iq_discourse_new(const IqParse *parse, IqCorefSettings settings);
void iq_discourse_free(IqDiscourse *discourse);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(IqDiscourse, iq_discourse_free)
const GArray *iq_discourse_markables(const IqDiscourse *discourse);
/* Replaces `choices` with those of one markable. Their number is bounded. */
void iq_discourse_choices(const IqDiscourse *discourse, int anaphor, IqChoices *choices);
