#include "cli/command.h"
#include "cli/corpus_options.h"
#include "cli/destination.h"
#include "metrics/comparison.h"
#include "metrics/table.h"

static void warn_of_unpaired(const IqScores *scores, const char *path)
{
    if (scores->missing > 0)
        g_warning("%s: %d of %d gold documents have no prediction, and count as empty", path,
                  scores->missing, scores->documents);
    if (scores->extra > 0)
        g_warning("%s: %d predicted documents are not in the gold corpus, and were left out", path,
                  scores->extra);
}

/* `other` may be NULL. */
static void print_scores(const IqScores *scores, const IqScores *other, bool as_json, FILE *stream)
{
    g_autoptr(cJSON) json = iq_scores_to_json(scores);
    if (other && as_json)
        cJSON_AddItemToObject(json, "compare", iq_differences_to_json(scores, other));
    g_autofree char *text = as_json ? iq_json_pretty(json) : iq_scores_breakdown(scores);
    g_autofree char *differences = other && !as_json ? iq_differences_table(scores, other) : NULL;
    fprintf(stream, "%s\n", g_strchomp(text));
    if (differences)
        fprintf(stream, "\n%s", differences);
}

/* Of the options, which are the gold corpus's, predictions share only the label map. */
static GPtrArray *load_predictions(const char *path, const CorpusOptions *options, GError **error)
{
    return iq_corpus_load_all((const char *[]){path, NULL}, options->labels, error);
}

static IqScores *score_file(const GPtrArray *gold, const char *path, const CorpusOptions *options,
                            GError **error)
{
    g_autoptr(GPtrArray) predicted = load_predictions(path, options, error);
    return predicted ? iq_score(gold, predicted, error) : NULL;
}

bool command_eval(char ***arguments, GError **error)
{
    g_autofree char *gold_path = NULL, *predicted_path = NULL, *other_path = NULL, *output = NULL;
    g_auto(CorpusOptions) input = {0};
    gboolean as_json = FALSE, as_page = FALSE;
    const GOptionEntry entries[] = {
        {"gold", 0, 0, G_OPTION_ARG_FILENAME, &gold_path, "The annotated corpus", "G"},
        {"pred", 0, 0, G_OPTION_ARG_FILENAME, &predicted_path, "The predictions", "P"},
        {"compare", 0, 0, G_OPTION_ARG_FILENAME, &other_path,
         "Test whether these other predictions score differently", "OTHER"},
        {"json", 0, 0, G_OPTION_ARG_NONE, &as_json, "Print fractions as JSON"},
        {"html", 0, 0, G_OPTION_ARG_NONE, &as_page,
         "Print a page of gold beside prediction, worst documents first"},
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, "Write here, not to standard output",
         "OUT"},
        CORPUS_ENTRIES(&input),
        {NULL},
    };
    if (!parse_options(arguments, "--gold G --pred P",
                       "Scores predictions. Documents are paired by name.", entries, NULL, error))
        return false;
    /* `--html page.html` means what it seems to. */
    if (as_page && !output && g_strv_length(*arguments) == 2)
        output = g_steal_pointer(&(*arguments)[1]);
    if (!gold_path || !predicted_path || (*arguments)[1])
        return fail_usage(error, "name one corpus with --gold and one with --pred");
    if (as_page && (as_json || other_path))
        return fail_usage(error, "choose %s or --html", as_json ? "--json" : "--compare");
    IqImportOptions reading;
    if (!corpus_options_load(&input, &reading, error))
        return false;
    g_autoptr(GPtrArray) gold = iq_corpus_read((const char *[]){gold_path, NULL}, reading, error);
    if (gold && gold->len == 0)
        return iq_fail_input(error, "%s: there are no documents", gold_path);
    g_autoptr(GPtrArray) predicted = gold ? load_predictions(predicted_path, &input, error) : NULL;
    g_autoptr(IqScores) scores = predicted ? iq_score(gold, predicted, error) : NULL;
    g_autoptr(IqScores) other =
        scores && other_path ? score_file(gold, other_path, &input, error) : NULL;
    g_auto(Destination) destination = {0};
    if (!scores || (other_path && !other) ||
        !destination_open(&destination, output, false,
                          (char *[]){gold_path, predicted_path, other_path, NULL}, error))
        return false;
    warn_of_unpaired(scores, predicted_path);
    if (other)
        warn_of_unpaired(other, other_path);
    if (!as_page)
        print_scores(scores, other, as_json, destination.stream);
    return (!as_page || iq_comparison_write(gold, predicted, destination.stream, error)) &&
           destination_commit(&destination, error);
}
