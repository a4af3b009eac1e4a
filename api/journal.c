#include "api/journal.h"

#include "base/gzip.h"
#include "base/json.h"

#include <glib/gstdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

enum {
    PROGRESS_FORMAT = 1
};

static bool lock_partial(IqJournal *journal, GError **error)
{
    if (!(journal->is_folder
              ? iq_check_vacant(journal->path, error) && iq_make_folder(journal->partial, error)
              : iq_make_parent(journal->partial, error)))
        return false;
    if (!(journal->file = fopen(journal->partial, journal->is_folder ? "re" : "ae")))
        return iq_fail_errno(error, "write", journal->path);
    return flock(fileno(journal->file), LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK ||
           iq_fail(error, IQ_ERROR_IO, "another run is writing %s", journal->path);
}

static bool read_progress(IqJournal *journal, gint64 *bytes, GError **error)
{
    g_autoptr(cJSON) json = iq_json_load_object(journal->progress, error);
    if (!json || !iq_json_check_format(json, PROGRESS_FORMAT, journal->progress, error))
        return false;
    const char *job = iq_json_string(json, "job", "");
    if (!g_str_equal(job, journal->job))
        return iq_fail_input(
            error, "cannot resume %s: it was begun with %s, not with %s; remove %s to start again",
            journal->path, job, journal->job, journal->progress);
    journal->checksum = g_strdup(iq_json_string(json, "checksum", ""));
    GStatBuf status;
    bool whole = iq_json_to_size(iq_json_get(json, "inputs"), &journal->inputs) &&
                 iq_json_to_size(iq_json_get(json, "bytes"), bytes) &&
                 g_stat(journal->partial, &status) == 0 && status.st_size >= *bytes &&
                 !(journal->is_folder && iq_check_vacant(journal->partial, NULL));
    return whole ||
           iq_fail_input(error, "cannot resume: %s has lost results; remove %s to start again",
                         journal->partial, journal->progress);
}

/* Drops what an earlier run wrote after its last mark. */
static bool rewind_partial(IqJournal *journal, bool resume, GError **error)
{
    bool unfinished = g_file_test(journal->progress, G_FILE_TEST_EXISTS);
    gint64 bytes = 0;
    if (unfinished && !resume)
        return iq_fail_input(
            error, "%s holds an unfinished job; go on with --resume, or remove %s to start again",
            journal->partial, journal->progress);
    if (unfinished && !read_progress(journal, &bytes, error))
        return false;
    if (!journal->is_folder)
        return (ftruncate(fileno(journal->file), bytes) == 0 &&
                fseeko(journal->file, 0, SEEK_END) == 0) ||
               iq_fail_errno(error, "write", journal->partial);
    iq_remove_temporaries(journal->partial);
    g_autoptr(GPtrArray) names = unfinished ? NULL : iq_list_folder(journal->partial, NULL);
    for (guint i = 0; names && i < names->len; i++)
        unlinkat(fileno(journal->file), names->pdata[i], 0);
    return true;
}

static bool open_file(IqJournal *journal, const char *path, bool resume, GError **error)
{
    bool is_folder = journal->is_folder;
    if (iq_is_standard_output(path) || (!is_folder && g_file_test(path, G_FILE_TEST_EXISTS) &&
                                        !g_file_test(path, G_FILE_TEST_IS_REGULAR))) {
        if (resume)
            return iq_fail(error, IQ_ERROR_USAGE, "--resume needs an output file; name it with -o");
        journal->file = iq_is_standard_output(path) ? stdout : fopen(path, "we");
        return journal->file || iq_fail_errno(error, "write", path);
    }
    bool resolve = is_folder || g_file_test(path, G_FILE_TEST_IS_SYMLINK);
    g_autofree char *target = resolve ? realpath(path, NULL) : NULL;
    journal->path =
        resolve ? g_canonicalize_filename(target ? target : path, NULL) : g_strdup(path);
    journal->partial = g_strconcat(journal->path, IQ_PARTIAL_SUFFIX, NULL);
    journal->progress = g_strconcat(journal->path, IQ_PROGRESS_SUFFIX, NULL);
    return lock_partial(journal, error) && rewind_partial(journal, resume, error);
}

bool iq_journal_open(IqJournal *journal, const char *path, bool is_folder, const char *job,
                     bool resume, GError **error)
{
    *journal = (IqJournal){.is_folder = is_folder, .job = g_strdup(job)};
    if (!open_file(journal, path, resume, error))
        return false;
    bool is_packed = path && !is_folder && iq_is_gzip(path);
    journal->stream = is_packed ? iq_gzip_stream(journal->file) : journal->file;
    return true;
}

static bool fail_writing(const IqJournal *journal, GError **error)
{
    return iq_fail_errno(error, "write", journal->path ? journal->partial : "the output");
}

static bool flush(const IqJournal *journal, GError **error)
{
    return (fflush(journal->stream) == 0 && !ferror(journal->stream)) ||
           fail_writing(journal, error);
}

/* Small pieces would pack badly. */
bool iq_journal_flush(const IqJournal *journal, GError **error)
{
    return journal->stream != journal->file || flush(journal, error);
}

static bool synchronise(const IqJournal *journal, GError **error)
{
    return flush(journal, error) &&
           (!journal->path || fsync(fileno(journal->file)) == 0 || fail_writing(journal, error));
}

bool iq_journal_mark(IqJournal *journal, gint64 inputs, const char *checksum, GError **error)
{
    if (!synchronise(journal, error))
        return false;
    if (!journal->path)
        return true;
    g_autoptr(cJSON) json = cJSON_CreateObject();
    cJSON_AddNumberToObject(json, "format", PROGRESS_FORMAT);
    cJSON_AddStringToObject(json, "job", journal->job);
    cJSON_AddNumberToObject(json, "inputs", (double)inputs);
    cJSON_AddStringToObject(json, "checksum", checksum);
    cJSON_AddNumberToObject(
        json, "bytes", journal->is_folder ? 0 : (double)lseek(fileno(journal->file), 0, SEEK_END));
    return iq_json_save(json, "", journal->progress, error);
}

static bool commit(IqJournal *journal, bool complete, GError **error)
{
    if (!synchronise(journal, error))
        return false;
    if (!journal->path)
        return true;
    /* In this order, a kill between the two steps costs time but no result. */
    g_unlink(journal->progress);
    if (complete || !g_file_test(journal->path, G_FILE_TEST_IS_REGULAR))
        return g_rename(journal->partial, journal->path) == 0 ||
               iq_fail_errno(error, "write", journal->path);
    g_message("the earlier %s is unchanged; the documents that succeeded are in %s", journal->path,
              journal->partial);
    return true;
}

static void abandon(const IqJournal *journal)
{
    if (!journal->path)
        return;
    g_unlink(journal->progress);
    iq_remove_tree(journal->partial);
}

bool iq_journal_finish(IqJournal *journal, bool ok, IqCounts counts, GError **error)
{
    if (ok && counts.failed < counts.inputs)
        return commit(journal, counts.failed == 0, error);
    abandon(journal);
    return ok;
}

void iq_journal_clear(IqJournal *journal)
{
    if (journal->stream && journal->stream != journal->file)
        fclose(journal->stream);
    if (journal->file && journal->file != stdout)
        fclose(journal->file);
    g_free(journal->path);
    g_free(journal->partial);
    g_free(journal->progress);
    g_free(journal->job);
    g_free(journal->checksum);
}
