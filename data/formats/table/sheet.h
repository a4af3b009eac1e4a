/* The header of a table that is read, and its rows as records. A row is a GPtrArray of cells, each
 * a cJSON with a `valuestring`. */
#pragma once

#include "data/formats/input.h"

enum {
    IQ_LAST_HEADER_ROW = 30
};

static inline GPtrArray *iq_row_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)cJSON_Delete);
}

static inline GPtrArray *iq_rows_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
}

/* Up to its last cell that is not blank. */
int iq_row_width(const GPtrArray *row);

typedef struct {
    int row;    /* -1 in a table without a header */
    int column; /* of the text */
    int width;
} IqHeader;

/* Looks among a table's first rows for the column that --text-field names or numbers. */
bool iq_header_find(const IqInput *input, const GPtrArray *rows, IqHeader *header);
bool iq_fail_without_header(const IqInput *input, GError **error);

typedef struct {
    GPtrArray *names;
    GPtrArray *header; /* its row, or NULL */
    GHashTable *taken;
    int text;
} IqSheet;

/* Counts the rows above the header as skipped. */
void iq_sheet_init(IqSheet *sheet, IqInput *input, const GPtrArray *rows, IqHeader header);
/* Makes a record of a row, or counts it as skipped. Takes `origin`, and empties the row. */
void iq_sheet_add_row(IqSheet *sheet, IqInput *input, GPtrArray *row, char *origin);
void iq_sheet_clear(IqSheet *sheet);
