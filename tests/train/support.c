#include "tests/train/support.h"

int steps_left;

static bool stop_when_due(bool listening)
{
    return listening && steps_left > 0 && --steps_left == 0;
}

const char *train_with(const char *path, const char *assignments, bool resume)
{
    g_auto(GStrv) list = g_strsplit(assignments, " ", -1);
    IqConfig config;
    return iq_config_load(&config, path, (const char *const *)list, ERROR)
               ? test_keep(iq_run(&config, &(IqRunOptions){AT_CPU, resume, stop_when_due}, ERROR))
               : NULL;
}
