#include "data/nesting.h"

typedef struct {
    IqRange extent;
    const GArray *tokens;
    int index, size;
} Quote;

static int compare_starts(const void *a, const void *b)
{
    return iq_compare(((const Quote *)a)->extent.begin, ((const Quote *)b)->extent.begin);
}

static bool is_outer(const Quote *a, const Quote *b)
{
    return a->size != b->size ? a->size > b->size : a->index < b->index;
}

/* A model's spans are often off by a word, so a part of the inner quote may stick out. */
static void compare(const Quote *a, const Quote *b, const Quote **holders)
{
    const Quote *outer = is_outer(a, b) ? a : b, *inner = outer == a ? b : a;
    const Quote **holder = &holders[inner->index];
    if (2 * iq_ranges_overlap(outer->tokens, inner->tokens) > inner->size &&
        (!*holder || is_outer(*holder, outer)))
        *holder = outer;
}

int *iq_groups_holders(const GPtrArray *groups)
{
    int count = iq_len(groups);
    g_autofree Quote *quotes = g_new(Quote, count + 1);
    for (int g = 0; g < count; g++) {
        const GArray *tokens = iq_group_quote(groups->pdata[g]);
        quotes[g] = (Quote){iq_ranges_extent(tokens), tokens, g, iq_ranges_size(tokens)};
    }
    qsort(quotes, count, sizeof *quotes, compare_starts);
    g_autofree const Quote **holders = g_new0(const Quote *, count);
    for (int a = 0; a < count; a++)
        for (int b = a + 1; b < count && quotes[b].extent.begin < quotes[a].extent.end; b++)
            compare(&quotes[a], &quotes[b], holders);
    int *indices = g_new(int, count);
    for (int g = 0; g < count; g++)
        indices[g] = holders[g] ? holders[g]->index : -1;
    return indices;
}
