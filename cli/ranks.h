/* Starts the ranks of a command, or finds its place among those that torchrun or srun has started.
 */
#pragma once

#include "base/error.h"
#include "tch/group.h"

/* With `count` above 0, forks that many ranks, and returns only in those. Then joins the group that
 * the environment describes; `*group` is NULL if it describes none. `device_name` is the user's. */
bool ranks_start(int count, const char *device_name, int threads, int *device, AtGroup **group,
                 GError **error);
/* Leaves the group, if there is one. */
void ranks_finish(bool ok);
