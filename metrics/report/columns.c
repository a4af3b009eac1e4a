#include "metrics/report/columns.h"

#include <math.h>

static char *split_of(G_GNUC_UNUSED const IqColumn *column, G_GNUC_UNUSED const IqSystem *system,
                      int split)
{
    return g_strdup(iq_reported_splits[split]);
}

static char *trait_of(const IqColumn *column, const IqSystem *system, G_GNUC_UNUSED int split)
{
    if (g_str_equal(column->id, "model"))
        return g_strconcat(system->family, iq_is_published(system) ? " †" : "", NULL);
    return g_strdup(g_str_equal(column->id, "size")     ? system->size
                    : g_str_equal(column->id, "method") ? system->method
                                                        : system->hardware);
}

static char *runs_of(G_GNUC_UNUSED const IqColumn *column, const IqSystem *system,
                     G_GNUC_UNUSED int split)
{
    return iq_is_published(system) ? g_strdup("") : g_strdup_printf("%u", system->runs->len);
}

static char *setting_of(const IqColumn *column, const IqSystem *system, G_GNUC_UNUSED int split)
{
    return g_strdup(iq_is_published(system) ? ""
                                            : iq_run_setting(system->runs->pdata[0], column->key));
}

static char *interval_of(G_GNUC_UNUSED const IqColumn *column, const IqSystem *system, int split)
{
    IqInterval interval = system->interval[split];
    return isnan(interval.low) ? g_strdup("")
                               : g_strdup_printf("%.1f–%.1f", interval.low, interval.high);
}

static IqSpread seconds_of(const IqColumn *column, const IqSystem *system, G_GNUC_UNUSED int split)
{
    return g_str_equal(column->name, "training") ? system->training : system->predicting;
}

static IqSpread joint_f1_of(const IqColumn *column, const IqSystem *system, G_GNUC_UNUSED int split)
{
    return system->figures[g_str_equal(column->name, "dev") ? IQ_REPORTED_DEV : IQ_REPORTED_TEST]
                          [IQ_JOINT_F1];
}

static IqSpread score_of(const IqColumn *column, const IqSystem *system, int split)
{
    return iq_system_score(system, split, column->score);
}

static const IqColumn fixed_columns[] = {
    {"split", "", "Split", false, split_of},
    {"model", "", "Model", false, trait_of},
    {"size", "", "Size", false, trait_of},
    {"method", "", "Method", false, trait_of},
    {"runs", "", "Runs", true, runs_of},
    {"hardware", "", "Hardware", false, trait_of},
    {"interval", "Joint F1", "95% interval", true, interval_of},
    {"dev", "Joint F1", "dev", true, .spread = joint_f1_of},
    {"test", "Joint F1", "test", true, .spread = joint_f1_of},
    {"seconds.training", "Seconds", "training", true, .spread = seconds_of},
    {"seconds.predicting", "Seconds", "predicting", true, .spread = seconds_of},
};

static const char *join(const char *first, const char *between, const char *second)
{
    g_autofree char *text = g_strconcat(first, between, second, NULL);
    return g_intern_string(text);
}

static bool has_column(const GArray *columns, const char *id)
{
    for (int c = 0; c < iq_len(columns); c++)
        if (g_str_equal(g_array_index(columns, IqColumn, c).id, id))
            return true;
    return false;
}

static void add_once(GArray *columns, IqColumn column)
{
    if (!has_column(columns, column.id))
        g_array_append_val(columns, column);
}

/* Precision, recall and F1. */
static void offer_score(GArray *offered, const char *section, const char *label, const char *group)
{
    static const char *const names[] = {"P", "R", "F1"};
    const char *stem = section ? join(section, ".", label) : label;
    for (size_t f = 0; f < G_N_ELEMENTS(names); f++)
        add_once(offered, (IqColumn){join(stem, ".", iq_figure_names[f]), group, names[f], true,
                                     .spread = score_of,
                                     .score = {section, g_intern_string(label), (int)f}});
}

/* These depend on the corpus's labels. */
static void offer_breakdowns(GArray *offered, const IqRunRecord *run)
{
    static const struct {
        const char *key, *heading;
    } sections[] = {
        {"exact", "Exact"}, {"by_role", "Role"}, {"by_type", "Type"}, {"pooled", "Pooled"}};
    for (size_t s = 0; s < G_N_ELEMENTS(sections); s++)
        for (int split = 0; split < IQ_REPORTED_SPLITS; split++) {
            const cJSON *scores = iq_json_get(run->scores, iq_reported_splits[split]);
            const cJSON *section = iq_json_get(scores, sections[s].key), *label;
            cJSON_ArrayForEach (label, section)
                if (label->string)
                    offer_score(offered, sections[s].key, label->string,
                                join(sections[s].heading, " ", label->string));
        }
}

static void offer_setting(GArray *offered, const char *key)
{
    add_once(offered,
             (IqColumn){join("settings", ".", key), "", key, false, setting_of, .key = key});
}

static GArray *offer_all(const GPtrArray *systems)
{
    static const char *const groups[IQ_METRICS] = {"Quotation", "Roles", "Joint", "Type", "Medium"};
    GArray *offered = g_array_new(FALSE, FALSE, sizeof(IqColumn));
    g_array_append_vals(offered, fixed_columns, G_N_ELEMENTS(fixed_columns));
    for (IqMetric metric = 0; metric < IQ_METRICS; metric++)
        offer_score(offered, NULL, iq_metric_names[metric], groups[metric]);
    for (int i = 0; i < iq_len(systems); i++) {
        const IqSystem *system = systems->pdata[i];
        for (int k = 0; k < iq_len(system->swept); k++)
            offer_setting(offered, system->swept->pdata[k]);
        for (int r = 0; r < iq_len(system->runs); r++)
            offer_breakdowns(offered, system->runs->pdata[r]);
    }
    return offered;
}

static bool names(const char *id, const IqColumn *column)
{
    return g_str_has_prefix(column->id, id) &&
           (column->id[strlen(id)] == '\0' || column->id[strlen(id)] == '.');
}

/* Lists the scores without their last step, which is the same for all. */
static bool fail_unknown(const GArray *offered, const char *id, GError **error)
{
    g_autoptr(GString) known = g_string_new("settings");
    for (int c = 0; c < iq_len(offered); c++) {
        const IqColumn *column = &g_array_index(offered, IqColumn, c);
        const char *end = column->score.label ? strrchr(column->id, '.') : strchr(column->id, '\0');
        if (column->score.figure == 0)
            g_string_append_len(g_string_append(known, ", "), column->id, end - column->id);
    }
    return iq_fail(error, IQ_ERROR_USAGE,
                   "these runs have no column \"%s\"; choose from %s. A score may end in "
                   ".precision, .recall or .f1",
                   id, known->str);
}

GArray *iq_columns_choose(const GPtrArray *systems, const char *const *ids, GError **error)
{
    g_autoptr(GArray) offered = offer_all(systems);
    g_autoptr(GArray) chosen = g_array_new(FALSE, FALSE, sizeof(IqColumn));
    for (; *ids; ids++) {
        bool is_known = g_str_equal(*ids, "settings");
        for (int c = 0; c < iq_len(offered); c++)
            if (names(*ids, &g_array_index(offered, IqColumn, c))) {
                add_once(chosen, g_array_index(offered, IqColumn, c));
                is_known = true;
            }
        if (!is_known) {
            fail_unknown(offered, *ids, error);
            return NULL;
        }
    }
    return g_steal_pointer(&chosen);
}

/* As printed, so that figures that look the same are treated the same. It takes a rival. */
static bool is_best(const IqColumn *column, const GPtrArray *systems, double mean, int split)
{
    int scored = 0;
    for (int i = 0; i < iq_len(systems); i++) {
        double other = score_of(column, systems->pdata[i], split).mean;
        if (round(10 * other) > round(10 * mean))
            return false;
        scored += !isnan(other);
    }
    return scored > 1;
}

IqCell iq_column_cell(const IqColumn *column, const GPtrArray *systems, const IqSystem *system,
                      int split)
{
    if (column->text)
        return (IqCell){column->text(column, system, split)};
    IqSpread spread = column->spread(column, system, split);
    if (isnan(spread.mean))
        return (IqCell){g_strdup("")};
    return (IqCell){isnan(spread.deviation)
                        ? g_strdup_printf("%.1f", spread.mean)
                        : g_strdup_printf("%.1f ± %.1f", spread.mean, spread.deviation),
                    column->score.label && is_best(column, systems, spread.mean, split)};
}
