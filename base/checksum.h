/* Feeds values to a GChecksum so that different sequences of values never give the same bytes. */
#pragma once

#include <glib.h>
#include <string.h>

static inline void iq_checksum_int(GChecksum *checksum, gint64 value)
{
    g_checksum_update(checksum, (const guchar *)&value, sizeof value);
}

static inline void iq_checksum_data(GChecksum *checksum, const void *data, size_t size)
{
    iq_checksum_int(checksum, (gint64)size);
    if (size > 0)
        g_checksum_update(checksum, data, (gssize)size);
}

static inline void iq_checksum_string(GChecksum *checksum, const char *text)
{
    iq_checksum_data(checksum, text, text ? strlen(text) : 0);
}
