#include "cli/statements_corpus.h"

#include "base/file.h"
#include "base/progress.h"
#include "data/corpus.h"
#include "metrics/table.h"
#include "statements/passages.h"

enum {
    FOLDS = 10
};

static IqParse *take_parse(IqPairing *pairing, const IqDocument *document, GError **error)
{
    return iq_document_require_text(document, error) ? iq_pairing_take(pairing, document, error)
                                                     : NULL;
}

static void print_row(const char *name, IqTally tally)
{
    printf("| %-13s | %9.1f | %6.1f | %5.1f |\n", name, 100 * iq_precision(tally),
           100 * iq_recall(tally), 100 * iq_f1(tally));
}

bool train_forest(const char *corpus_path, IqPairing *pairing, const IqLexicon *lexicon,
                  const char *output, GError **error)
{
    g_autoptr(GPtrArray) corpus = iq_corpus_load(corpus_path, error);
    if (!corpus)
        return false;
    g_autoptr(GPtrArray) documents = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (int d = 0; d < iq_len(corpus); d++) {
        g_autoptr(IqParse) parse = take_parse(pairing, corpus->pdata[d], error);
        if (!parse)
            return false;
        g_autoptr(GPtrArray) groups = iq_pairing_groups(corpus->pdata[d], parse->document);
        g_ptr_array_add(documents, iq_passages_label(parse, lexicon, groups));
    }
    IqPassageScores scores = iq_passages_cross_validate(documents, FOLDS);
    if (scores.forest.gold == 0)
        return iq_fail_input(error, "%s: no group of the type Direct lies in quotation marks",
                             corpus_path);
    printf(
        "%d passages in quotation marks, %.0f of them direct statements; %d folds by document.\n\n",
        scores.passages, scores.forest.gold, FOLDS);
    puts("|               | Precision | Recall |    F1 |\n"
         "|---------------|----------:|-------:|------:|");
    print_row("Baseline", scores.baseline);
    print_row("Random forest", scores.forest);
    g_autoptr(IqForest) forest = output ? iq_passages_learn(documents, FOLDS, -1) : NULL;
    return !forest || iq_forest_save(forest, output, error);
}

static GPtrArray *predict(const GPtrArray *gold, IqPairing *pairing, const IqLexicon *lexicon,
                          const IqForest *forest, GError **error)
{
    g_autoptr(GPtrArray) predicted = iq_corpus_new();
    for (int d = 0; d < iq_len(gold); d++) {
        g_autoptr(IqParse) parse = take_parse(pairing, gold->pdata[d], error);
        if (!parse)
            return NULL;
        iq_document_take_groups(parse->document, iq_statements_find(parse, lexicon, forest));
        IqDocument *document = iq_document_copy_text(gold->pdata[d]);
        iq_document_take_groups(document, iq_pairing_groups(parse->document, document));
        g_ptr_array_add(predicted, document);
    }
    return g_steal_pointer(&predicted);
}

bool score_rules(const char *const splits[IQ_REPORTED_SPLITS], IqPairing *pairing,
                 const IqLexicon *lexicon, const IqForest *forest, const char *output,
                 GError **error)
{
    g_auto(IqNewFolder) folder = {0};
    if (!iq_new_folder_open(&folder, output, error))
        return false;
    g_autoptr(cJSON) json = iq_run_scores_new("cpu", 1);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_autoptr(GPtrArray) scores = g_ptr_array_new_with_free_func((GDestroyNotify)iq_scores_free);
    for (int split = 0; split < IQ_REPORTED_SPLITS; split++) {
        if (!splits[split])
            continue;
        g_autoptr(GPtrArray) gold = iq_corpus_load(splits[split], error);
        double start = iq_seconds();
        g_autoptr(GPtrArray) predicted =
            gold ? predict(gold, pairing, lexicon, forest, error) : NULL;
        IqScores *own = predicted ? iq_run_scores_add(json, iq_reported_splits[split], gold,
                                                      predicted, iq_seconds() - start, error)
                                  : NULL;
        if (!own)
            return false;
        g_ptr_array_add(names, (void *)iq_reported_splits[split]);
        g_ptr_array_add(scores, own);
    }
    g_autofree char *table = iq_scores_table((const char *const *)names->pdata,
                                             (IqScores *const *)scores->pdata, iq_len(scores));
    fputs(table, stdout);
    return iq_write_text(folder.temporary, "config.json",
                         "{\"model\": \"baseline\", \"method\": \"rules\"}\n", error) &&
           iq_write_text(folder.temporary, "log.jsonl", "", error) &&
           iq_json_save(json, folder.temporary, "scores.json", error) &&
           iq_new_folder_commit(&folder, error);
}
