#include "base/byte_source.h"

#include "base/file.h"

#include <fcntl.h>
#include <unistd.h>
#include <zlib.h>

enum {
    BLOCK = 1 << 16,
    MOST_GROWTH = 4, /* from a byte to UTF-8 */
    NOT_UTF8 = 0xFF,
};

struct IqByteSource {
    int descriptor;
    gzFile packed; /* or NULL */
    gint64 bytes;
    bool is_drained;

    char *encoding; /* NULL if nothing is converted */
    GIConv converter;
    size_t unit; /* the bytes of a space */
    GString *unconverted;
};

static size_t size_in(const char *encoding, const char *text)
{
    gsize size = 0;
    g_free(g_convert(text, -1, encoding, "UTF-8", NULL, &size, NULL));
    return size;
}

bool iq_check_encoding(const char *encoding, GError **error)
{
    return size_in(encoding, " ") > 0 ||
           iq_fail(error, IQ_ERROR_USAGE, "there is no encoding \"%s\"; `iconv -l` lists them",
                   encoding);
}

static void start_converting(IqByteSource *source, const char *encoding)
{
    source->encoding = g_strdup(encoding);
    source->converter = g_iconv_open("UTF-8", encoding);
    source->unit = size_in(encoding, "  ") - size_in(encoding, " ");
}

static void stop_converting(IqByteSource *source)
{
    if (source->encoding)
        g_iconv_close(source->converter);
    g_clear_pointer(&source->encoding, g_free);
}

IqByteSource *iq_byte_source_open(const char *path, const char *encoding, GError **error)
{
    if (encoding && !iq_check_encoding(encoding, error))
        return NULL;
    int descriptor = g_str_equal(path, "-") ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                            : open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        iq_set_errno_error(error, "read", path);
        return NULL;
    }
    IqByteSource *source = g_new(IqByteSource, 1);
    *source = (IqByteSource){descriptor, iq_is_gzip(path) ? gzdopen(descriptor, "rb") : NULL,
                             .unconverted = g_string_new(NULL)};
    if (encoding)
        start_converting(source, encoding);
    return source;
}

void iq_byte_source_free(IqByteSource *source)
{
    if (!source)
        return;
    if (source->packed)
        gzclose(source->packed);
    else
        close(source->descriptor);
    stop_converting(source);
    g_string_free(source->unconverted, TRUE);
    g_free(source);
}

static bool read_block(IqByteSource *source, GString *bytes, GError **error)
{
    size_t kept = bytes->len;
    char *room = g_string_set_size(bytes, kept + BLOCK)->str + kept;
    ssize_t size = source->packed ? gzread(source->packed, room, BLOCK)
                                  : TEMP_FAILURE_RETRY(read(source->descriptor, room, BLOCK));
    int cause = errno, status = size < 0 ? Z_ERRNO : Z_OK;
    g_string_truncate(bytes, kept + MAX(size, 0));
    source->bytes += MAX(size, 0);
    source->is_drained = size <= 0;
    if (source->packed && source->is_drained)
        gzerror(source->packed, &status);
    if (status == Z_ERRNO)
        return iq_fail(error, IQ_ERROR_IO, "cannot read on: %s", g_strerror(cause));
    return status == Z_OK || iq_fail_input(error, "cannot read on: the packed file is %s",
                                           status == Z_BUF_ERROR ? "cut short" : "damaged");
}

static void convert(IqByteSource *source, GString *text)
{
    char *in = source->unconverted->str;
    for (gsize left = source->unconverted->len; left > 0;) {
        gsize kept = text->len, room = MOST_GROWTH * (left + MOST_GROWTH);
        char *out = g_string_set_size(text, kept + room)->str + kept;
        int cause = g_iconv(source->converter, &in, &left, &out, &room) == (gsize)-1 ? errno : 0;
        g_string_truncate(text, out - text->str);
        if (cause == EINVAL && !source->is_drained)
            break;
        if (cause == EINVAL || cause == EILSEQ) {
            g_string_append_c(text, (char)NOT_UTF8);
            in += MIN(left, source->unit);
            left -= MIN(left, source->unit);
        }
    }
    g_string_erase(source->unconverted, 0, in - source->unconverted->str);
}

bool iq_byte_source_read(IqByteSource *source, GString *text, GError **error)
{
    for (size_t kept = text->len; text->len == kept && !source->is_drained;) {
        bool is_first = source->bytes == 0;
        GString *bytes = source->encoding ? source->unconverted : text;
        if (!read_block(source, bytes, error))
            return false;
        if (source->encoding && is_first && g_str_has_prefix(bytes->str, "\uFEFF")) {
            /* The file says that it is UTF-8; the option is for its neighbours. */
            stop_converting(source);
            g_string_append_len(text, bytes->str, (gssize)bytes->len);
        } else if (source->encoding) {
            convert(source, text);
        }
    }
    return true;
}

const char *iq_byte_source_encoding(const IqByteSource *source)
{
    return source->encoding;
}

gint64 iq_byte_source_progress(const IqByteSource *source)
{
    return source->packed ? gzoffset(source->packed) : source->bytes;
}
