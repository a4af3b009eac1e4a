#include "statements/statements.h"
#include "cli/command.h"
#include "cli/describer.h"
#include "cli/destination.h"
#include "cli/journal.h"
#include "cli/parses.h"
#include "data/corpus.h"
#include "data/parse/pairing.h"
#include "data/writer.h"
#include "statements/passages.h"

typedef struct {
    Describer describer;
    ParseOptions input;
    IqForest *forest;
    IqWriter *writer;
} Job;

static void job_clear(Job *job)
{
    describer_clear(&job->describer);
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
    describer_apply(&job->describer, parse->document, parse);
    return iq_writer_add(job->writer, parse->document, error);
}

static bool write_times(IqParse *parse, void *context, G_GNUC_UNUSED GError **error)
{
    Job *job = context;
    const Describer *describer = &job->describer;
    GDate today = iq_article_date(parse->document, describer->date_field, describer->time_words);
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
    g_auto(Journal) journal = {0};
    if (!format || !destination_check(output, format->is_folder, inputs, error) ||
        !journal_open(&journal, output, format->is_folder, "", false, error))
        return false;
    g_autoptr(IqScheme) scheme = iq_statements_scheme();
    job->writer = iq_writer_new(format, scheme, journal.stream, journal.partial);
    job->writer->with_details = true;
    ParseCounts counts;
    bool ok = for_each_parse(inputs, &job->input, write, job, &counts, error) &&
              iq_writer_finish(job->writer, error);
    return finish_parses(&journal, ok, counts, error);
}

static void print_row(const char *name, IqTally tally)
{
    printf("| %-13s | %9.1f | %6.1f | %5.1f |\n", name, 100 * iq_precision(tally),
           100 * iq_recall(tally), 100 * iq_f1(tally));
}

static bool train(Job *job, const char *corpus_path, const char *parses_path, const char *output,
                  GError **error)
{
    enum {
        FOLDS = 10
    };
    g_autoptr(GPtrArray) corpus = NULL,
                         documents = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_autoptr(IqPairing) pairing = NULL;
    if (!destination_check(output, false,
                           (char *[]){(char *)corpus_path, (char *)parses_path, NULL}, error) ||
        !(job->describer.lexicon = iq_lexicon_load(job->describer.cues_path, error)) ||
        !(corpus = iq_corpus_load(corpus_path, error)) ||
        !(pairing = iq_pairing_open(parses_path, conll_options(&job->input), error)))
        return false;
    for (int d = 0; d < iq_len(corpus); d++) {
        g_autoptr(IqParse) parse = iq_document_require_text(corpus->pdata[d], error)
                                       ? iq_pairing_take(pairing, corpus->pdata[d], error)
                                       : NULL;
        if (!parse)
            return false;
        g_autoptr(GPtrArray) groups = iq_pairing_groups(corpus->pdata[d], parse);
        g_ptr_array_add(documents, iq_passages_label(parse, job->describer.lexicon, groups));
    }
    IqPassageScores scores = iq_passages_cross_validate(documents, FOLDS);
    if (scores.forest.gold == 0)
        return iq_fail_input(error, "%s: no group of the type Direct lies in quotation marks",
                             corpus_path);
    printf(
        "%d passages in quotation marks, %.0f of them direct statements; %d folds by document.\n\n"
        "|               | Precision | Recall |    F1 "
        "|\n|---------------|----------:|-------:|------:|\n",
        scores.passages, scores.forest.gold, FOLDS);
    print_row("Baseline", scores.baseline);
    print_row("Random forest", scores.forest);
    return !output ||
           iq_forest_save(job->forest = iq_passages_learn(documents, FOLDS, -1), output, error);
}

bool command_statements(char ***arguments, GError **error)
{
    g_auto(Job) job = {0};
    g_autofree char *output = NULL, *format = NULL, *forest = NULL, *corpus = NULL;
    gboolean times = FALSE;
    const GOptionEntry entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, "Write here, not to standard output",
         "OUT"},
        {"format", 0, 0, G_OPTION_ARG_STRING, &format,
         "jsonl, csv, excel, html or brat (default: by OUT's extension, else jsonl)", "F"},
        DESCRIBER_ENTRIES(&job.describer),
        {"forest", 0, 0, G_OPTION_ARG_FILENAME, &forest,
         "What tells direct statements from titles (default: de-statements)", "FILE"},
        {"train", 0, 0, G_OPTION_ARG_FILENAME, &corpus,
         "Cross-validate a forest on this corpus, and write it to OUT", "CORPUS"},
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
    if (!*inputs || (corpus && inputs[1]))
        return fail_usage(error, "name %s file of parses", corpus ? "one" : "a");
    if ((corpus != NULL) + times + (format || forest) > 1)
        return fail_usage(error,
                          "--train and --times go neither together nor with --format or --forest");
    if (corpus)
        return train(&job, corpus, *inputs, output, error);
    return describer_load(&job.describer, error) && (job.forest = load_forest(forest, error)) &&
           extract(&job, times ? write_times : write_statements, inputs, times ? "jsonl" : format,
                   output, error);
}
