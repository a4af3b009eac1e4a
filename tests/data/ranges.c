#include "data/ranges.h"
#include "tests/support/test.h"

static guint64 add_random(GArray *ranges, GRand *random)
{
    guint64 bits = 0;
    for (int count = g_rand_int_range(random, 0, 8); count > 0; count--) {
        int begin = g_rand_int_range(random, 0, 50), size = g_rand_int_range(random, 0, 10);
        iq_ranges_add(ranges, (IqRange){begin, begin + size});
        bits |= ((1ULL << size) - 1) << begin;
    }
    return bits;
}

TEST(ranges_behave_like_bit_sets)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 1000; round++) {
        g_autoptr(GArray) a = iq_ranges_new(), b = iq_ranges_new();
        guint64 a_bits = add_random(a, random), b_bits = add_random(b, random);
        CHECK(iq_ranges_size(a) == __builtin_popcountll(a_bits));
        CHECK(iq_len(a) == __builtin_popcountll(a_bits & ~(a_bits << 1)));
        CHECK(iq_ranges_overlap(a, b) == __builtin_popcountll(a_bits & b_bits));
        CHECK(iq_ranges_equal(a, b) == (a_bits == b_bits));
    }
}
