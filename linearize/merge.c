/* Two windows see the same group if its quotes overlap in the stretch that both cover. The window
 * that has the group nearer its middle is believed there; outside, each adds what only it saw. */
#include "linearize/merge.h"

struct IqMerger {
    GPtrArray *settled; /* groups that no later window reaches */
    GPtrArray *open;
    int covered; /* the end of the last window */
};

typedef struct {
    int earlier, later;
    double likeness;
} Pair;

IqMerger *iq_merger_new(void)
{
    IqMerger *merger = g_new(IqMerger, 1);
    *merger = (IqMerger){iq_groups_new(), iq_groups_new(), 0};
    return merger;
}

static IqGroup *clip(const IqGroup *group, IqRange range)
{
    IqGroup *clipped = iq_group_new_like(group);
    iq_group_add_within(clipped, group, range);
    return clipped;
}

/* Zero if the quotes do not meet. Type and roles tell apart groups that share their quote. */
static double likeness(const IqGroup *a, const IqGroup *b)
{
    const double tie_break = 0.01;
    double result = iq_ranges_similarity(iq_group_quote(a), iq_group_quote(b));
    if (result == 0)
        return 0;
    result += a->type == b->type ? tie_break : 0;
    result -= a->parts->len != b->parts->len ? result * tie_break * tie_break : 0;
    for (int p = 1; p < iq_len(a->parts); p++) {
        const IqPart *role = iq_group_part(a, p);
        result += tie_break * iq_ranges_similarity(role->tokens, iq_group_find(b, role->name));
    }
    return result;
}

static int likest_first(const void *a, const void *b)
{
    return iq_compare(((const Pair *)b)->likeness, ((const Pair *)a)->likeness);
}

static GArray *list_pairs(const GPtrArray *earlier, const GPtrArray *later, IqRange shared)
{
    GArray *pairs = g_array_new(FALSE, FALSE, sizeof(Pair));
    g_autoptr(GPtrArray) clipped = iq_groups_new();
    for (int l = 0; l < iq_len(later); l++)
        g_ptr_array_add(clipped, clip(later->pdata[l], shared));
    for (int e = 0; e < iq_len(earlier); e++) {
        g_autoptr(IqGroup) group = clip(earlier->pdata[e], shared);
        for (int l = 0; l < iq_len(later); l++) {
            Pair pair = {e, l, likeness(group, clipped->pdata[l])};
            if (pair.likeness > 0)
                g_array_append_val(pairs, pair);
        }
    }
    g_array_sort(pairs, likest_first);
    return pairs;
}

static IqGroup *combine(const IqGroup *earlier, const IqGroup *later, IqRange shared)
{
    int room_after = shared.end - iq_group_extent(earlier).end;
    int room_before = iq_group_extent(later).begin - shared.begin;
    bool trust_earlier = room_after >= room_before;
    IqGroup *group = clip(trust_earlier ? earlier : later, shared);
    iq_group_add_within(group, earlier, (IqRange){0, shared.begin});
    iq_group_add_within(group, later, (IqRange){shared.end, G_MAXINT});
    return group;
}

/* Moves the groups whose quote ends by `limit` out of the way. */
static void settle(IqMerger *merger, int limit)
{
    for (int g = 0; g < iq_len(merger->open);)
        if (iq_ranges_extent(iq_group_quote(merger->open->pdata[g])).end <= limit)
            g_ptr_array_add(merger->settled, g_ptr_array_steal_index(merger->open, g));
        else
            g++;
}

void iq_merger_take(IqMerger *merger, IqRange window, GPtrArray *groups)
{
    IqRange shared = {window.begin, merger->covered};
    settle(merger, window.begin);
    g_autoptr(GArray) pairs = list_pairs(merger->open, groups, shared);
    g_autofree bool *earlier_paired = g_new0(bool, merger->open->len + 1);
    g_autofree bool *later_paired = g_new0(bool, groups->len + 1);
    for (int p = 0; p < iq_len(pairs); p++) {
        Pair pair = g_array_index(pairs, Pair, p);
        if (earlier_paired[pair.earlier] || later_paired[pair.later])
            continue;
        earlier_paired[pair.earlier] = later_paired[pair.later] = true;
        g_autoptr(IqGroup) earlier = merger->open->pdata[pair.earlier];
        merger->open->pdata[pair.earlier] = combine(earlier, groups->pdata[pair.later], shared);
    }
    for (int l = 0; l < iq_len(groups); l++)
        if (!later_paired[l])
            g_ptr_array_add(merger->open, g_steal_pointer(&groups->pdata[l]));
    g_ptr_array_unref(groups);
    merger->covered = window.end;
}

GPtrArray *iq_merger_finish(IqMerger *merger)
{
    GPtrArray *groups = merger->settled;
    g_ptr_array_extend_and_steal(groups, merger->open);
    iq_groups_sort(groups);
    g_free(merger);
    return groups;
}
