#include "metrics/chains.h"

#include "data/parse/parse.h"
#include "metrics/assignment.h"
#include "metrics/table.h"

static GArray *chain_sizes(const GArray *mentions)
{
    GArray *sizes = iq_ints_new();
    for (int m = 0; m < iq_len(mentions); m++) {
        int chain = iq_mention_at(mentions, m).chain;
        g_array_set_size(sizes, MAX(iq_len(sizes), chain + 1));
        iq_ints(sizes)[chain]++;
    }
    return sizes;
}

bool iq_score_chains(const GArray *gold, const GArray *predicted, IqChainScores *scores,
                     GError **error)
{
    g_autoptr(GArray) keys = chain_sizes(gold), responses = chain_sizes(predicted);
    int rows = iq_len(keys), columns = iq_len(responses);
    if ((gint64)rows * columns > IQ_MAX_GROUP_PAIRS)
        return iq_fail_input(error,
                             "%d gold times %d predicted chains are past the limit of %d pairs",
                             rows, columns, IQ_MAX_GROUP_PAIRS);
    g_autofree double *shared = g_new0(double, (size_t)rows *columns + 1);
    *scores = (IqChainScores){
        {[IQ_MUC] = {.predicted = iq_len(predicted) - columns, .gold = iq_len(gold) - rows},
         [IQ_BCUB] = {.predicted = iq_len(predicted), .gold = iq_len(gold)},
         [IQ_CEAFE] = {.predicted = columns, .gold = rows}},
        {.predicted = iq_len(predicted), .gold = iq_len(gold)}};
    for (int m = 0; m < iq_len(gold); m++) {
        int response = iq_mentions_find(predicted, iq_mention_at(gold, m).tokens);
        if (response >= 0)
            shared[iq_mention_at(gold, m).chain * columns + response]++;
    }
    for (int i = 0; i < rows * columns; i++) {
        int key = iq_ints(keys)[i / columns], response = iq_ints(responses)[i % columns];
        double both = shared[i];
        iq_tally_add(&scores->mentions, (IqTally){.correct = 1, .found = 1}, both);
        iq_tally_add(&scores->metrics[IQ_MUC], (IqTally){.correct = 1, .found = 1},
                     MAX(both - 1, 0));
        iq_tally_add(&scores->metrics[IQ_BCUB],
                     (IqTally){.correct = both / response, .found = both / key}, both);
        shared[i] = 2 * both / (key + response);
    }
    g_autofree int *column_of = g_new(int, rows + 1);
    iq_assign(shared, rows, columns, column_of);
    for (int row = 0; row < rows; row++)
        if (column_of[row] >= 0)
            iq_tally_add(&scores->metrics[IQ_CEAFE], (IqTally){.correct = 1, .found = 1},
                         shared[row * columns + column_of[row]]);
    return true;
}

/* Lends each under its name, which must be its own. */
static GHashTable *by_name(const GPtrArray *corpus, GError **error)
{
    g_autoptr(GHashTable) parses = g_hash_table_new(g_str_hash, g_str_equal);
    for (int d = 0; d < iq_len(corpus); d++) {
        const IqDocument *document = ((const IqParse *)corpus->pdata[d])->document;
        if (!g_hash_table_insert(parses, document->name, corpus->pdata[d])) {
            iq_fail_input(error, "%s: another document has the name \"%s\"", document->origin,
                          document->name);
            return NULL;
        }
    }
    return g_steal_pointer(&parses);
}

GArray *iq_score_parses(const GPtrArray *gold, const GPtrArray *predicted, GError **error)
{
    g_autoptr(GHashTable) keys = by_name(gold, error),
                          responses = keys ? by_name(predicted, error) : NULL;
    g_autoptr(GArray) scores = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(IqChainScores)),
                                                gold->len),
                      none = iq_mentions_new();
    int missing = 0;
    for (int d = 0; responses && d < iq_len(gold); d++) {
        const IqParse *key = gold->pdata[d];
        const IqParse *response = gold->len == 1 && predicted->len == 1
                                      ? predicted->pdata[0]
                                      : g_hash_table_lookup(responses, key->document->name);
        missing += !response;
        bool ok = (!response || response->words->len == key->words->len ||
                   iq_fail_input(error, "it has %u words, but %s has %u", key->words->len,
                                 response->document->origin, response->words->len)) &&
                  iq_score_chains(key->mentions, response ? response->mentions : none,
                                  &g_array_index(scores, IqChainScores, d), error);
        if (!ok) {
            g_prefix_error(error, "%s: ", key->document->origin);
            return NULL;
        }
    }
    if (missing > 0)
        g_warning("%d of %u gold documents have no prediction, and count as empty", missing,
                  gold->len);
    if (responses && predicted->len > gold->len - missing)
        g_warning("%u predicted documents are not in the gold corpus, and were left out",
                  predicted->len - gold->len + missing);
    return responses ? g_steal_pointer(&scores) : NULL;
}

IqChainScores iq_chain_scores_sum(const GArray *documents)
{
    IqChainScores sum = {0};
    for (int d = 0; d < iq_len(documents); d++) {
        const IqChainScores *scores = &g_array_index(documents, IqChainScores, d);
        for (IqChainMetric metric = 0; metric < IQ_CHAIN_METRICS; metric++)
            iq_tally_add(&sum.metrics[metric], scores->metrics[metric], 1);
        iq_tally_add(&sum.mentions, scores->mentions, 1);
    }
    return sum;
}

double iq_conll_score(const IqChainScores *scores)
{
    return (iq_f1(scores->metrics[IQ_MUC]) + iq_f1(scores->metrics[IQ_BCUB]) +
            iq_f1(scores->metrics[IQ_CEAFE])) /
           IQ_CHAIN_METRICS;
}

char *iq_chain_scores_text(const IqChainScores *scores, bool as_json)
{
    static const char *const names[][2] = {
        {"muc", "MUC     "}, {"bcub", "B³      "}, {"ceafe", "CEAF-e  "}, {"mentions", "Mentions"}};
    g_autoptr(cJSON) json = cJSON_CreateObject();
    g_autoptr(GString) table = g_string_new(
        "|          | Precision | Recall |     F1 |\n|----------|----------:|-------:|-------:|\n");
    for (int row = 0; row <= IQ_CHAIN_METRICS; row++) {
        IqTally tally = row < IQ_CHAIN_METRICS ? scores->metrics[row] : scores->mentions;
        cJSON_AddItemToObject(json, names[row][0], iq_tally_to_json(tally));
        g_string_append_printf(table, "| %s | %9.2f | %6.2f | %6.2f |\n", names[row][1],
                               100 * iq_precision(tally), 100 * iq_recall(tally),
                               100 * iq_f1(tally));
    }
    cJSON_AddNumberToObject(cJSON_AddObjectToObject(json, "conll"), "f1", iq_conll_score(scores));
    g_string_append_printf(table, "| CoNLL    |           |        | %6.2f |",
                           100 * iq_conll_score(scores));
    return as_json ? g_strchomp(iq_json_pretty(json)) : g_strdup(table->str);
}
