/* Tells whether files have changed, wherever they lie now. */
#pragma once

#include "base/error.h"

/* Some hex digits for the content of `paths`, which end with NULL. A folder stands for the files
 * directly in it that `wanted` accepts. */
char *iq_fingerprint(const char *const *paths, bool (*wanted)(const char *path), GError **error);
