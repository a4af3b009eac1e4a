#include "base/file.h"

#include "base/array.h"

#include <fcntl.h>
#include <ftw.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

#define TEMPORARY_PREFIX ".inquit-"

enum {
    OPEN_FOLDERS = 16
};

struct IqOutput {
    char *path;
    char *temporary; /* NULL once renamed, and for devices */
    FILE *stream;
};

static FILE *open_temporary(IqOutput *output)
{
    /* Renaming over a symbolic link would replace the link and leave its target stale. */
    char *target = realpath(output->path, NULL);
    if (target) {
        g_free(output->path);
        output->path = g_strdup(target);
        free(target);
    }
    g_autofree char *folder = g_path_get_dirname(output->path);
    g_autofree char *temporary = g_build_filename(folder, TEMPORARY_PREFIX "XXXXXX", NULL);
    int descriptor = g_mkstemp_full(temporary, O_WRONLY | O_CLOEXEC, 0666);
    if (descriptor < 0)
        return NULL;
    output->temporary = g_steal_pointer(&temporary);
    return fdopen(descriptor, "wb");
}

IqOutput *iq_output_open(const char *path, GError **error)
{
    if (!iq_make_parent(path, error))
        return NULL;
    g_autoptr(IqOutput) output = g_new0(IqOutput, 1);
    output->path = g_strdup(path);
    GStatBuf status;
    bool special = g_stat(path, &status) == 0 && !S_ISREG(status.st_mode);
    output->stream = special ? fopen(path, "wb") : open_temporary(output);
    if (!output->stream) {
        iq_set_errno_error(error, "write", path);
        return NULL;
    }
    return g_steal_pointer(&output);
}

FILE *iq_output_stream(IqOutput *output)
{
    return output->stream;
}

const char *iq_output_temporary_path(const IqOutput *output)
{
    return output->temporary;
}

bool iq_output_commit_as(IqOutput *output, const char *path, GError **error)
{
    if (fflush(output->stream) != 0 || ferror(output->stream))
        return iq_fail_errno(error, "write", path);
    if (!output->temporary)
        return true;
    if (fsync(fileno(output->stream)) != 0 || g_rename(output->temporary, path) != 0)
        return iq_fail_errno(error, "write", path);
    g_clear_pointer(&output->temporary, g_free);
    return true;
}

bool iq_output_commit(IqOutput *output, GError **error)
{
    return iq_output_commit_as(output, output->path, error);
}

void iq_output_free(IqOutput *output)
{
    if (!output)
        return;
    if (output->stream)
        fclose(output->stream);
    if (output->temporary)
        g_unlink(output->temporary);
    g_free(output->temporary);
    g_free(output->path);
    g_free(output);
}

bool iq_write_file(const char *path, const void *data, size_t size, GError **error)
{
    g_autoptr(IqOutput) output = iq_output_open(path, error);
    if (!output)
        return false;
    if (size > 0)
        fwrite(data, 1, size, output->stream);
    return iq_output_commit(output, error);
}

bool iq_write_text(const char *folder, const char *name, const char *text, GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return iq_write_file(path, text, strlen(text), error);
}

GBytes *iq_map_file(const char *path, GError **error)
{
    g_autoptr(FILE) stream = fopen(path, "rb");
    if (!stream) {
        iq_set_errno_error(error, "read", path);
        return NULL;
    }
    g_autoptr(GMappedFile) file = g_mapped_file_new_from_fd(fileno(stream), FALSE, error);
    if (!file) {
        g_prefix_error(error, "%s: ", path);
        return NULL;
    }
    return g_mapped_file_get_bytes(file);
}

GPtrArray *iq_read_lines(const char *path, GError **error)
{
    g_autofree char *text = NULL;
    gsize size = 0;
    if (!g_file_get_contents(path, &text, &size, error))
        return NULL;
    const char *line = text + (g_str_has_prefix(text, "\uFEFF") ? strlen("\uFEFF") : 0), *bad;
    if (!g_utf8_validate_len(text, size, &bad)) {
        iq_fail_input(error, "%s: byte %td is not UTF-8", path, bad - text);
        return NULL;
    }
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    for (const char *end; *line; line = end + (*end == '\n')) {
        end = line + strcspn(line, "\r\n");
        g_ptr_array_add(lines, g_strndup(line, end - line));
        end += *end == '\r';
    }
    return lines;
}

bool iq_file_exists(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

bool iq_make_folder(const char *path, GError **error)
{
    return g_mkdir_with_parents(path, 0777) == 0 || iq_fail_errno(error, "create", path);
}

bool iq_make_parent(const char *path, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    return iq_make_folder(folder, error);
}

FILE *iq_lock_folder(const char *path, GError **error)
{
    if (!iq_make_folder(path, error))
        return NULL;
    g_autoptr(FILE) lock = fopen(path, "re");
    if (!lock)
        iq_set_errno_error(error, "open", path);
    /* Some cluster file systems have no locks; that must not stop a run. */
    else if (flock(fileno(lock), LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK)
        return g_steal_pointer(&lock);
    else
        iq_fail(error, IQ_ERROR_IO, "%s is in use by another run", path);
    return NULL;
}

GPtrArray *iq_list_folder(const char *path, GError **error)
{
    g_autoptr(GDir) folder = g_dir_open(path, 0, error);
    if (!folder)
        return NULL;
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    for (const char *name; (name = g_dir_read_name(folder));)
        if (name[0] != '.')
            g_ptr_array_add(names, g_strdup(name));
    g_ptr_array_sort(names, iq_compare_strings);
    return names;
}

static bool add_files(GPtrArray *files, const char *folder, bool (*wanted)(const char *path),
                      GError **error)
{
    g_autoptr(GPtrArray) names = iq_list_folder(folder, error);
    for (int i = 0; names && i < iq_len(names); i++) {
        g_autofree char *path = g_build_filename(folder, names->pdata[i], NULL);
        if (!g_file_test(path, G_FILE_TEST_IS_DIR)) {
            if (wanted(path))
                g_ptr_array_add(files, g_steal_pointer(&path));
        } else if (g_file_test(path, G_FILE_TEST_IS_SYMLINK)) {
            g_warning("%s is a link to a folder, and was not followed", path);
        } else if (!add_files(files, path, wanted, NULL)) {
            g_ptr_array_add(files, g_steal_pointer(&path)); /* whoever opens it will report it */
        }
    }
    return names != NULL;
}

GPtrArray *iq_list_files(const char *path, bool (*wanted)(const char *path), GError **error)
{
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
    if (!g_file_test(path, G_FILE_TEST_IS_DIR))
        g_ptr_array_add(files, g_strdup(path));
    else if (!add_files(files, path, wanted, error))
        return NULL;
    return g_steal_pointer(&files);
}

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status,
                        G_GNUC_UNUSED int kind, G_GNUC_UNUSED struct FTW *walk)
{
    return g_remove(path);
}

void iq_remove_tree(const char *path)
{
    nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

static int remove_temporary(const char *path, G_GNUC_UNUSED const struct stat *status, int kind,
                            struct FTW *walk)
{
    if (kind == FTW_F && g_str_has_prefix(path + walk->base, TEMPORARY_PREFIX))
        g_unlink(path);
    return 0;
}

void iq_remove_temporaries(const char *path)
{
    nftw(path, remove_temporary, OPEN_FOLDERS, FTW_PHYS);
}

bool iq_check_vacant(const char *path, GError **error)
{
    g_autoptr(GDir) existing = g_dir_open(path, 0, NULL);
    return (existing ? !g_dir_read_name(existing) : !g_file_test(path, G_FILE_TEST_EXISTS)) ||
           iq_fail(error, IQ_ERROR_IO, "%s already exists; remove it or choose another folder",
                   path);
}

bool iq_new_folder_open(IqNewFolder *folder, const char *path, GError **error)
{
    *folder = (IqNewFolder){g_canonicalize_filename(path, NULL)};
    g_autofree char *temporary = g_strconcat(folder->path, ".XXXXXX", NULL);
    if (!iq_check_vacant(path, error) || !iq_make_parent(temporary, error))
        return false;
    if (!g_mkdtemp_full(temporary, 0777))
        return iq_fail_errno(error, "create", path);
    folder->temporary = g_steal_pointer(&temporary);
    return true;
}

bool iq_new_folder_commit(IqNewFolder *folder, GError **error)
{
    if (g_rename(folder->temporary, folder->path) != 0)
        return iq_fail_errno(error, "create", folder->path);
    g_clear_pointer(&folder->temporary, g_free);
    return true;
}

void iq_new_folder_clear(IqNewFolder *folder)
{
    if (folder->temporary)
        iq_remove_tree(folder->temporary);
    g_free(folder->temporary);
    g_free(folder->path);
}

bool iq_has_extension(const char *path, const char *extension)
{
    const char *dot = strrchr(path, '.');
    return dot && g_ascii_strcasecmp(dot, extension) == 0;
}

char *iq_extension(const char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    if (iq_is_gzip(name))
        *strrchr(name, '.') = '\0';
    const char *dot = strrchr(name, '.');
    return g_ascii_strdown(dot ? dot : "", -1);
}

bool iq_has_packed_extension(const char *path, const char *extension)
{
    g_autofree char *found = iq_extension(path);
    return g_str_equal(found, extension);
}
