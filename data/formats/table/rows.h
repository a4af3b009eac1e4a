/* The table that is written: a row for each group, whatever the format of its file. */
#pragma once

#include "data/writer.h"

typedef enum {
    IQ_CELL_TEXT,
    IQ_CELL_NUMBER,  /* ours, with a decimal point */
    IQ_CELL_CARRIED, /* a number of the input, which must keep its digits */
} IqCellKind;

typedef struct {
    char *text;
    IqCellKind kind;
} IqCell;

/* An array of IqCell that owns their texts. */
GArray *iq_cells_new(void);
void iq_cells_take(GArray *cells, IqCellKind kind, char *text);

/* Takes the header first. `cells` is an array of IqCell. */
typedef bool IqRowWriter(IqWriter *writer, const GArray *cells, const IqDocument *document,
                         GError **error);

/* The `add` of an IqOutputFormat, for one that writes rows. */
bool iq_rows_add(IqWriter *writer, const IqDocument *document, bool skip, IqRowWriter *write,
                 GError **error);
