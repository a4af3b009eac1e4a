#include "metrics/names/overlap.h"

typedef struct {
    IqRange extent;
    int index;
} Place;

static GArray *places_of(const GPtrArray *sets)
{
    GArray *places = g_array_sized_new(FALSE, FALSE, sizeof(Place), sets->len);
    for (int i = 0; i < iq_len(sets); i++)
        g_array_append_vals(places, &(Place){iq_ranges_extent(sets->pdata[i]), i}, 1);
    G_STATIC_ASSERT(offsetof(Place, extent.begin) == 0);
    g_array_sort(places, iq_compare_ints);
    return places;
}

/* Past the last place comes one that no other reaches. */
static Place place_at(const GArray *places, int index)
{
    return index < iq_len(places) ? g_array_index(places, Place, index)
                                  : (Place){{G_MAXINT, G_MAXINT}};
}

typedef struct {
    const GPtrArray *sets, *others;
    int *best;
    double *similarity;
} Search;

static void compare(Search *search, int set, int other)
{
    double similarity =
        iq_ranges_similarity(search->sets->pdata[set], search->others->pdata[other]);
    if (similarity > search->similarity[set] ||
        (similarity == search->similarity[set] && other < search->best[set])) {
        search->similarity[set] = similarity;
        search->best[set] = other;
    }
}

int *iq_best_overlaps(const GPtrArray *sets, const GPtrArray *others)
{
    g_autofree double *similarity = g_new0(double, sets->len + 1);
    Search search = {sets, others, g_new(int, sets->len + 1), similarity};
    for (int i = 0; i < iq_len(sets); i++)
        search.best[i] = -1;
    /* Whichever begins first meets all of the other side that begin before its end. */
    g_autoptr(GArray) left = places_of(sets), right = places_of(others);
    for (int l = 0, r = 0; l < iq_len(left) && r < iq_len(right);) {
        Place set = place_at(left, l), other = place_at(right, r);
        if (set.extent.begin <= other.extent.begin) {
            for (int k = r; place_at(right, k).extent.begin < set.extent.end; k++)
                compare(&search, set.index, place_at(right, k).index);
            l++;
        } else {
            for (int k = l; place_at(left, k).extent.begin < other.extent.end; k++)
                compare(&search, place_at(left, k).index, other.index);
            r++;
        }
    }
    return search.best;
}
