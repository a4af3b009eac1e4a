/* Which of the names in a document have one bearer. */
#pragma once

#include "data/document.h"

/* A place where a name stands, without its titles. */
typedef struct {
    IqRange tokens;
    IqKind kind;
    int entity; /* an index */
} IqMention;

static inline GArray *iq_mentions_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(IqMention));
}

static inline IqMention *iq_mention_at(const GArray *mentions, int index)
{
    return &g_array_index(mentions, IqMention, index);
}

/* Puts them in text order. Of those that overlap, the first and longest stays. */
void iq_mentions_sort(GArray *mentions);
/* The index of the first that ends behind `token`, among sorted ones; else their number. */
int iq_mentions_search(const GArray *mentions, int token);

/* The entities of sorted mentions, each of which gets its entity and that one's kind. An entity's
 * gender is only a guess, which pronouns near its name have a part in. Takes linear time. */
GPtrArray *iq_entities_gather(const IqDocument *document, GArray *mentions);
