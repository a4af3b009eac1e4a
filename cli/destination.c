#include "cli/destination.h"

#include "cli/command.h"

#include <libgen.h>
#include <stdlib.h>

/* With a slash at the end; NULL if there is no such file. */
static char *real_path(const char *path)
{
    g_autofree char *resolved = realpath(path, NULL);
    return g_strconcat(resolved, "/", NULL);
}

bool destination_check(const char *path, bool is_folder, char *const *inputs, GError **error)
{
    if (iq_is_standard_output(path))
        return !is_folder || fail_usage(error, "this format needs a new folder; name it with -o");
    if (!is_folder && g_file_test(path, G_FILE_TEST_IS_DIR))
        return fail_usage(error, "%s is a folder; name a file with -o", path);
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    g_autofree char *existing = real_path(is_folder ? dirname(absolute) : path);
    for (; existing && *inputs; inputs++) {
        g_autofree char *input = real_path(*inputs);
        if (input && g_str_has_prefix(existing, input))
            return fail_usage(error, "%s is part of the input; choose another output", path);
    }
    return true;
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
    return true;
}

bool destination_commit(Destination *destination, GError **error)
{
    if (destination->folder.temporary)
        return iq_new_folder_commit(&destination->folder, error);
    return !destination->file || iq_output_commit(destination->file, error);
}

void destination_clear(Destination *destination)
{
    iq_output_free(destination->file);
    iq_new_folder_clear(&destination->folder);
}
