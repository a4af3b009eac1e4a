/* How the cells of a table in text are told apart. */
#pragma once

#include "data/formats/table/sheet.h"

typedef struct {
    char separator; /* '\0' in a table of one column */
    char quote;     /* '\0' if no cell is quoted */
} IqDialect;

/* Sets what the options name, and else a separator of '\0' and the usual mark. */
bool iq_dialect_from_options(IqDialect *dialect, const IqReadOptions *options, GError **error);

/* Cuts a row into cells. It takes text a line at a time, because a quoted cell may hold breaks. */
typedef struct {
    IqDialect dialect;
    GPtrArray *cells;
    GString *cell;
    bool is_open;     /* a quoted cell goes on in the next line */
    bool has_quoted;  /* some cell stood in marks */
    bool has_doubled; /* and held a mark, as only a program that quotes would write it */
    bool has_stray;   /* text follows a cell's closing mark */
} IqCutter;

IqCutter iq_cutter_new(IqDialect dialect);
void iq_cutter_add_line(IqCutter *cutter, const char *line, const char *end);
void iq_cutter_clear(IqCutter *cutter);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(IqCutter, iq_cutter_clear)

/* The first rows of a table, cut in one way. */
typedef struct {
    IqDialect dialect;
    GPtrArray *rows;
    IqHeader header;
    size_t header_end;     /* in the text */
    bool header_is_quoted; /* by a program that quotes all it writes */
} IqTableHead;

/* Finds the separator under which `text`, a table's first lines, has the text's column. */
bool iq_table_head_find(IqTableHead *head, const IqInput *input, const GString *text);
void iq_table_head_clear(IqTableHead *head);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(IqTableHead, iq_table_head_clear)
