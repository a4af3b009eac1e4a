/* The paper's Tables 3 to 6, as text that any format can set. */
#pragma once

#include "metrics/report/system.h"

typedef struct {
    char *text;
    bool is_best;
} IqCell;

typedef struct {
    const char *group; /* a heading over neighbouring columns, or "" */
    const char *name;
    bool is_number;
} IqColumn;

typedef struct {
    const char *id, *title;
    GArray *columns; /* IqColumn */
    GArray *cells;   /* IqCell, row after row */
    char *note;      /* how to read it, and where its figures come from */
} IqTable;

/* An array that owns its IqTable. */
GPtrArray *iq_report_tables(const GPtrArray *systems);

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
