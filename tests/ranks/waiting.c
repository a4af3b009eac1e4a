/* A rank that waits says for whom, and not for ever. */
#include "tests/support/program.h"
#include "tests/support/server.h"

#define ARTICLE TEST_SOURCE_FOLDER "/examples/article.txt"

/* What srun sets for a task of a step on one node. */
static const char *slurm_step(int tasks)
{
    g_autoptr(Server) port_holder = test_server_start();
    return test_keep(g_strdup_printf("export SLURM_STEP_NUM_TASKS=%d MASTER_PORT=%s;", tasks,
                                     strrchr(port_holder->url, ':') + 1));
}

TEST(an_interactive_slurm_shell_is_told_who_is_awaited_and_how_to_work_alone)
{
    Outcome outcome = test_shell("%s INQUIT_MEETING_SECONDS=1 inquit predict --device cpu " ARTICLE,
                                 slurm_step(4));
    CHECK(outcome.status == 1);
    CHECK_CONTAINS(outcome.err, "waiting up to 1 s for ranks 1, 2, 3 of 4 at 127.0.0.1:");
    CHECK_CONTAINS(outcome.err, "to work alone, unset SLURM_STEP_NUM_TASKS");
    CHECK_CONTAINS(outcome.err, "ranks 1, 2, 3 did not come within 1 s");
    REFUSED(2, "INQUIT_MEETING_SECONDS must be a whole number",
            "%s INQUIT_MEETING_SECONDS=soon inquit predict --device cpu " ARTICLE, slurm_step(4));
}

TEST(a_rank_that_lives_but_is_blocked_is_named_and_given_up)
{
    Outcome outcome =
        test_shell("%s export INQUIT_PATIENCE_SECONDS=1; mkfifo never; "
                   "SLURM_PROCID=1 inquit train --device cpu never 2> /dev/null & "
                   "inquit train --device cpu " TEST_SOURCE_FOLDER "/configs/quickstart.json; "
                   "status=$?; kill -9 $!; exit $status",
                   slurm_step(2));
    CHECK(outcome.status == 1);
    CHECK_CONTAINS(outcome.err, "still waiting for rank 1, which is busy or blocked");
    CHECK_CONTAINS(outcome.err, "error: rank 1 has kept the others waiting");
}
