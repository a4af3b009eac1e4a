#include "tests/corpora/corpora.h"

static const char *census(const char *corpus)
{
    return RUN("inquit data convert '" TEST_CORPORA
               "/%s' -o out.jsonl && inquit data check --json out.jsonl",
               corpus);
}

/* The counts are those of the corpora's own files. */
TEST(the_importers_keep_every_quote)
{
    need_corpora();
    CHECK(test_number(census("spkatt-parliament/train"), "quotes.count") == 3242);
    CHECK(test_number(census("redewiedergabe"), "documents.count") == 838);
    CHECK(test_number(census("latin-seneca"), "documents.count") == 18);
    const char *citations =
        RUN("cat '" TEST_CORPORA "'/fr-litbank/*.ann | grep -c '^T[0-9]*.Citation '");
    CHECK(test_number(census("fr-litbank"), "quotes.count") == g_ascii_strtod(citations, NULL));
}
