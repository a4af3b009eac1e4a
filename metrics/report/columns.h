/* The columns that a table of systems can have. */
#pragma once

#include "metrics/report/system.h"

typedef struct {
    char *text;
    bool is_best;
} IqCell;

typedef struct IqColumn IqColumn;

struct IqColumn {
    const char *id;    /* what a user calls it, such as "joint.f1"; interned, like all names here */
    const char *group; /* a heading over neighbouring columns, or "" */
    const char *name;
    bool is_number;
    /* One of the two gives a cell's content. */
    char *(*text)(const IqColumn *column, const IqSystem *system, int split);
    IqSpread (*spread)(const IqColumn *column, const IqSystem *system, int split);
    const char *key; /* of a setting */
    IqScorePath score;
};

/* The IqColumn that `ids` name, in that order; the list ends with NULL. An id stands for all that
 * continue it after a dot, and "settings" for the swept keys. */
GArray *iq_columns_choose(const GPtrArray *systems, const char *const *ids, GError **error);
/* The cell of one of `systems`, which are its rivals for the best score. */
IqCell iq_column_cell(const IqColumn *column, const GPtrArray *systems, const IqSystem *system,
                      int split);
