#include "data/ranges.h"

GArray *iq_ranges_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(IqRange));
}

void iq_ranges_add(GArray *ranges, IqRange range)
{
    if (range.end <= range.begin)
        return;
    /* Search from the end, where nearly every range is added. */
    int after = iq_len(ranges);
    while (after > 0 && iq_range_at(ranges, after - 1).begin > range.end)
        after--;
    int first = after;
    while (first > 0 && iq_range_at(ranges, first - 1).end >= range.begin) {
        IqRange met = iq_range_at(ranges, --first);
        range = (IqRange){MIN(range.begin, met.begin), MAX(range.end, met.end)};
    }
    if (first < after)
        g_array_remove_range(ranges, first, after - first);
    g_array_insert_val(ranges, first, range);
}

void iq_ranges_add_within(GArray *ranges, const GArray *more, IqRange window)
{
    for (int i = 0; i < iq_len(more); i++)
        iq_ranges_add(ranges, iq_range_intersect(iq_range_at(more, i), window));
}

int iq_ranges_size(const GArray *ranges)
{
    int size = 0;
    for (int i = 0; ranges && i < iq_len(ranges); i++)
        size += iq_range_size(iq_range_at(ranges, i));
    return size;
}

int iq_ranges_overlap(const GArray *a, const GArray *b)
{
    int shared = 0;
    for (int i = 0, j = 0; a && b && i < iq_len(a) && j < iq_len(b);) {
        IqRange left = iq_range_at(a, i), right = iq_range_at(b, j);
        shared += iq_range_size(iq_range_intersect(left, right));
        if (left.end < right.end)
            i++;
        else
            j++;
    }
    return shared;
}

bool iq_ranges_equal(const GArray *a, const GArray *b)
{
    int size = iq_ranges_size(a);
    return size == iq_ranges_size(b) && size == iq_ranges_overlap(a, b);
}

double iq_ranges_similarity(const GArray *a, const GArray *b)
{
    double shared = iq_ranges_overlap(a, b);
    return shared > 0 ? shared / (iq_ranges_size(a) - shared + iq_ranges_size(b)) : 0;
}

IqRange iq_ranges_extent(const GArray *ranges)
{
    return (IqRange){iq_range_at(ranges, 0).begin, iq_range_at(ranges, iq_len(ranges) - 1).end};
}
