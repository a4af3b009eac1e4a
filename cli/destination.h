/* Where results go: a file or folder that appears when it is complete, or standard output. */
#pragma once

#include "base/file.h"

typedef struct {
    IqOutput *file;
    IqNewFolder folder;
    FILE *stream; /* NULL for a folder */
    bool is_packed;
} Destination;

/* Refuses an output, which may be NULL, that is the very file `input` or would replace it. */
bool destination_spares(const char *path, const char *input, GError **error);
/* Refuses a path that would be read as one of the `inputs`, or that holds a file of the user's. */
bool destination_check(const char *path, bool is_folder, char *const *inputs, GError **error);
/* Checks the path too. */
bool destination_open(Destination *destination, const char *path, bool is_folder,
                      char *const *inputs, GError **error);
bool destination_commit(Destination *destination, GError **error);
void destination_clear(Destination *destination);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Destination, destination_clear)
