#include "metrics/report/tables.h"

#include <math.h>

enum {
    DEV,
    TEST
};

static void cell_clear(void *cell)
{
    g_free(((IqCell *)cell)->text);
}

static void table_free(void *data)
{
    IqTable *table = data;
    g_array_unref(table->columns);
    g_array_unref(table->cells);
    g_free(table->note);
    g_free(table);
}

static void add_column(IqTable *table, const char *group, const char *name, bool is_number)
{
    IqColumn column = {group, name, is_number};
    g_array_append_val(table->columns, column);
}

/* Takes `text`. */
static void add_cell(IqTable *table, char *text, bool is_best)
{
    IqCell cell = {text, is_best};
    g_array_append_val(table->cells, cell);
}

static void add_spread(IqTable *table, IqSpread spread, bool is_best)
{
    add_cell(table,
             isnan(spread.mean) ? g_strdup("")
             : isnan(spread.deviation)
                 ? g_strdup_printf("%.1f", spread.mean)
                 : g_strdup_printf("%.1f ± %.1f", spread.mean, spread.deviation),
             is_best);
}

static void add_name_columns(IqTable *table)
{
    add_column(table, "", "Model", false);
    add_column(table, "", "Size", false);
    add_column(table, "", "Method", false);
    add_column(table, "", "Runs", true);
}

static void add_name(IqTable *table, const IqSystem *system)
{
    add_cell(table, g_strconcat(system->family, iq_is_published(system) ? " †" : "", NULL), false);
    add_cell(table, g_strdup(system->size), false);
    add_cell(table,
             g_strconcat(system->method, *system->variant ? ", " : "", system->variant, NULL),
             false);
    add_cell(table,
             iq_is_published(system) ? g_strdup("") : g_strdup_printf("%u", system->runs->len),
             false);
}

static void add_score_columns(IqTable *table)
{
    static const char *const groups[] = {"Quotation", "Roles", "Joint", "Type"}, *const names[] = {
                                                                                     "P", "R",
                                                                                     "F1"};
    add_name_columns(table);
    for (int f = 0; f < IQ_FIGURES; f++)
        add_column(table, groups[f / 3], names[f % 3], true);
    add_column(table, "Joint F1", "95% interval", true);
}

static bool has_split(const IqSystem *system, int split)
{
    return !isnan(system->figures[split][IQ_JOINT_F1].mean);
}

/* As printed, so that figures that look the same are treated the same. */
static bool is_best(const GPtrArray *systems, const IqSystem *system, int split, int figure)
{
    for (int i = 0; i < iq_len(systems); i++)
        if (round(10 * ((const IqSystem *)systems->pdata[i])->figures[split][figure].mean) >
            round(10 * system->figures[split][figure].mean))
            return false;
    return true;
}

static void add_scores(IqTable *table, const GPtrArray *systems, int split, bool names_split)
{
    for (int i = 0; i < iq_len(systems); i++) {
        const IqSystem *system = systems->pdata[i];
        if (!has_split(system, split))
            continue;
        if (names_split)
            add_cell(table, g_strdup(iq_reported_splits[split]), false);
        add_name(table, system);
        for (int f = 0; f < IQ_FIGURES; f++)
            add_spread(table, system->figures[split][f], is_best(systems, system, split, f));
        IqInterval interval = system->interval[split];
        add_cell(table,
                 isnan(interval.low) ? g_strdup("")
                                     : g_strdup_printf("%.1f–%.1f", interval.low, interval.high),
                 false);
    }
}

/* The best on dev of each size. Those without a size, or without dev, have no rivals. */
static GPtrArray *select_systems(const GPtrArray *systems)
{
    GPtrArray *selected = g_ptr_array_new();
    for (int i = 0; i < iq_len(systems); i++) {
        const IqSystem *system = systems->pdata[i];
        bool beaten = false;
        for (int j = 0; j < iq_len(systems) && *system->size; j++) {
            const IqSystem *rival = systems->pdata[j];
            beaten |=
                rival->size == system->size && iq_is_published(rival) == iq_is_published(system) &&
                rival->figures[DEV][IQ_JOINT_F1].mean > system->figures[DEV][IQ_JOINT_F1].mean;
        }
        if (!beaten)
            g_ptr_array_add(selected, (void *)system);
    }
    return selected;
}

static void fill_selected(IqTable *table, const GPtrArray *systems)
{
    g_autoptr(GPtrArray) selected = select_systems(systems);
    add_column(table, "", "Split", false);
    add_score_columns(table);
    add_scores(table, selected, DEV, true);
    add_scores(table, selected, TEST, true);
}

static void fill_times(IqTable *table, const GPtrArray *systems)
{
    add_name_columns(table);
    add_column(table, "", "Hardware", false);
    add_column(table, "Joint F1", "dev", true);
    add_column(table, "Joint F1", "test", true);
    add_column(table, "Seconds", "training", true);
    add_column(table, "Seconds", "predicting", true);
    for (int i = 0; i < iq_len(systems); i++) {
        const IqSystem *system = systems->pdata[i];
        if (isnan(system->predicting.mean))
            continue;
        add_name(table, system);
        add_cell(table, g_strdup(system->hardware), false);
        for (int split = DEV; split <= TEST; split++)
            add_spread(table, system->figures[split][IQ_JOINT_F1], false);
        add_spread(table, system->training, false);
        add_spread(table, system->predicting, false);
    }
}

static void fill_dev(IqTable *table, const GPtrArray *systems)
{
    add_score_columns(table);
    add_scores(table, systems, DEV, false);
}

static void fill_test(IqTable *table, const GPtrArray *systems)
{
    add_score_columns(table);
    add_scores(table, systems, TEST, false);
}

/* Gives an interned string, or NULL if it does not apply to the run. */
typedef const char *Fact(const IqRunRecord *run, const char *key);

static const char *version_of(const IqRunRecord *run, const char *key)
{
    return g_intern_string(iq_json_string(run->scores, key, NULL));
}

static const char *checksum_of(const IqRunRecord *run, const char *split)
{
    const char *whole = iq_json_string(iq_json_get(run->scores, split), "checksum", NULL);
    g_autofree char *start = g_strndup(whole, 12);
    return g_intern_string(start);
}

static bool generates(const IqRunRecord *run)
{
    return g_strv_contains((const char *[]){"partial", "copy", NULL},
                           iq_run_setting(run, "method"));
}

/* The rules' run has none. */
static const char *any_setting(const IqRunRecord *run, const char *key)
{
    return cJSON_HasObjectItem(run->settings, key) ? iq_run_setting(run, key) : NULL;
}

static const char *t5_setting(const IqRunRecord *run, const char *key)
{
    return generates(run) ? any_setting(run, key) : NULL;
}

static const char *encoder_setting(const IqRunRecord *run, const char *key)
{
    return generates(run) ? NULL : any_setting(run, key);
}

/* Each distinct value among the runs. */
static void append_fact(GString *note, const GPtrArray *systems, const char *label, Fact *fact,
                        const char *key)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (int i = 0; i < iq_len(systems); i++) {
        const GPtrArray *runs = ((const IqSystem *)systems->pdata[i])->runs;
        for (int r = 0; r < iq_len(runs); r++) {
            const char *value = fact(runs->pdata[r], key);
            if (!value || !g_hash_table_add(seen, (void *)value))
                continue;
            if (g_hash_table_size(seen) == 1)
                g_string_append_printf(note, " %s %s;", label ? label : key, value);
            else
                g_string_append_printf(g_string_truncate(note, note->len - 1), ", %s;", value);
        }
    }
}

static char *write_note(const GPtrArray *systems, const char *reading)
{
    static const struct {
        const char *label;
        Fact *fact;
        const char *key;
    } facts[] = {
        {"inquit", version_of, "version"},          {"dev checksum", checksum_of, "dev"},
        {"test checksum", checksum_of, "test"},     {NULL, any_setting, "train.seed"},
        {NULL, any_setting, "train.epochs"},        {NULL, any_setting, "train.batch_size"},
        {NULL, any_setting, "train.learning_rate"}, {NULL, t5_setting, "softmax"},
        {NULL, t5_setting, "decode.beams"},         {NULL, encoder_setting, "encoder.layers"},
        {NULL, encoder_setting, "decode.threshold"}};
    GString *note = g_string_new(reading);
    if (iq_is_published(systems->pdata[0]))
        g_string_append(
            note, " † Published by Petersen-Frey and Biemann (2024) for the German news corpus.");
    g_string_append(note, " Made with");
    for (size_t i = 0; i < G_N_ELEMENTS(facts); i++)
        append_fact(note, systems, facts[i].label, facts[i].fact, facts[i].key);
    note->str[note->len - 1] = '.';
    return g_string_free(note, FALSE);
}

GPtrArray *iq_report_tables(const GPtrArray *systems)
{
    static const char scores[] = "Mean ± deviation over runs, in percent; the best is bold. The "
                                 "interval is a bootstrap over documents.";
    static const struct {
        const char *id, *title, *reading;
        void (*fill)(IqTable *table, const GPtrArray *systems);
    } plans[] = {
        {"selected", "The best of each size, chosen on dev", scores, fill_selected},
        {"time", "Run time",
         "Mean ± deviation over runs. Predicting covers dev and test; inquit's times leave out "
         "preparing examples and running frozen layers.",
         fill_times},
        {"dev", "All results on the development set", scores, fill_dev},
        {"test", "All results on the test set", scores, fill_test},
    };
    GPtrArray *tables = g_ptr_array_new_with_free_func(table_free);
    for (size_t i = 0; i < G_N_ELEMENTS(plans); i++) {
        IqTable *table = g_new(IqTable, 1);
        *table = (IqTable){plans[i].id, plans[i].title, g_array_new(FALSE, FALSE, sizeof(IqColumn)),
                           g_array_new(FALSE, FALSE, sizeof(IqCell)),
                           write_note(systems, plans[i].reading)};
        g_array_set_clear_func(table->cells, cell_clear);
        plans[i].fill(table, systems);
        if (table->cells->len > 0)
            g_ptr_array_add(tables, table);
        else
            table_free(table);
    }
    return tables;
}
