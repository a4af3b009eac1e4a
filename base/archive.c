#include "base/archive.h"

#include <archive.h>
#include <archive_entry.h>

typedef struct archive Archive;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Archive, archive_read_free)

static bool fail_damaged(Archive *reader, GError **error)
{
    const char *cause = archive_error_string(reader);
    return iq_fail_input(error, "the archive is truncated or damaged (%s)",
                         cause ? cause : "it ends too early");
}

static GBytes *read_entry(Archive *reader, size_t size, GError **error)
{
    g_autofree char *data = g_malloc(size + 1);
    size_t filled = 0;
    la_ssize_t count;
    /* Reading past the end is what makes libarchive verify the checksum. */
    while (filled <= size &&
           (count = archive_read_data(reader, data + filled, size + 1 - filled))) {
        if (count < 0) {
            fail_damaged(reader, error);
            return NULL;
        }
        filled += count;
    }
    if (filled != size) {
        fail_damaged(reader, error);
        return NULL;
    }
    return g_bytes_new_take(g_steal_pointer(&data), size);
}

bool iq_archive_read(GBytes *archive, gint64 max_size, IqArchiveVisitor *visit, void *context,
                     GError **error)
{
    g_autoptr(Archive) reader = archive_read_new();
    archive_read_support_filter_gzip(reader);
    archive_read_support_filter_xz(reader);
    archive_read_support_format_tar(reader);
    archive_read_support_format_zip_seekable(reader);
    gsize size = 0;
    const void *data = g_bytes_get_data(archive, &size);
    if (archive_read_open_memory(reader, data, size) != ARCHIVE_OK)
        return fail_damaged(reader, error);

    struct archive_entry *entry;
    int status;
    /* A warning only says that the locale cannot spell a name; its bytes are still right. */
    while ((status = archive_read_next_header(reader, &entry)) == ARCHIVE_OK ||
           status == ARCHIVE_WARN) {
        const char *name = archive_entry_pathname(entry);
        if (!name || archive_entry_filetype(entry) != AE_IFREG)
            continue;
        if (archive_entry_size(entry) < 0 || archive_entry_size(entry) > max_size)
            return iq_fail_input(error, "%s in the archive claims an impossible size", name);
        g_autoptr(GBytes) content = read_entry(reader, archive_entry_size(entry), error);
        if (!content || !visit(name, content, context, error))
            return false;
    }
    return status == ARCHIVE_EOF || fail_damaged(reader, error);
}
