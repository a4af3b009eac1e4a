#include "base/progress.h"
#include "cli/command.h"
#include "cli/console.h"
#include "data/corpus.h"
#include "data/formats/document_json.h"
#include "data/reader.h"
#include "infer/model.h"

#define DEFAULT_MODEL "de-news"

/* Documents are gathered up to here, so that those of similar length can share a batch. */
enum {
    CHUNK_TOKENS = 40000,
    CHUNK_DOCUMENTS = 1000
};

typedef struct {
    const IqModel *model;
    FILE *stream;
    GPtrArray *waiting;
    size_t waiting_tokens;
    long done, failed;
} Job;

static bool flush(Job *job, GError **error)
{
    g_autoptr(GPtrArray) predicted = iq_model_predict(job->model, job->waiting, NULL, error);
    if (!predicted)
        return false;
    console_clear();
    for (int d = 0; d < iq_len(predicted); d++)
        iq_document_write_line(predicted->pdata[d], job->model->manifest.scheme, job->stream);
    job->done += iq_len(predicted);
    iq_progress("documents", job->done, 0, NULL);
    g_ptr_array_set_size(job->waiting, 0);
    job->waiting_tokens = 0;
    return fflush(job->stream) == 0 || iq_fail_errno(error, "write", "the output");
}

/* A bad document is reported, and the others go on. */
static bool read_input(Job *job, const char *path, GError **error)
{
    g_autoptr(IqReader) reader = iq_reader_new(path);
    for (;;) {
        g_autoptr(GError) failure = NULL;
        g_autoptr(IqDocument) document = NULL;
        if (iq_reader_next(reader, &document, &failure) && !document)
            return true;
        if (!document || !iq_model_check(job->model, document, &failure)) {
            console_error(failure->message);
            job->failed++;
            continue;
        }
        job->waiting_tokens += document->tokens->len;
        g_ptr_array_add(job->waiting, g_steal_pointer(&document));
        bool full = job->waiting_tokens >= CHUNK_TOKENS || job->waiting->len >= CHUNK_DOCUMENTS;
        if (full && !flush(job, error))
            return false;
    }
}

static bool run(const IqModel *model, char *const *inputs, Destination *destination, GError **error)
{
    g_autoptr(GPtrArray) waiting = iq_corpus_new();
    Job job = {model, destination->stream, waiting};
    bool ok = true;
    for (; ok && *inputs; inputs++)
        ok = read_input(&job, *inputs, error);
    ok = ok && flush(&job, error);
    if (ok && job.failed > 0)
        ok = iq_fail_input(error, "%ld of %ld documents failed", job.failed, job.failed + job.done);
    if (ok && job.done == 0)
        ok = iq_fail_input(error, "the input holds no documents");
    return destination_finish(destination, ok, ok ? error : NULL) && ok;
}

bool command_predict(char ***arguments, GError **error)
{
    g_autofree char *name = NULL, *output = NULL, *format = NULL;
    int beams = G_MININT;
    double threshold = -G_MAXDOUBLE;
    DeviceOptions device = {0};
    const GOptionEntry entries[] = {
        {"model", 'm', 0, G_OPTION_ARG_FILENAME, &name,
         "A trained model's folder, bundled name or Hub name (default: " DEFAULT_MODEL ")", "M"},
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, "Write here, not to standard output",
         "OUT"},
        {"format", 0, 0, G_OPTION_ARG_STRING, &format, "jsonl", "F"},
        {"beams", 0, 0, G_OPTION_ARG_INT, &beams, "Hypotheses in the search (default: the model's)",
         "N"},
        {"threshold", 0, 0, G_OPTION_ARG_DOUBLE, &threshold,
         "The confidence that a result must reach (default: the model's)", "T"},
        {NULL},
    };
    if (!parse_options(arguments, "INPUT…",
                       "Finds the quotations in documents. An INPUT is a file, a folder or -.",
                       entries, &device, error))
        return false;
    char **inputs = *arguments + 1;
    if (!*inputs)
        return fail_usage(error, "name at least one input");
    if (format && g_ascii_strcasecmp(format, "jsonl") != 0)
        return fail_usage(error, "the format is jsonl, not \"%s\"", format);
    if (beams != G_MININT && (beams < 1 || beams > IQ_MAX_BEAMS))
        return fail_usage(error, "--beams must be from 1 to %d", IQ_MAX_BEAMS);
    if (threshold != -G_MAXDOUBLE && !(threshold >= 0.01 && threshold <= 1))
        return fail_usage(error, "--threshold must be from 0.01 to 1");
    g_autoptr(IqModel) model = iq_model_load(name ? name : DEFAULT_MODEL, device.device, error);
    g_auto(Destination) destination = {0};
    if (!model || !destination_open(&destination, output, inputs, error))
        return false;
    if (beams > 0)
        model->manifest.settings.decode.beams = beams;
    if (threshold > 0)
        model->manifest.settings.decode.threshold = threshold;
    return run(model, inputs, &destination, error);
}
