#include "train/grid.h"

#include "base/array.h"

typedef struct {
    const char *path;
    const cJSON *base, *axes, *overrides;
    const char *const *assignments;
} Grid;

static bool check_keys(const cJSON *object, const char *what, const char *const *known,
                       GError **error)
{
    const cJSON *member;
    if (!cJSON_IsObject(object))
        return iq_fail_input(error, "%s must be an object", what);
    cJSON_ArrayForEach (member, object)
        if (!g_strv_contains(known, member->string)) {
            g_autofree char *list = g_strjoinv(", ", (char **)known);
            return iq_fail_input(error, "%s has no key \"%s\"; it has %s", what, member->string,
                                 list);
        }
    return true;
}

static bool is_among(const cJSON *value, const cJSON *list)
{
    const cJSON *item;
    cJSON_ArrayForEach (item, list)
        if (cJSON_Compare(item, value, true))
            return true;
    return false;
}

/* A condition that no cell can meet is a slip of the pen. */
static bool check_condition(const Grid *grid, const cJSON *condition, GError **error)
{
    const cJSON *axis = iq_json_get(grid->axes, condition->string);
    if (!axis)
        return iq_fail_input(error, "\"when\" names \"%s\", which is not in the grid",
                             condition->string);
    bool is_list = cJSON_IsArray(condition);
    for (const cJSON *value = is_list ? condition->child : condition; value;
         value = is_list ? value->next : NULL)
        if (!is_among(value, axis)) {
            g_autofree char *text = iq_json_line(value);
            return iq_fail_input(error, "\"when\": the grid's \"%s\" has no value %s",
                                 condition->string, text);
        }
    return true;
}

static bool check_override(const Grid *grid, const cJSON *override, GError **error)
{
    if (!check_keys(override, "an override", (const char *[]){"when", "set", "gpus", NULL}, error))
        return false;
    const cJSON *when = iq_json_get(override, "when"), *set = iq_json_get(override, "set"),
                *condition;
    if ((when && !cJSON_IsObject(when)) || (set && !cJSON_IsObject(set)))
        return iq_fail_input(error, "an override's \"when\" and \"set\" must be objects");
    if (iq_json_get(override, "gpus") && iq_json_index(override, "gpus", 0) < 1)
        return iq_fail_input(error, "an override's \"gpus\" must be a whole number from 1");
    cJSON_ArrayForEach (condition, when)
        if (!check_condition(grid, condition, error))
            return false;
    return true;
}

/* Returns the number of cells, or 0. */
static int check_grid(const Grid *grid, const cJSON *sweep, GError **error)
{
    if (!check_keys(sweep, "\"sweep\"", (const char *[]){"grid", "overrides", NULL}, error))
        return 0;
    if (!cJSON_IsObject(grid->axes) || !grid->axes->child)
        return iq_fail_input(error, "\"sweep.grid\" must map keys to lists of values");
    if (grid->overrides && !cJSON_IsArray(grid->overrides))
        return iq_fail_input(error, "\"sweep.overrides\" must be a list");
    gint64 cells = 1;
    const cJSON *axis, *value, *override;
    cJSON_ArrayForEach (axis, grid->axes) {
        if (!cJSON_IsArray(axis) || !axis->child)
            return iq_fail_input(error,
                                 "the grid's \"%s\" must be a list of values; write keys with "
                                 "dots, as in \"train.seed\"",
                                 axis->string);
        if ((cells *= cJSON_GetArraySize(axis)) > IQ_MAX_CELLS)
            return iq_fail_input(error, "the grid passes the limit of %d cells", IQ_MAX_CELLS);
        cJSON_ArrayForEach (value, axis)
            if (is_among(value, &(cJSON){.child = value->next}))
                return iq_fail_input(error, "the grid's \"%s\" lists a value twice", axis->string);
    }
    cJSON_ArrayForEach (override, grid->overrides)
        if (!check_override(grid, override, error))
            return 0;
    return (int)cells;
}

/* One value of each axis. The last axis changes fastest. */
static cJSON *values_at(const Grid *grid, int index, int count)
{
    cJSON *values = cJSON_CreateObject();
    const cJSON *axis;
    cJSON_ArrayForEach (axis, grid->axes) {
        int size = cJSON_GetArraySize(axis);
        count /= size;
        cJSON_AddItemToObject(
            values, axis->string,
            cJSON_Duplicate(cJSON_GetArrayItem(axis, index / count % size), true));
    }
    return values;
}

static bool applies(const cJSON *override, const cJSON *values)
{
    const cJSON *condition;
    cJSON_ArrayForEach (condition, iq_json_get(override, "when")) {
        const cJSON *value = cJSON_GetObjectItemCaseSensitive(values, condition->string);
        if (!(cJSON_IsArray(condition) ? is_among(value, condition)
                                       : cJSON_Compare(value, condition, true)))
            return false;
    }
    return true;
}

static void add_assignments(GPtrArray *assignments, const cJSON *values)
{
    const cJSON *value;
    cJSON_ArrayForEach (value, values) {
        g_autofree char *text = iq_json_line(value);
        g_ptr_array_add(assignments, g_strconcat(value->string, "=", text, NULL));
    }
}

/* As in "mt5-base_partial_seed-1". A name depends only on the cell's own values and on those that
 * could be mistaken for them, so a grid can grow. */
static char *name_part(const cJSON *key, const cJSON *value)
{
    enum {
        LONGEST = 48
    };
    g_autofree char *text = cJSON_IsString(value)
                                ? g_strndup(value->valuestring, strcspn(value->valuestring, "@"))
                                : iq_json_line(value);
    g_autofree char *last = g_path_get_basename(text);
    const char *dot = strrchr(key->string, '.');
    bool is_plain = g_str_equal(key->string, "model") || g_str_equal(key->string, "method");
    char *part = g_strdup_printf("%s%s%.*s",
                                 is_plain ? ""
                                 : dot    ? dot + 1
                                          : key->string,
                                 is_plain ? "" : "-", LONGEST, last);
    g_strcanon(part, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "._-", '-');
    if (*part == '.')
        *part = '-';
    return part;
}

/* The model, the method, then the rest by name: reordering a file must not rename its cells. */
static int compare_axes(const void *a, const void *b)
{
    const char *first = (*(const cJSON *const *)a)->string,
               *second = (*(const cJSON *const *)b)->string;
    for (const char *const *key = (const char *[]){"model", "method", NULL}; *key; key++)
        if (g_str_equal(first, *key) != g_str_equal(second, *key))
            return g_str_equal(first, *key) ? -1 : 1;
    return strcmp(first, second);
}

static const char *name_cell(const Grid *grid, const cJSON *values)
{
    g_autoptr(GString) name = g_string_new(NULL);
    g_autoptr(GPtrArray) sorted = g_ptr_array_new();
    for (cJSON *value = values->child; value; value = value->next)
        g_ptr_array_add(sorted, value);
    g_ptr_array_sort(sorted, compare_axes);
    for (int i = 0; i < iq_len(sorted); i++) {
        const cJSON *value = sorted->pdata[i], *other;
        g_autofree char *part = name_part(value, value), *text = iq_json_line(value);
        g_string_append_printf(name, "%s%s", name->len > 0 ? "_" : "", part);
        int alike = 0;
        cJSON_ArrayForEach (other, iq_json_get(grid->axes, value->string)) {
            g_autofree char *others = name_part(value, other);
            alike += g_ascii_strcasecmp(others, part) == 0;
        }
        if (alike > 1)
            g_string_append_printf(name, "-%08x", g_str_hash(text));
    }
    return g_intern_string(name->str);
}

static bool make_cell(const Grid *grid, const cJSON *values, IqGridCell *cell, GError **error)
{
    *cell = (IqGridCell){name_cell(grid, values), .gpus = 1};
    g_autoptr(GPtrArray) assignments = g_ptr_array_new_with_free_func(g_free);
    for (const char *const *given = grid->assignments; given && *given; given++)
        g_ptr_array_add(assignments, g_strdup(*given));
    add_assignments(assignments, values);
    const cJSON *override;
    cJSON_ArrayForEach (override, grid->overrides)
        if (applies(override, values)) {
            add_assignments(assignments, iq_json_get(override, "set"));
            cell->gpus = iq_json_index(override, "gpus", cell->gpus);
        }
    g_ptr_array_add(assignments, NULL);
    return iq_config_read(&cell->config, grid->base, grid->path,
                          (const char *const *)assignments->pdata, error) ||
           iq_fail_at(error, "cell %s: ", cell->name);
}

GArray *iq_grid_load(const char *path, const char *const *assignments, const char **folder,
                     GError **error)
{
    g_autoptr(cJSON) base = iq_json_load_object(path, error);
    if (!base)
        return NULL;
    g_autoptr(cJSON) sweep = cJSON_DetachItemFromObjectCaseSensitive(base, "sweep");
    Grid grid = {path, base, iq_json_get(sweep, "grid"), iq_json_get(sweep, "overrides"),
                 assignments};
    int count = check_grid(&grid, sweep, error);
    if (count == 0) {
        g_prefix_error(error, "%s: ", path);
        return NULL;
    }
    g_autoptr(GArray) cells = g_array_new(FALSE, FALSE, sizeof(IqGridCell));
    for (int i = 0; i < count; i++) {
        g_autoptr(cJSON) values = values_at(&grid, i, count);
        IqGridCell cell;
        if (!make_cell(&grid, values, &cell, error))
            return NULL;
        if (i > 0 && cell.config.output != *folder) {
            iq_fail_input(error, "%s: \"output\" is the sweep's folder, and cannot vary", path);
            return NULL;
        }
        *folder = cell.config.output;
        g_autofree char *output = g_build_filename(*folder, cell.name, NULL);
        cell.config.output = g_intern_string(output);
        g_array_append_val(cells, cell);
    }
    return g_steal_pointer(&cells);
}
