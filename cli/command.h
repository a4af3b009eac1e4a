/* What the commands share. Each gets its own arguments, with its name as the first. */
#pragma once

#include "base/file.h"

typedef bool Command(char ***arguments, GError **error);
Command command_train, command_predict, command_eval, command_linearize, command_data,
    command_shrink;

typedef struct {
    const char *name; /* NULL ends a list */
    Command *run;
    const char *summary;
} Subcommand;

/* Runs the subcommand that the first operand names, or lists them all for --help. */
bool dispatch(const Subcommand *subcommands, const char *summary, char ***arguments,
              GError **error);

#define fail_usage(error, ...) iq_fail(error, IQ_ERROR_USAGE, __VA_ARGS__)

/* For the commands that run a network. */
typedef struct {
    char *device_name;
    int threads;
    int device; /* set by parse_options */
} DeviceOptions;

/* Removes the options, and leaves the command's name and its operands. `usage` is what follows the
 * program's name in the help. `device` may be NULL. */
bool parse_options(char ***arguments, const char *usage, const char *summary,
                   const GOptionEntry *entries, DeviceOptions *device, GError **error);

/* Where results go: a file that appears when it is complete, or standard output for NULL and "-".
 */
typedef struct {
    const char *path;
    IqOutput *file;
    FILE *stream;
} Destination;

/* Refuses a path that is, or lies in, one of the `inputs`. */
bool destination_open(Destination *destination, const char *path, char *const *inputs,
                      GError **error);
/* Incomplete results go to PATH.partial, and leave an earlier PATH as it is. */
bool destination_finish(Destination *destination, bool complete, GError **error);
void destination_clear(Destination *destination);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Destination, destination_clear)
