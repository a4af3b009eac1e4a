#include "cli/command.h"
#include "data/corpus.h"
#include "metrics/table.h"

static void print_scores(const IqScores *scores, bool as_json)
{
    if (scores->missing > 0)
        g_warning("%d of %d gold documents have no prediction, and count as empty", scores->missing,
                  scores->documents);
    if (scores->extra > 0)
        g_warning("%d predicted documents are not in the gold corpus, and were left out",
                  scores->extra);
    g_autoptr(cJSON) json = iq_scores_to_json(scores);
    g_autofree char *text = as_json ? iq_json_pretty(json) : iq_scores_breakdown(scores);
    puts(g_strchomp(text));
}

bool command_eval(char ***arguments, GError **error)
{
    g_autofree char *gold_path = NULL, *predicted_path = NULL;
    gboolean as_json = FALSE;
    const GOptionEntry entries[] = {
        {"gold", 0, 0, G_OPTION_ARG_FILENAME, &gold_path, "The annotated corpus", "G"},
        {"pred", 0, 0, G_OPTION_ARG_FILENAME, &predicted_path, "The predictions", "P"},
        {"json", 0, 0, G_OPTION_ARG_NONE, &as_json, "Print fractions as JSON"},
        {NULL},
    };
    if (!parse_options(arguments, "--gold G --pred P",
                       "Scores predictions. Documents are paired by name.", entries, NULL, error))
        return false;
    if (!gold_path || !predicted_path || (*arguments)[1])
        return fail_usage(error, "name one corpus with --gold and one with --pred");
    g_autoptr(GPtrArray) gold = iq_corpus_load(gold_path, error);
    if (gold && gold->len == 0)
        return iq_fail_input(error, "%s: there are no documents", gold_path);
    g_autoptr(GPtrArray) predicted = gold ? iq_corpus_load(predicted_path, error) : NULL;
    g_autoptr(IqScores) scores = predicted ? iq_score(gold, predicted, error) : NULL;
    if (scores)
        print_scores(scores, as_json);
    return scores != NULL;
}
