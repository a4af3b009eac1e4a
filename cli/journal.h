/* The output of a long job, which survives a kill. Results grow in PATH.partial, and PATH.progress
 * says how far they are whole. Standard output, a pipe or a device is simply written to. */
#pragma once

#include "base/file.h"

typedef struct {
    char *path, *partial, *progress; /* NULL if there is nothing to keep */
    bool is_folder;
    FILE *stream; /* for a folder, it only holds the lock */
    char *job;
    gint64 inputs;  /* that an earlier run has dealt with */
    char *checksum; /* of those */
} Journal;

/* `job` describes all settings that change the results. */
bool journal_open(Journal *journal, const char *path, bool is_folder, const char *job, bool resume,
                  GError **error);
/* Notes that the results of the first `inputs` have been written. */
bool journal_mark(Journal *journal, gint64 inputs, const char *checksum, GError **error);
/* Results that are not `complete` replace no earlier PATH, but stay in PATH.partial. */
bool journal_commit(Journal *journal, bool complete, GError **error);
/* Removes what has been written. */
void journal_abandon(const Journal *journal);
void journal_clear(Journal *journal);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Journal, journal_clear)
