/* torch.save does not compress, so its tensors can be used where they lie in the mapped file. */
#include "model/weights/weights.h"

#include <archive.h>
#include <archive_entry.h>

typedef struct archive Archive;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Archive, archive_read_free)

/* libarchive lends an uncompressed member as one block of its input, and checks the CRC at its end.
 */
static GBytes *borrow_member(Archive *reader, GBytes *file, size_t size)
{
    const void *block = NULL;
    size_t block_size = 0, file_size;
    la_int64_t position;
    uintptr_t start = (uintptr_t)g_bytes_get_data(file, &file_size), offset = 0;
    if (size > 0) {
        if (archive_read_data_block(reader, &block, &block_size, &position) != ARCHIVE_OK)
            return NULL;
        offset = (uintptr_t)block - start;
    }
    if (block_size != size || offset > file_size || size > file_size - offset)
        return NULL;
    int status;
    do
        status = archive_read_data_block(reader, &block, &block_size, &position);
    while (status == ARCHIVE_OK && block_size == 0);
    return status == ARCHIVE_EOF ? g_bytes_new_from_bytes(file, offset, size) : NULL;
}

bool iq_stored_zip_map(GBytes *file, GHashTable *members)
{
    g_autoptr(Archive) reader = archive_read_new();
    archive_read_support_format_zip_seekable(reader);
    if (archive_read_open_memory(reader, g_bytes_get_data(file, NULL), g_bytes_get_size(file)) !=
        ARCHIVE_OK)
        return false;
    struct archive_entry *entry;
    int status;
    while ((status = archive_read_next_header(reader, &entry)) == ARCHIVE_OK) {
        const char *name = archive_entry_pathname(entry);
        GBytes *content = name ? borrow_member(reader, file, archive_entry_size(entry)) : NULL;
        if (!content)
            return false;
        iq_release_pages(g_bytes_get_data(content, NULL), g_bytes_get_size(content));
        g_hash_table_insert(members, g_path_get_basename(name), content);
    }
    return status == ARCHIVE_EOF;
}
