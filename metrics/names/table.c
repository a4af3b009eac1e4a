#include "metrics/names/table.h"

#include "metrics/resample.h"
#include "metrics/table.h"

enum {
    LABEL_WIDTH = 38
};

static const struct {
    const char *key, *label;
} figures[IQ_NAME_FIGURES] = {
    [IQ_NAMES_PERSONS] = {"persons", "right name, of named persons"},
    [IQ_NAMES_SPEAKERS] = {"speakers", "right name, of all named speakers"},
    [IQ_NAMES_WRONG] = {"wrong", "wrong, of names given"},
    [IQ_NAMES_KIND] = {"kind", "right kind, of quotations found"},
    [IQ_NAMES_GENDER_RIGHT] = {"gender_right", "right gender, of those given"},
    [IQ_NAMES_GENDER_GIVEN] = {"gender_given", "gender given, of the gold's"},
    [IQ_NAMES_RIGHT] = {"right", "names"},
    [IQ_NAMES_MENTIONS] = {"mentions", "mentions"},
};

typedef enum {
    PRECISION,
    RECALL,
    F1,
    MEASURES
} Measure;

static const char *const measure_keys[MEASURES] = {"precision", "recall", "f1"};

typedef struct {
    double value, count, of; /* an F1 has no counts */
    IqEstimate estimate;
} Result;

/* The recall of a share is the share. */
static Result result_of(const GArray *tallies, Measure measure)
{
    g_autoptr(GArray) own = g_array_copy((GArray *)tallies);
    for (int d = 0; measure != F1 && d < iq_len(own); d++) {
        IqTally *t = &g_array_index(own, IqTally, d);
        *t = measure == RECALL ? (IqTally){t->found, t->gold, t->found, t->gold}
                               : (IqTally){t->correct, t->predicted, t->correct, t->predicted};
    }
    IqTally sum = iq_tallies_sum(own);
    return (Result){measure == F1 ? iq_f1(sum) : iq_recall(sum), sum.found, sum.gold,
                    iq_estimate(own)};
}

static cJSON *add_result(cJSON *parent, const char *key, const GArray *tallies, Measure measure)
{
    Result result = result_of(tallies, measure);
    cJSON *json = cJSON_AddObjectToObject(parent, key);
    cJSON_AddNumberToObject(json, "value", result.value);
    if (measure != F1) {
        cJSON_AddNumberToObject(json, "count", result.count);
        cJSON_AddNumberToObject(json, "of", result.of);
    }
    cJSON_AddNumberToObject(json, "low", result.estimate.interval.low);
    cJSON_AddNumberToObject(json, "high", result.estimate.interval.high);
    cJSON_AddStringToObject(json, "interval", result.estimate.is_wilson ? "wilson" : "bootstrap");
    return json;
}

static gboolean add_type(void *type, void *tallies, void *parent)
{
    add_result(parent, type, tallies, RECALL);
    return FALSE;
}

cJSON *iq_name_scores_to_json(const IqNameScores *scores)
{
    cJSON *all = cJSON_CreateObject();
    for (IqNameFigure figure = 0; figure < IQ_NAMES_RIGHT; figure++) {
        cJSON *json = add_result(all, figures[figure].key, scores->figures[figure], RECALL);
        if (figure < IQ_NAME_FIGURES_BY_TYPE)
            g_tree_foreach(scores->by_type[figure], add_type,
                           cJSON_AddObjectToObject(json, "by_type"));
    }
    for (IqNameFigure figure = IQ_NAMES_RIGHT; figure < IQ_NAME_FIGURES; figure++) {
        cJSON *json = cJSON_AddObjectToObject(all, figures[figure].key);
        for (Measure measure = 0; measure < MEASURES; measure++)
            add_result(json, measure_keys[measure], scores->figures[figure], measure);
    }
    cJSON_AddNumberToObject(all, "unmatched", scores->unmatched);
    cJSON_AddNumberToObject(all, "unfounded_genders", scores->unfounded_genders);
    return all;
}

/* A figure that counts nothing gets no row. */
static void append_result(GString *table, const char *label, const GArray *tallies, Measure measure)
{
    Result result = result_of(tallies, measure);
    if (result.of == 0)
        return;
    iq_append_label(table, label, LABEL_WIDTH);
    if (measure == F1)
        g_string_append_printf(table, " %6s | %6s |", "", "");
    else
        g_string_append_printf(table, " %6.0f | %6.0f |", result.count, result.of);
    g_string_append_printf(table, " %5.1f | %5.1f to %5.1f | %-9s |\n", 100 * result.value,
                           100 * result.estimate.interval.low, 100 * result.estimate.interval.high,
                           result.estimate.is_wilson ? "Wilson" : "bootstrap");
}

static gboolean append_type(void *type, void *tallies, void *table)
{
    g_autofree char *label = g_strconcat("  ", type, NULL);
    append_result(table, label, tallies, RECALL);
    return FALSE;
}

static void append_count(GString *table, const char *label, int count)
{
    iq_append_label(table, label, LABEL_WIDTH);
    g_string_append_printf(table, " %6d | %6s | %5s | %14s | %9s |\n", count, "", "", "", "");
}

char *iq_name_scores_table(const IqNameScores *scores)
{
    GString *table = g_string_new(NULL);
    g_autofree char *rule = g_strnfill(LABEL_WIDTH + 2, '-');
    iq_append_label(table, "Who speaks", LABEL_WIDTH);
    g_string_append_printf(table,
                           "  Count |     Of |     %% |   95%% interval | Method    |\n"
                           "|%s|-------:|-------:|------:|---------------:|-----------|\n",
                           rule);
    for (IqNameFigure figure = 0; figure < IQ_NAMES_RIGHT; figure++) {
        append_result(table, figures[figure].label, scores->figures[figure], RECALL);
        if (figure < IQ_NAME_FIGURES_BY_TYPE && g_tree_nnodes(scores->by_type[figure]) > 1)
            g_tree_foreach(scores->by_type[figure], append_type, table);
    }
    for (IqNameFigure figure = IQ_NAMES_RIGHT; figure < IQ_NAME_FIGURES; figure++)
        for (Measure measure = 0; measure < MEASURES; measure++) {
            g_autofree char *label = g_strdup_printf("%s: %s", figures[figure].label,
                                                     measure == F1 ? "F1" : measure_keys[measure]);
            append_result(table, label, scores->figures[figure], measure);
        }
    append_count(table, "names where gold has no quotation", scores->unmatched);
    append_count(table, "genders where gold has none", scores->unfounded_genders);
    return g_string_free(table, FALSE);
}
