/* Coreference chains, and the bracket notation of CoNLL-2012. */
#pragma once

#include "base/error.h"
#include "data/ranges.h"

/* A GArray of these holds a document's chains. No two have the same tokens. */
typedef struct {
    IqRange tokens;
    int chain; /* from 0, without gaps */
} IqMention;

static inline GArray *iq_mentions_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(IqMention));
}

static inline IqMention iq_mention_at(const GArray *mentions, int index)
{
    return g_array_index(mentions, IqMention, index);
}

/* Sorts by tokens, the longer first; keeps the first of equal mentions; and numbers the chains in
 * the order of their first mentions. Returns the number of chains. */
int iq_mentions_settle(GArray *mentions);
/* The chain of the settled mention with these tokens, or -1. */
int iq_mentions_find(const GArray *mentions, IqRange tokens);

/* `cells` has one string such as "(3|(1)" for each token. On failure, `*bad` is the token. */
GArray *iq_mentions_read(const GPtrArray *cells, int *bad, GError **error);
/* The reverse, with "-" for a token at which nothing opens or closes. */
GPtrArray *iq_mentions_write(const GArray *mentions, int tokens);
