#include "tests/support/program.h"

TEST(label_studio_tasks_replace_earlier_ones_but_no_export)
{
    const char *convert = "inquit data convert " EXAMPLES("dev") " --format label-studio -o t.json";
    RUN("%s", convert);
    CHECK_CONTAINS(RUN("%s 2>&1", convert), "<View><Labels");
    test_write("t.json", test_read(TEST_SOURCE_FOLDER "/tests/data/label_studio_export.json"));
    REFUSED(2, "is no output of inquit", "%s", convert);
}
