/* The lines of a brat .ann file. */
#pragma once

#include "data/import/standoff.h"

/* Adds the items in `content`, which was read from `path`. */
bool brat_read_lines(IqImport *import, Standoff *standoff, const char *content, const char *path,
                     GError **error);
