/* The real corpora are no part of the project; see tests/unpack.cmake. */
#pragma once

#include "tests/support/program.h"

#define GERMAN TEST_CORPORA "/german-news"

static inline void need_corpora(void)
{
    if (!iq_file_exists(TEST_CORPORA, "german-news"))
        test_skip_suite("the corpora are not in $INQUIT_SHARED or ../shared");
}
