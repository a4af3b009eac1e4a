#include "linearize/align.h"
#include "tests/support/test.h"

static const char *align(const char *source, const char *output)
{
    enum {
        MOST = 16
    };
    int from[MOST] = {0}, to[MOST] = {0}, positions[MOST], count = (int)strlen(output);
    for (int i = 0; source[i]; i++)
        from[i] = (guchar)source[i];
    for (int j = 0; j < count; j++)
        to[j] = (guchar)output[j];
    iq_align(from, (int)strlen(source), to, count, (bool[MOST]){false}, positions);
    char *digits = g_strnfill(count, '-');
    for (int j = 0; j < count; j++)
        if (positions[j] >= 0)
            digits[j] = (char)('0' + positions[j]);
    return test_keep(digits);
}

TEST(one_long_gap_beats_several_short_ones)
{
    CHECK_TEXT(align("axbxxabc", "abc"), "567");
    CHECK_TEXT(align("abxxxxcd", "abcd"), "0167");
}

TEST(invented_pieces_are_skipped_or_paired)
{
    CHECK_TEXT(align("abcd", "abZcd"), "01-23");
    CHECK_TEXT(align("abcd", "aZcd"), "0123");
    CHECK_TEXT(align("", "a"), "-");
}
