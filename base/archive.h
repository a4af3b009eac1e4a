/* Reads the files in a zip or tar archive, compressed or not. */
#pragma once

#include "base/error.h"

typedef bool IqArchiveVisitor(const char *name, GBytes *content, void *context, GError **error);

/* Visits each regular file in turn. One that unpacks to more than `max_size` bytes is an error. */
bool iq_archive_read(GBytes *archive, gint64 max_size, IqArchiveVisitor *visit, void *context,
                     GError **error);
