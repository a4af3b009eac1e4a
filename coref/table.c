#include "coref/table.h"

#include "base/progress.h"
#include "coref/train.h"
#include "metrics/wilcoxon.h"

static const double SIGNIFICANCE = 0.01;

typedef struct {
    const GPtrArray *train, *test;
    int folds, done;
} Experiment;

static GArray *run(Experiment *experiment, IqProsodyChoice choice, GError **error)
{
    iq_progress("training resolvers", experiment->done++, 2 * IQ_PROSODIC_FEATURES + 1, "");
    if (!experiment->test)
        return iq_coref_cross_validate(experiment->train, choice, experiment->folds, error);
    g_autoptr(IqCorefModel) model = iq_coref_train(experiment->train, choice);
    return iq_coref_evaluate(model, experiment->test, error);
}

static double overall(const GArray *documents)
{
    IqChainScores sum = iq_chain_scores_sum(documents);
    return 100 * iq_conll_score(&sum);
}

static void append_cell(GString *table, const GArray *scores, const GArray *baseline)
{
    g_autofree double *differences = g_new(double, scores->len);
    for (int d = 0; d < iq_len(scores); d++)
        differences[d] = iq_conll_score(&g_array_index(scores, IqChainScores, d)) -
                         iq_conll_score(&g_array_index(baseline, IqChainScores, d));
    double p = iq_wilcoxon(differences, iq_len(scores));
    const char *bold = p < SIGNIFICANCE && overall(scores) > overall(baseline) ? "**" : "";
    g_string_append_printf(table, " %s%.2f%s | %.2g |", bold, overall(scores), bold, p);
}

static bool has_accents(const GPtrArray *corpus)
{
    for (int d = 0; d < iq_len(corpus); d++) {
        const IqParse *parse = corpus->pdata[d];
        for (int w = 0; w < iq_len(parse->words); w++)
            if (strchr(iq_word(parse, w)->accent, '*'))
                return true;
    }
    return false;
}

char *iq_prosody_table(const GPtrArray *train, const GPtrArray *test, int folds, GError **error)
{
    if (!has_accents(train) || (test && !has_accents(test))) {
        iq_fail_input(
            error,
            "the %s corpus has no pitch accents such as H*L; name their column with --columns",
            has_accents(train) ? "test" : "training");
        return NULL;
    }
    Experiment experiment = {train, test, folds};
    g_autoptr(GArray) baseline = run(&experiment, (IqProsodyChoice){0}, error);
    if (!baseline)
        return NULL;
    g_autoptr(GString) table = g_string_new(NULL);
    for (IqProsodicFeature f = 0; f < IQ_PROSODIC_FEATURES; f++) {
        if (f == IQ_PITCH_ACCENT_TYPE || f == IQ_NUCLEAR_TYPE)
            g_string_append_printf(
                table,
                "%s boundary information\n\n| Feature | Short NPs only | p | All NPs | p "
                "|\n|---|--:|--:|--:|--:|\n| Baseline | %.2f | | %.2f | |\n",
                f == IQ_NUCLEAR_TYPE ? "\n(b) With" : "(a) No", overall(baseline),
                overall(baseline));
        g_string_append_printf(table, "| %s |", iq_prosody_names[f][1]);
        for (int all = 0; all <= 1; all++) {
            g_autoptr(GArray) scores = run(
                &experiment, (IqProsodyChoice){all ? 0 : IQ_BIT(f), all ? IQ_BIT(f) : 0}, error);
            if (!scores)
                return NULL;
            append_cell(table, scores, baseline);
        }
        g_string_append_c(table, '\n');
    }
    g_string_append_printf(
        table,
        "\nCoNLL scores without singletons. p is from Wilcoxon's signed-rank test against the "
        "baseline, over %u documents; a gain with p < %g is bold.\n",
        baseline->len, SIGNIFICANCE);
    return g_string_free(g_steal_pointer(&table), FALSE);
}
