/* The output of a long job, which survives a kill. Results grow in PATH.partial, and PATH.progress
 * says how far they are whole. Standard output, a pipe or a device is simply written to. */
#pragma once

#include "api/counts.h"
#include "base/file.h"

#define IQ_PARTIAL_SUFFIX ".partial"
#define IQ_PROGRESS_SUFFIX ".progress"

typedef struct {
    char *path, *partial, *progress; /* NULL if there is nothing to keep */
    bool is_folder;
    FILE *file;   /* for a folder, it only holds the lock */
    FILE *stream; /* the same, or one that packs into it if PATH ends in .gz */
    char *job;
    gint64 inputs;  /* that an earlier run has dealt with */
    char *checksum; /* of those */
} IqJournal;

/* `job` describes all settings that change the results. */
bool iq_journal_open(IqJournal *journal, const char *path, bool is_folder, const char *job,
                     bool resume, GError **error);
/* Lets whoever reads the output see what has been written. */
bool iq_journal_flush(const IqJournal *journal, GError **error);
/* Notes that the results of the first `inputs` have been written. */
bool iq_journal_mark(IqJournal *journal, gint64 inputs, const char *checksum, GError **error);
/* Returns `ok`, unless it fails itself. Without that, or without any result, it removes what has
 * been written. After a failed document the results replace no earlier PATH, but stay in
 * PATH.partial. */
bool iq_journal_finish(IqJournal *journal, bool ok, IqCounts counts, GError **error);
void iq_journal_clear(IqJournal *journal);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(IqJournal, iq_journal_clear)
