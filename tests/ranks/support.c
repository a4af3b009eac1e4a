#include "tests/ranks/support.h"

#include "base/array.h"

GArray *losses_of(const char *run)
{
    g_autofree char *path = g_build_filename(run, "log.jsonl", NULL);
    g_autoptr(GPtrArray) lines = OK(iq_read_lines(path, ERROR));
    GArray *losses = iq_floats_new(iq_len(lines));
    for (int i = 0; i < iq_len(lines); i++)
        iq_floats(losses)[i] = (float)test_number(lines->pdata[i], "loss");
    return losses;
}

void check_same_losses(const char *run, const char *other, int records)
{
    g_autoptr(GArray) expected = losses_of(run), found = losses_of(other);
    REQUIRE(iq_len(expected) == records && iq_len(found) == records);
    for (int i = 0; i < records; i++)
        CHECK_NEAR(iq_floats(found)[i] / iq_floats(expected)[i], 1, 1e-5);
}
