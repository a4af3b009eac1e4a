#include "statements/statements.h"
#include "api/journal.h"
#include "cli/command.h"
#include "cli/describer.h"
#include "cli/destination.h"
#include "cli/parses.h"
#include "cli/statements_corpus.h"
#include "data/writer.h"

typedef struct {
    IqDescriber describer;
    ParseOptions input;
    IqForest *forest;
    IqWriter *writer;
} Job;

static void job_clear(Job *job)
{
    iq_describer_clear(&job->describer);
    parse_options_clear(&job->input);
    iq_forest_free(job->forest);
    iq_writer_free(job->writer);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Job, job_clear)

static bool write_statements(IqParse *parse, void *context, GError **error)
{
    const Job *job = context;
    iq_document_take_groups(parse->document,
                            iq_statements_find(parse, job->describer.lexicon, job->forest));
    iq_describer_apply(&job->describer, parse->document, parse);
    return iq_writer_add(job->writer, parse->document, error);
}

static bool write_times(IqParse *parse, void *context, G_GNUC_UNUSED GError **error)
{
    Job *job = context;
    const IqDescriber *describer = &job->describer;
    GDate today = iq_article_date(parse->document, describer->date_field);
    g_autoptr(GArray) times = iq_times_find(parse, describer->time_words, &today, false);
    g_autoptr(cJSON) json = cJSON_CreateObject();
    cJSON_AddStringToObject(json, "documentName", parse->document->name);
    cJSON *list = cJSON_AddArrayToObject(json, "times");
    for (int t = 0; t < iq_len(times); t++) {
        const IqTime *time = &g_array_index(times, IqTime, t);
        IqRange characters = iq_document_characters(parse->document, time->tokens);
        g_autofree char *text = iq_document_substring(parse->document, time->tokens);
        cJSON *item = cJSON_CreateObject();
        cJSON_AddStringToObject(item, "text", text);
        cJSON_AddStringToObject(item, "value", time->value);
        cJSON_AddNumberToObject(item, "charBegin", characters.begin);
        cJSON_AddNumberToObject(item, "charEnd", characters.end);
        cJSON_AddItemToArray(list, item);
    }
    g_autofree char *line = iq_json_line(json);
    fprintf(job->writer->stream, "%s\n", line);
    return true;
}

static bool extract(Job *job, ParseUser *write, char *const *inputs, const char *format_name,
                    const char *output, GError **error)
{
    const IqOutputFormat *format = iq_output_format_choose(format_name, output, error);
    g_auto(IqJournal) journal = {0};
    if (!format || !destination_check(output, format->is_folder, inputs, error) ||
        !iq_journal_open(&journal, output, format->is_folder, "", false, error))
        return false;
    g_autoptr(IqScheme) scheme = iq_statements_scheme();
    job->writer = iq_writer_new(format, scheme, journal.stream, journal.partial);
    job->writer->with_details = true;
    ParseCounts counts;
    bool ok = for_each_parse(inputs, &job->input, write, job, &counts, error) &&
              iq_writer_finish(job->writer, error);
    return finish_parses(&journal, ok, counts, error);
}

bool command_statements(char ***arguments, GError **error)
{
    g_auto(Job) job = {0};
    g_autofree char *output = NULL, *format = NULL, *forest = NULL, *corpus = NULL, *dev = NULL,
                    *test = NULL;
    gboolean times = FALSE;
    const GOptionEntry entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, "Write here, not to standard output",
         "OUT"},
        {"format", 0, 0, G_OPTION_ARG_STRING, &format,
         IQ_OUTPUT_FORMATS " (default: by OUT's extension, else jsonl)", "F"},
        DESCRIBER_ENTRIES(&job.describer),
        {"forest", 0, 0, G_OPTION_ARG_FILENAME, &forest,
         "What tells direct statements from titles (default: de-statements)", "FILE"},
        {"train", 0, 0, G_OPTION_ARG_FILENAME, &corpus,
         "Cross-validate a forest on this corpus, and write it to OUT", "CORPUS"},
        {"dev", 0, 0, G_OPTION_ARG_FILENAME, &dev,
         "Score on this corpus, and make OUT a run folder for `inquit report`", "CORPUS"},
        {"test", 0, 0, G_OPTION_ARG_FILENAME, &test, "Likewise", "CORPUS"},
        {"times", 0, 0, G_OPTION_ARG_NONE, &times,
         "List all dates and times as JSON Lines, not statements"},
        PARSE_ENTRIES(&job.input),
        {NULL},
    };
    if (!parse_options(arguments, "PARSES…",
                       "Finds statements by rules. PARSES is what scripts/parse prints: a file, a "
                       "folder or -.",
                       entries, NULL, error))
        return false;
    char **inputs = *arguments + 1;
    bool scores = dev || test;
    if (!*inputs || ((corpus || scores) && inputs[1]))
        return fail_usage(error, "name %s file or folder of parses", *inputs ? "one" : "a");
    if ((corpus != NULL) + scores + times + (format != NULL) > 1 || (forest && (corpus || times)))
        return fail_usage(error,
                          "--train, --dev or --test, --times and --format exclude each other, "
                          "and --train and --times take no --forest");
    if (scores && iq_is_standard_output(output))
        return fail_usage(error, "name a new run folder with -o");
    if (!iq_describer_load(&job.describer, error) || !(job.forest = iq_load_forest(forest, error)))
        return false;
    if (!corpus && !scores)
        return extract(&job, times ? write_times : write_statements, inputs,
                       times ? "jsonl" : format, output, error);
    const IqLexicon *lexicon = job.describer.lexicon;
    g_autoptr(IqPairing) pairing = iq_pairing_open(*inputs, conll_options(&job.input), error);
    if (!pairing || !destination_check(output, scores, (char *[]){*inputs, corpus, NULL}, error))
        return false;
    return corpus ? train_forest(corpus, pairing, lexicon, output, error)
                  : score_rules((const char *[]){dev, test}, pairing, lexicon, job.forest, output,
                                error);
}
