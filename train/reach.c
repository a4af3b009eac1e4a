#include "train/reach.h"

typedef struct {
    Tensor slot;  /* the model's handle */
    Tensor start; /* the whole table as it was, on the CPU */
    Tensor rows;  /* that learn */
} Table;

struct IqReach {
    Scope scope;
    int device;
    Tensor ids, row_of;
    GArray *tables;
};

static Table take_table(IqReach *reach, Tensor slot)
{
    SCOPE(s);
    Tensor start = atg_to_device(s, at_parameter(s, slot, false), AT_CPU);
    Tensor ones = atg_full(s, DIMS(1, at_size(start, 1)), 1, AT_FLOAT32, AT_CPU);
    Tensor rows = atg_cat(s, TENSORS(atg_index_select(s, start, 0, reach->ids), ones), 0);
    return (Table){slot, at_keep(&reach->scope, start),
                   at_parameter(&reach->scope, atg_to_device(s, rows, reach->device), true)};
}

IqReach *iq_reach_new(IqModel *model, const GPtrArray *examples)
{
    IqReach *reach = g_new(IqReach, 1);
    *reach =
        (IqReach){.device = model->pass.device, .tables = g_array_new(FALSE, FALSE, sizeof(Table))};
    g_autoptr(GArray) slots = g_array_new(FALSE, FALSE, sizeof(Tensor));
    g_autoptr(GArray) ids = iq_ints_new();
    if (model->manifest.method->list_tables)
        model->manifest.method->list_tables(model, examples, slots, ids);
    if (slots->len == 0)
        return reach;
    iq_ints_sort_unique(ids);
    g_autoptr(GArray) row_of = iq_ints_new();
    for (int id = 0; id < iq_len(model->tokenizer->pieces); id++)
        iq_ints_push(row_of, iq_ints_search(ids, id));
    reach->ids = iq_ints_tensor(&reach->scope, ids, AT_CPU);
    reach->row_of = iq_ints_tensor(&reach->scope, row_of, reach->device);
    for (int t = 0; t < iq_len(slots); t++) {
        Table table = take_table(reach, g_array_index(slots, Tensor, t));
        g_array_append_val(reach->tables, table);
    }
    iq_reach_narrow(reach);
    return reach;
}

Tensor iq_reach_row_of(const IqReach *reach)
{
    return reach->row_of;
}

void iq_reach_widen(const IqReach *reach)
{
    NO_GRAD;
    for (int t = 0; t < iq_len(reach->tables); t++) {
        SCOPE(s);
        Table table = g_array_index(reach->tables, Table, t);
        int64_t count = at_count(reach->ids);
        Tensor idle = atg_mul(s, atg_to_device(s, table.start, reach->device),
                              atg_narrow(s, table.rows, 0, count, 1));
        at_assign(table.slot,
                  atg_index_copy(s, idle, 0, atg_to_device(s, reach->ids, reach->device),
                                 atg_narrow(s, table.rows, 0, 0, count)));
    }
}

void iq_reach_narrow(const IqReach *reach)
{
    for (int t = 0; t < iq_len(reach->tables); t++) {
        Table table = g_array_index(reach->tables, Table, t);
        at_assign(table.slot, table.rows);
    }
}

void iq_reach_free(IqReach *reach)
{
    if (!reach)
        return;
    at_scope_close(&reach->scope);
    g_array_unref(reach->tables);
    g_free(reach);
}
