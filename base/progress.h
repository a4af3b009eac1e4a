/* The library never prints. It reports progress here, and notes and warnings through g_message and
 * g_warning; the program decides what to show. */
#pragma once

#include <glib.h>

/* `detail` may be NULL. A task is over when `done` reaches `total`; a `total` of 0 is unknown. */
typedef void IqProgressHandler(const char *task, gint64 done, gint64 total, const char *detail);

void iq_progress_set_handler(IqProgressHandler *handler);
void iq_progress(const char *task, gint64 done, gint64 total, const char *detail);

/* Seconds on a clock that never runs backwards. */
double iq_seconds(void);
