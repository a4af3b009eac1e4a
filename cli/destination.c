#include "cli/destination.h"

#include "api/journal.h"
#include "base/gzip.h"
#include "cli/command.h"
#include "cli/own_files.h"

#include <libgen.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* An output, and the files beside it that a job may write. */
static const char *const suffixes[] = {"", IQ_PARTIAL_SUFFIX, IQ_PROGRESS_SUFFIX};

static bool is_file(const char *path, int standard, struct stat *status)
{
    return (g_str_equal(path, "-") ? fstat(standard, status) : stat(path, status)) == 0 &&
           S_ISREG(status->st_mode);
}

bool destination_spares(const char *path, const char *input, GError **error)
{
    struct stat read, written;
    bool is_standard = iq_is_standard_output(path);
    if (!is_file(input, STDIN_FILENO, &read))
        return true;
    for (size_t i = 0; i < (is_standard ? 1 : G_N_ELEMENTS(suffixes)); i++) {
        g_autofree char *file = g_strconcat(is_standard ? "-" : path, suffixes[i], NULL);
        if (is_file(file, STDOUT_FILENO, &written) && written.st_dev == read.st_dev &&
            written.st_ino == read.st_ino)
            return fail_usage(
                error, "%s is part of the input, and would be written to; choose another output",
                is_standard ? input : file);
    }
    return true;
}

/* With a slash at the end; NULL if there is no such file. */
static char *real_path(const char *path)
{
    g_autofree char *resolved = realpath(path, NULL);
    return g_strconcat(resolved, "/", NULL);
}

static bool lies_in(const char *path, const char *folder)
{
    g_autofree char *inner = real_path(path), *outer = real_path(folder);
    return inner && outer && g_str_has_prefix(inner, outer);
}

static bool check_inputs(const char *path, bool is_folder, char *const *inputs, GError **error)
{
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    g_autofree char *partial = g_strconcat(absolute, IQ_PARTIAL_SUFFIX, NULL);
    const char *existing = is_folder ? dirname(absolute) : path;
    for (; *inputs; inputs++)
        if (lies_in(existing, *inputs) || lies_in(*inputs, partial))
            return fail_usage(error, "%s is part of the input; choose another output",
                              lies_in(existing, *inputs) ? path : partial);
    return true;
}

bool destination_check(const char *path, bool is_folder, char *const *inputs, GError **error)
{
    if (iq_is_standard_output(path))
        return !is_folder || fail_usage(error, "this format needs a new folder; name it with -o");
    if (!is_folder && g_file_test(path, G_FILE_TEST_IS_DIR))
        return fail_usage(error, "%s is a folder; name a file with -o", path);
    if (!check_inputs(path, is_folder, inputs, error))
        return false;
    return is_folder || !g_file_test(path, G_FILE_TEST_IS_REGULAR) || is_own_file(path) ||
           fail_usage(error,
                      "%s is no output of inquit, so it is not replaced; remove it, or choose "
                      "another name",
                      path);
}

bool destination_open(Destination *destination, const char *path, bool is_folder,
                      char *const *inputs, GError **error)
{
    if (!destination_check(path, is_folder, inputs, error))
        return false;
    if (is_folder)
        return iq_new_folder_open(&destination->folder, path, error);
    if (!iq_is_standard_output(path) && !(destination->file = iq_output_open(path, error)))
        return false;
    destination->stream = destination->file ? iq_output_stream(destination->file) : stdout;
    if ((destination->is_packed = destination->file && iq_is_gzip(path)))
        destination->stream = iq_gzip_stream(destination->stream);
    return true;
}

bool destination_commit(Destination *destination, GError **error)
{
    if (destination->folder.temporary)
        return iq_new_folder_commit(&destination->folder, error);
    if (destination->is_packed && (fflush(destination->stream) != 0 || ferror(destination->stream)))
        return iq_fail_errno(error, "write", "the output");
    return !destination->file || iq_output_commit(destination->file, error);
}

void destination_clear(Destination *destination)
{
    if (destination->is_packed)
        fclose(destination->stream);
    iq_output_free(destination->file);
    iq_new_folder_clear(&destination->folder);
}
