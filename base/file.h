/* Files that are either whole or absent, and folders. */
#pragma once

#include "base/error.h"

#include <stdio.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(FILE, fclose)

/* A file written under a temporary name. Freeing it before the commit leaves the path as it was. */
typedef struct IqOutput IqOutput;

/* Creates missing parent folders. A device or pipe is written directly, as it cannot be renamed. */
IqOutput *iq_output_open(const char *path, GError **error);
FILE *iq_output_stream(IqOutput *output);
/* For libraries that insist on opening the file themselves. */
const char *iq_output_temporary_path(const IqOutput *output);
/* Reports any failed write, then syncs and renames. */
bool iq_output_commit(IqOutput *output, GError **error);
/* The same, but to another path on the same file system. */
bool iq_output_commit_as(IqOutput *output, const char *path, GError **error);
void iq_output_free(IqOutput *output);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(IqOutput, iq_output_free)

bool iq_write_file(const char *path, const void *data, size_t size, GError **error);
/* Writes `folder`/`name`. */
bool iq_write_text(const char *folder, const char *name, const char *text, GError **error);

static inline bool iq_is_standard_output(const char *path)
{
    return !path || g_str_equal(path, "-");
}

/* Maps a file into memory. */
GBytes *iq_map_file(const char *path, GError **error);

/* The lines of a UTF-8 file, without their ends. */
GPtrArray *iq_read_lines(const char *path, GError **error);

bool iq_file_exists(const char *folder, const char *name);
bool iq_make_folder(const char *path, GError **error);
bool iq_make_parent(const char *path, GError **error);
/* Makes the folder, and keeps other runs out of it until the result is closed. */
FILE *iq_lock_folder(const char *path, GError **error);
/* The names in a folder, sorted, without hidden ones. */
GPtrArray *iq_list_folder(const char *path, GError **error);
/* The files under `path` that `wanted` accepts, in order; a `path` that is no folder lists itself.
 */
GPtrArray *iq_list_files(const char *path, bool (*wanted)(const char *path), GError **error);
void iq_remove_tree(const char *path);
/* Removes what killed writers have left of their IqOutput under a folder. */
void iq_remove_temporaries(const char *path);

/* A folder filled under a temporary name. Clearing it before the commit removes it. */
typedef struct {
    char *path, *temporary;
} IqNewFolder;

/* Both refuse a path that exists, unless it is an empty folder. */
bool iq_check_vacant(const char *path, GError **error);
bool iq_new_folder_open(IqNewFolder *folder, const char *path, GError **error);
bool iq_new_folder_commit(IqNewFolder *folder, GError **error);
void iq_new_folder_clear(IqNewFolder *folder);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(IqNewFolder, iq_new_folder_clear)

/* Ignores letter case. `extension` includes its dot. */
bool iq_has_extension(const char *path, const char *extension);

static inline bool iq_is_gzip(const char *path)
{
    return iq_has_extension(path, ".gz");
}

/* As iq_has_extension, with or without a last .gz. */
bool iq_has_packed_extension(const char *path, const char *extension);
/* In lower case, with its dot, and that before a last .gz; "" if there is none. */
char *iq_extension(const char *path);
