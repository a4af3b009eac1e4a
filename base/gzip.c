#include "base/gzip.h"

#include <glib.h>
#include <stdbool.h>
#include <unistd.h>
#include <zlib.h>

enum {
    MEMBER_BYTES = 1 << 20
};

typedef struct {
    FILE *target;
    char buffer[MEMBER_BYTES];
} Packer;

/* A gzip file is a row of members, each packed by itself. */
static ssize_t write_member(void *cookie, const char *data, size_t size)
{
    const Packer *packer = cookie;
    gzFile member = gzdopen(dup(fileno(packer->target)), "wb");
    bool is_written = member && gzfwrite(data, 1, size, member) == size;
    return gzclose(member) == Z_OK && is_written ? (ssize_t)size : 0;
}

static int release(void *cookie)
{
    g_free(cookie);
    return 0;
}

FILE *iq_gzip_stream(FILE *target)
{
    Packer *packer = g_new(Packer, 1);
    packer->target = target;
    FILE *stream =
        fopencookie(packer, "w", (cookie_io_functions_t){.write = write_member, .close = release});
    setvbuf(stream, packer->buffer, _IOFBF, sizeof packer->buffer);
    return stream;
}
