#include "cli/command.h"
#include "cli/destination.h"
#include "data/corpus.h"
#include "metrics/comparison.h"
#include "metrics/table.h"

static void warn_of_unpaired(const IqScores *scores)
{
    if (scores->missing > 0)
        g_warning("%d of %d gold documents have no prediction, and count as empty", scores->missing,
                  scores->documents);
    if (scores->extra > 0)
        g_warning("%d predicted documents are not in the gold corpus, and were left out",
                  scores->extra);
}

static void print_scores(const IqScores *scores, bool as_json, FILE *stream)
{
    g_autoptr(cJSON) json = iq_scores_to_json(scores);
    g_autofree char *text = as_json ? iq_json_pretty(json) : iq_scores_breakdown(scores);
    fprintf(stream, "%s\n", g_strchomp(text));
}

bool command_eval(char ***arguments, GError **error)
{
    g_autofree char *gold_path = NULL, *predicted_path = NULL, *output = NULL;
    gboolean as_json = FALSE, as_page = FALSE;
    const GOptionEntry entries[] = {
        {"gold", 0, 0, G_OPTION_ARG_FILENAME, &gold_path, "The annotated corpus", "G"},
        {"pred", 0, 0, G_OPTION_ARG_FILENAME, &predicted_path, "The predictions", "P"},
        {"json", 0, 0, G_OPTION_ARG_NONE, &as_json, "Print fractions as JSON"},
        {"html", 0, 0, G_OPTION_ARG_NONE, &as_page,
         "Print a page of gold beside prediction, worst documents first"},
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, "Write here, not to standard output",
         "OUT"},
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
    if (as_json && as_page)
        return fail_usage(error, "choose --json or --html");
    g_autoptr(GPtrArray) gold = iq_corpus_load(gold_path, error);
    if (gold && gold->len == 0)
        return iq_fail_input(error, "%s: there are no documents", gold_path);
    g_autoptr(GPtrArray) predicted = gold ? iq_corpus_load(predicted_path, error) : NULL;
    g_autoptr(IqScores) scores = predicted ? iq_score(gold, predicted, error) : NULL;
    g_auto(Destination) destination = {0};
    if (!scores || !destination_open(&destination, output, false,
                                     (char *[]){gold_path, predicted_path, NULL}, error))
        return false;
    warn_of_unpaired(scores);
    if (!as_page)
        print_scores(scores, as_json, destination.stream);
    return (!as_page || iq_comparison_write(gold, predicted, destination.stream, error)) &&
           destination_commit(&destination, error);
}
