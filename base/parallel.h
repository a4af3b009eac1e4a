/* Shares the process's cores among nested loops. A thread lasts no longer than its loop, so there
 * is no pool that a child of fork could miss. */
#pragma once

#include <glib.h>

/* Holds a GMutex until the block ends. */
#define IQ_LOCK(mutex) G_GNUC_UNUSED g_autoptr(GMutexLocker) lock_ = g_mutex_locker_new(mutex)

/* How many threads may compute at once; by default, one for each core. Set it before any does. */
void iq_set_threads(int count);
int iq_threads(void);

/* Calls `task` with each index below `count`: on this thread, and on a further one for each core
 * that is or becomes idle. */
void iq_parallel_for(int count, void (*task)(int index, void *context), void *context);
