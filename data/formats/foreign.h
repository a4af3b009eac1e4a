/* Files that users bring and inquit does not read. Each is refused with the way to convert it. */
#pragma once

#include "base/error.h"

/* Fail if the extension, or the first bytes, show such a file. */
bool iq_refuse_foreign_name(const char *path, GError **error);
bool iq_refuse_foreign_bytes(const char *name, const char *opening, size_t size, GError **error);
