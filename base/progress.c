#include "base/progress.h"

static IqProgressHandler *current_handler;

void iq_progress_set_handler(IqProgressHandler *handler)
{
    current_handler = handler;
}

void iq_progress(const char *task, gint64 done, gint64 total, const char *detail)
{
    if (current_handler)
        current_handler(task, done, total, detail);
}

double iq_seconds(void)
{
    return (double)g_get_monotonic_time() / G_USEC_PER_SEC;
}
