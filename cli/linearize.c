#include "cli/command.h"
#include "cli/destination.h"
#include "data/corpus.h"
#include "data/formats/document_json.h"
#include "infer/source.h"
#include "linearize/target.h"

typedef struct {
    const IqLinearizer *linearizer;
    const IqScheme *scheme;
    int window;
    FILE *stream;
} Job;

static void add_sequence(cJSON *json, const char *key, const Job *job, const GArray *ids)
{
    g_autofree char *text = iq_linearizer_spell(job->linearizer, ids);
    g_autofree char *ids_key = g_strconcat(key, "Ids", NULL);
    cJSON_AddStringToObject(json, key, text);
    cJSON_AddItemToObject(json, ids_key, cJSON_CreateIntArray(iq_ints(ids), iq_len(ids)));
}

static void write_sequences(const Job *job, IqDocument *document)
{
    g_autoptr(GPtrArray) windows = iq_windows_cut(job->linearizer, document, job->window);
    for (int w = 0; w < iq_len(windows); w++) {
        const IqWindow *window = windows->pdata[w];
        g_autoptr(GArray) tokens = iq_ints_new();
        g_autoptr(GArray) labels = iq_ints_new();
        iq_target_write(job->linearizer, document, window, tokens, labels);
        g_autoptr(cJSON) json = cJSON_CreateObject();
        cJSON_AddStringToObject(json, "documentName", document->name);
        cJSON_AddNumberToObject(json, "begin", window->tokens.begin);
        cJSON_AddNumberToObject(json, "end", window->tokens.end);
        add_sequence(json, "source", job, window->pieces);
        add_sequence(json, "annotated", job, tokens);
        add_sequence(json, "target", job, labels);
        g_autofree char *line = iq_json_line(json);
        fprintf(job->stream, "%s\n", line);
    }
}

static void write_roundtrip(const Job *job, IqDocument *document)
{
    iq_document_take_groups(document, iq_target_roundtrip(job->linearizer, document, job->window));
    iq_document_write_line(document, job->scheme, job->stream);
}

static bool run(const char *name, IqLinearization mode, bool roundtrip, const GPtrArray *corpus,
                FILE *stream, GError **error)
{
    g_auto(IqSource) source = {0};
    if (!iq_source_open(&source, name, false, error))
        return false;
    IqManifest *manifest = &source.manifest;
    if (!manifest->scheme)
        manifest->scheme = iq_scheme_derive(corpus);
    g_autoptr(IqLinearizer) linearizer =
        iq_linearizer_new(mode, source.tokenizer, manifest->scheme);
    Job job = {linearizer, manifest->scheme,
               roundtrip ? manifest->settings.decode.window : manifest->settings.train_window,
               stream};
    for (int d = 0; d < iq_len(corpus); d++) {
        if (!iq_document_require_text(corpus->pdata[d], error) ||
            !iq_scheme_check(manifest->scheme, corpus->pdata[d], error))
            return false;
        (roundtrip ? write_roundtrip : write_sequences)(&job, corpus->pdata[d]);
    }
    return true;
}

bool command_linearize(char ***arguments, GError **error)
{
    g_autofree char *name = NULL, *method = NULL, *output = NULL;
    gboolean roundtrip = FALSE;
    const GOptionEntry entries[] = {
        {"model", 'm', 0, G_OPTION_ARG_FILENAME, &name, "The model whose tokenizer is used", "M"},
        {"method", 0, 0, G_OPTION_ARG_STRING, &method, "partial (default) or copy", "METHOD"},
        {"roundtrip", 0, 0, G_OPTION_ARG_NONE, &roundtrip,
         "Write the documents as they are read back from their sequences"},
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, "Write here, not to standard output",
         "OUT"},
        {NULL},
    };
    if (!parse_options(arguments, "--model M INPUT…",
                       "Writes the source and target of each training window as JSON Lines.",
                       entries, NULL, error))
        return false;
    char **inputs = *arguments + 1;
    if (!name || !*inputs)
        return fail_usage(error, "name a model with --model, and at least one input");
    bool copy = method && g_ascii_strcasecmp(method, "copy") == 0;
    if (method && !copy && g_ascii_strcasecmp(method, "partial") != 0)
        return fail_usage(error, "the method is partial or copy, not \"%s\"", method);
    g_autoptr(GPtrArray) corpus = iq_corpus_load_all((const char *const *)inputs, NULL, error);
    g_auto(Destination) destination = {0};
    return corpus && destination_open(&destination, output, false, inputs, error) &&
           run(name, copy ? IQ_COPY : IQ_PARTIAL, roundtrip, corpus, destination.stream, error) &&
           destination_commit(&destination, error);
}
