/* The rows of a table whose cells are separated by commas, semicolons or tabs. */
#pragma once

#include "base/json.h"
#include "base/text_file.h"

typedef struct {
    IqTextFile *file; /* lent */
    GPtrArray *columns;
    char separator; /* '\0' in a table of one column */
    int row_line;   /* where the last row began */
} IqCsv;

/* Reads up to the header: the first line that has a column `wanted`, in any letter case. */
bool iq_csv_open(IqCsv *csv, IqTextFile *file, const char *wanted, GError **error);
/* Sets `*row` to an object of strings, or to NULL for an empty row. */
bool iq_csv_read(IqCsv *csv, cJSON **row, GError **error);
void iq_csv_clear(IqCsv *csv);
