#include "metrics/report/tables.h"

#include "metrics/report/origin.h"

#include <math.h>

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

static void add_row(IqTable *table, const GPtrArray *systems, const IqSystem *system, int split)
{
    for (int c = 0; c < iq_len(table->columns); c++) {
        IqColumn column = iq_table_column(table, c);
        IqCell cell = iq_column_cell(&column, systems, system, split);
        g_array_append_val(table->cells, cell);
    }
}

static bool has_split(const IqSystem *system, int split)
{
    return !isnan(system->figures[split][IQ_JOINT_F1].mean);
}

static void add_scores(IqTable *table, const GPtrArray *systems, int split)
{
    for (int i = 0; i < iq_len(systems); i++)
        if (has_split(systems->pdata[i], split))
            add_row(table, systems, systems->pdata[i], split);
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
            beaten |= rival->size == system->size &&
                      iq_is_published(rival) == iq_is_published(system) &&
                      rival->figures[IQ_REPORTED_DEV][IQ_JOINT_F1].mean >
                          system->figures[IQ_REPORTED_DEV][IQ_JOINT_F1].mean;
        }
        if (!beaten)
            g_ptr_array_add(selected, (void *)system);
    }
    return selected;
}

static void fill_selected(IqTable *table, const GPtrArray *systems)
{
    g_autoptr(GPtrArray) selected = select_systems(systems);
    add_scores(table, selected, IQ_REPORTED_DEV);
    add_scores(table, selected, IQ_REPORTED_TEST);
}

static void fill_times(IqTable *table, const GPtrArray *systems)
{
    for (int i = 0; i < iq_len(systems); i++)
        if (!isnan(((const IqSystem *)systems->pdata[i])->predicting.mean))
            add_row(table, systems, systems->pdata[i], IQ_REPORTED_DEV);
}

static void fill_dev(IqTable *table, const GPtrArray *systems)
{
    add_scores(table, systems, IQ_REPORTED_DEV);
}

static void fill_test(IqTable *table, const GPtrArray *systems)
{
    add_scores(table, systems, IQ_REPORTED_TEST);
}

typedef struct {
    const char *id, *title;
    void (*fill)(IqTable *table, const GPtrArray *systems);
    bool names_split;           /* in a first column, since its rows are of both */
    const char *const *columns; /* NULL for a table of scores, whose columns the user chooses */
    const char *reading;
} Plan;

static const char *const score_columns[] = {"model", "size",  "method", "settings", "runs", "quote",
                                            "roles", "joint", "type",   "interval", NULL};
static const char *const time_columns[] = {"model",    "size", "method", "settings", "runs",
                                           "hardware", "dev",  "test",   "seconds",  NULL};
static const char in_percent[] = "Scores are in percent.";

static const Plan plans[] = {
    {"selected", "The best of each size, chosen on dev", fill_selected, true, NULL, in_percent},
    {"time", "Run time", fill_times, false, time_columns,
     "Predicting covers dev and test; inquit's times leave out preparing examples and running "
     "frozen layers."},
    {"dev", "All results on the development set", fill_dev, false, NULL, in_percent},
    {"test", "All results on the test set", fill_test, false, NULL, in_percent},
};

static const Plan *find_plan(const char *id, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(plans); i++)
        if (g_str_equal(plans[i].id, id))
            return &plans[i];
    iq_fail(error, IQ_ERROR_USAGE, "a table is selected, time, dev or test, not \"%s\"", id);
    return NULL;
}

/* False where the corpus has no types, and their scores are empty averages. */
static bool have_types(const GPtrArray *systems)
{
    const IqSystem *own = systems->pdata[systems->len - 1];
    const IqRunRecord *run = own->runs->pdata[0];
    for (int split = 0; split < IQ_REPORTED_SPLITS; split++) {
        const cJSON *types =
            iq_json_get(iq_json_get(run->scores, iq_reported_splits[split]), "by_type");
        if (types && !types->child)
            return false;
    }
    return true;
}

static GArray *choose_columns(const Plan *plan, const GPtrArray *systems, const char *const *wanted,
                              GError **error)
{
    const char *const *list = plan->columns ? plan->columns : wanted ? wanted : score_columns;
    g_autoptr(GPtrArray) ids = g_ptr_array_new();
    if (plan->names_split)
        g_ptr_array_add(ids, "split");
    for (const char *const *id = list; *id; id++)
        if (list == wanted || !g_str_equal(*id, "type") || have_types(systems))
            g_ptr_array_add(ids, (void *)*id);
    g_ptr_array_add(ids, NULL);
    return iq_columns_choose(systems, (const char *const *)ids->pdata, error);
}

/* Explains only what the table shows. */
static char *write_note(const IqTable *table, const Plan *plan, const GPtrArray *systems)
{
    bool has_deviation = false, has_best = false, has_interval = false;
    for (int i = 0; i < iq_len(table->cells); i++) {
        IqCell cell = g_array_index(table->cells, IqCell, i);
        IqColumn column = iq_table_column(table, i % iq_len(table->columns));
        has_deviation |= column.spread && strstr(cell.text, "±");
        has_best |= cell.is_best;
        has_interval |= g_str_equal(column.id, "interval");
    }
    GString *note = g_string_new(plan->reading);
    g_string_append(note, has_deviation ? " Mean ± deviation over runs." : "");
    g_string_append(note, has_best ? " The best is bold." : "");
    g_string_append(note, has_interval ? " The interval is a bootstrap over documents." : "");
    iq_append_origin(note, systems);
    return g_string_free(note, FALSE);
}

/* An empty table is left out, unless it was asked for. */
static bool add_table(GPtrArray *tables, const char *id, const GPtrArray *systems, IqLayout layout,
                      GError **error)
{
    const Plan *plan = find_plan(id, error);
    GArray *columns = plan ? choose_columns(plan, systems, layout.columns, error) : NULL;
    if (!columns)
        return false;
    IqTable *table = g_new(IqTable, 1);
    *table = (IqTable){plan->id, plan->title, columns, g_array_new(FALSE, FALSE, sizeof(IqCell))};
    g_array_set_clear_func(table->cells, cell_clear);
    plan->fill(table, systems);
    if (table->cells->len == 0) {
        table_free(table);
        return !layout.tables ||
               iq_fail_input(error, "these runs leave the table \"%s\" empty", id);
    }
    table->note = write_note(table, plan, systems);
    g_ptr_array_add(tables, table);
    return true;
}

GPtrArray *iq_report_tables(const GPtrArray *systems, IqLayout layout, GError **error)
{
    static const char *const all[] = {"selected", "time", "dev", "test", NULL};
    g_autoptr(GPtrArray) tables = g_ptr_array_new_with_free_func(table_free);
    for (const char *const *id = layout.tables ? layout.tables : all; *id; id++)
        if (!add_table(tables, *id, systems, layout, error))
            return NULL;
    return g_steal_pointer(&tables);
}
