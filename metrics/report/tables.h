/* The paper's Tables 3 to 6, as text that any format can set. */
#pragma once

#include "metrics/report/columns.h"

typedef struct {
    const char *id, *title;
    GArray *columns; /* IqColumn */
    GArray *cells;   /* IqCell, row after row */
    char *note;      /* how to read it, and where its figures come from */
} IqTable;

/* Lists of ids that end with NULL; or NULL for the usual ones. */
typedef struct {
    const char *const *tables, *const *columns;
} IqLayout;

/* An array that owns its IqTable. */
GPtrArray *iq_report_tables(const GPtrArray *systems, IqLayout layout, GError **error);

static inline IqColumn iq_table_column(const IqTable *table, int column)
{
    return g_array_index(table->columns, IqColumn, column);
}

static inline IqCell *iq_table_cell(const IqTable *table, int row, int column)
{
    return &g_array_index(table->cells, IqCell, row * table->columns->len + column);
}

static inline int iq_table_rows(const IqTable *table)
{
    return iq_len(table->cells) / MAX(iq_len(table->columns), 1);
}
