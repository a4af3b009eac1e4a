/* Shortest augmenting paths with dual variables (Crouse, 2016). The order of the scans and of the
 * floating-point operations decides ties: do not rearrange them. */
#include "metrics/assignment.h"

#include <glib.h>
#include <math.h>
#include <stdbool.h>

typedef struct {
    double dual, distance;
    int row;         /* assigned to this column, or -1 */
    int predecessor; /* the row before this column on the shortest path */
} Column;

typedef struct {
    double dual;
    int column; /* or -1 */
} Row;

/* There are no more rows than columns. */
typedef struct {
    const double *weights;
    size_t row_stride, column_stride;
    int column_count;
    Row *rows;
    Column *columns;
    int *order; /* columns: first those that the search has not reached, then the others */
} Problem;

/* Updates the first `count` columns in `order` with paths through `row`. Returns the nearest. */
static int relax(Problem *problem, int row, double distance, int count)
{
    int nearest = 0;
    double least = INFINITY;
    for (int k = 0; k < count; k++) {
        int j = problem->order[k];
        Column *column = &problem->columns[j];
        double cost = -problem->weights[row * problem->row_stride + j * problem->column_stride];
        double through = distance + cost - problem->rows[row].dual - column->dual;
        if (through < column->distance) {
            column->distance = through;
            column->predecessor = row;
        }
        if (column->distance < least || (column->distance == least && column->row < 0)) {
            least = column->distance;
            nearest = k;
        }
    }
    return nearest;
}

static void add_row(Problem *problem, int new_row)
{
    int remaining = problem->column_count, *order = problem->order;
    for (int k = 0; k < remaining; k++) {
        order[k] = remaining - 1 - k;
        problem->columns[k].distance = INFINITY;
    }
    double distance = 0;
    int sink = -1;
    for (int row = new_row; row >= 0; row = problem->columns[sink].row) {
        int nearest = relax(problem, row, distance, remaining);
        sink = order[nearest];
        order[nearest] = order[--remaining];
        order[remaining] = sink;
        distance = problem->columns[sink].distance;
    }
    problem->rows[new_row].dual += distance;
    for (int k = remaining; k < problem->column_count; k++) {
        Column *column = &problem->columns[order[k]];
        if (column->row >= 0)
            problem->rows[column->row].dual += distance - column->distance;
        column->dual -= distance - column->distance;
    }
    while (sink >= 0) {
        Column *column = &problem->columns[sink];
        column->row = column->predecessor;
        int vacated = problem->rows[column->row].column;
        problem->rows[column->row].column = sink;
        sink = vacated;
    }
}

void iq_assign(const double *weights, int rows, int columns, int *column_of)
{
    for (int i = 0; i < rows; i++)
        column_of[i] = -1;
    bool transposed = rows > columns;
    int fewer = MIN(rows, columns), more = MAX(rows, columns);
    g_autofree Row *row_states = g_new0(Row, fewer + 1);
    g_autofree Column *column_states = g_new0(Column, more + 1);
    g_autofree int *order = g_new0(int, more + 1);
    Problem problem = {weights,
                       transposed ? 1 : columns,
                       transposed ? columns : 1,
                       more,
                       row_states,
                       column_states,
                       order};
    for (int i = 0; i < fewer; i++)
        row_states[i].column = -1;
    for (int j = 0; j < more; j++)
        column_states[j].row = -1;
    for (int i = 0; i < fewer; i++)
        add_row(&problem, i);
    for (int i = 0; i < fewer; i++)
        if (transposed)
            column_of[row_states[i].column] = i;
        else
            column_of[i] = row_states[i].column;
}
