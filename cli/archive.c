#include "cli/archive.h"

#include "base/checksum.h"
#include "base/progress.h"
#include "cli/command.h"
#include "cli/console.h"
#include "data/corpus.h"

#include <malloc.h>

/* Documents are gathered for some batches, so that those of similar length can share one. */
enum {
    CHUNK_BATCHES = 3,
    CHUNK_DOCUMENTS = 1000
};

typedef struct {
    const IqModel *model;
    Archive archive;
    AtGroup *group;
    IqWriter *writer; /* NULL on the ranks after the first, which read the same and write nothing */
    Journal *journal;
    GPtrArray *waiting, *parses;
    gint64 waiting_tokens;
    long inputs, failed; /* `inputs` counts the failures too */
    GChecksum *checksum; /* of the inputs */
} Job;

static char *digest(const Job *job)
{
    g_autoptr(GChecksum) copy = g_checksum_copy(job->checksum);
    return g_strdup(g_checksum_get_string(copy));
}

static void show_progress(const Job *job)
{
    gint64 total = iq_reader_size(job->archive.reader) >> 10;
    g_autofree char *detail = g_strdup_printf("%ld documents", job->inputs);
    iq_progress("predicting, KiB", iq_reader_position(job->archive.reader) >> 10, total, detail);
}

static bool flush(Job *job, GError **error)
{
    g_autoptr(GPtrArray) predicted =
        iq_ranks_predict(job->group, job->model, job->waiting, NULL, error);
    if (!predicted)
        return false;
    console_clear();
    for (int d = 0; job->writer && d < iq_len(predicted); d++) {
        if (job->archive.describer)
            describer_apply(job->archive.describer, predicted->pdata[d], job->parses->pdata[d]);
        if (!iq_writer_add(job->writer, predicted->pdata[d], error))
            return false;
    }
    g_ptr_array_set_size(job->waiting, 0);
    g_ptr_array_set_size(job->parses, 0);
    job->waiting_tokens = 0;
    malloc_trim(0); /* or the holes in the heap add up over an archive */
    g_autofree char *checksum = digest(job);
    if (job->writer && !journal_mark(job->journal, job->inputs, checksum, error))
        return false;
    show_progress(job);
    return true;
}

static bool queue_parse(Job *job, const IqDocument *document, GError **error)
{
    IqParse *parse =
        job->archive.pairing ? iq_pairing_take(job->archive.pairing, document, error) : NULL;
    if (parse)
        g_ptr_array_add(job->parses, parse);
    return parse || !job->archive.pairing;
}

/* False at the end. `*document` is NULL for a bad one. */
static bool read_next(Job *job, IqDocument **document)
{
    g_autoptr(GError) failure = NULL;
    if (iq_reader_next(job->archive.reader, document, &failure) && !*document)
        return false;
    if (*document &&
        !(iq_model_check(job->model, *document, &failure) && queue_parse(job, *document, &failure)))
        g_clear_pointer(document, iq_document_free);
    if (failure && job->writer)
        console_error(failure->message);
    iq_checksum_string(job->checksum, *document ? (*document)->name : NULL);
    iq_checksum_string(job->checksum, *document ? (*document)->text : NULL);
    job->inputs++;
    job->failed += !*document;
    return true;
}

static bool skip_finished(Job *job, GError **error)
{
    gint64 finished = iq_ranks_share(job->group, job->journal->inputs);
    while (job->inputs < finished) {
        g_autoptr(IqDocument) document = NULL;
        if (!read_next(job, &document))
            break;
        if (document && job->writer)
            iq_writer_skip(job->writer, document);
        g_ptr_array_set_size(job->parses, 0);
    }
    if (finished == 0 || !job->writer)
        return true;
    g_autofree char *checksum = digest(job);
    if (!g_str_equal(checksum, job->journal->checksum))
        return iq_fail_input(error,
                             "cannot resume: the first %ld inputs are not the same as before; "
                             "remove %s to start again",
                             (long)job->journal->inputs, job->journal->progress);
    g_message("resuming after %ld documents", job->inputs);
    return true;
}

static bool predict_the_rest(Job *job, GError **error)
{
    gint64 room = (gint64)CHUNK_BATCHES * atd_size(job->group) *
                  job->model->manifest.settings.decode.batch_pieces;
    show_progress(job);
    for (IqDocument *document; read_next(job, &document);) {
        if (!document)
            continue;
        g_ptr_array_add(job->waiting, document);
        job->waiting_tokens += document->tokens->len;
        if ((job->waiting_tokens >= room || job->waiting->len >= CHUNK_DOCUMENTS) &&
            !flush(job, error))
            return false;
    }
    return flush(job, error);
}

static bool finish(const Job *job, GError **error)
{
    IqWriter *writer = job->writer;
    Journal *journal = job->journal;
    if (writer->documents == 0)
        journal_abandon(journal);
    else if (!iq_writer_finish(writer, error) || !journal_commit(journal, job->failed == 0, error))
        return false;
    return check_failures(job->inputs, job->failed, error);
}

bool predict_archive(const IqModel *model, Archive archive, const IqOutputFormat *format,
                     Journal *journal, AtGroup *group, GError **error)
{
    g_autoptr(IqWriter) writer =
        atd_rank(group) > 0
            ? NULL
            : iq_writer_new(format, model->manifest.scheme, journal->stream, journal->partial);
    if (writer)
        writer->with_details = archive.describer != NULL;
    g_autoptr(GPtrArray) waiting = iq_corpus_new(),
                         parses = g_ptr_array_new_with_free_func((GDestroyNotify)iq_parse_free);
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    Job job = {model, archive, group, writer, journal, waiting, parses, .checksum = checksum};
    if (!iq_ranks_agree(group, skip_finished(&job, error), error) || !predict_the_rest(&job, error))
        return false;
    return iq_ranks_agree(group, !writer || finish(&job, error), error);
}
