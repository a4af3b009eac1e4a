/* Where results go: a file or folder that appears when it is complete, or standard output. */
#pragma once

#include "base/file.h"

typedef struct {
    IqOutput *file;
    IqNewFolder folder;
    FILE *stream; /* NULL for a folder */
} Destination;

/* Refuses a path that would replace one of the `inputs`, or be read as one. */
bool destination_check(const char *path, bool is_folder, char *const *inputs, GError **error);
/* Checks the path too. */
bool destination_open(Destination *destination, const char *path, bool is_folder,
                      char *const *inputs, GError **error);
bool destination_commit(Destination *destination, GError **error);
void destination_clear(Destination *destination);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Destination, destination_clear)
