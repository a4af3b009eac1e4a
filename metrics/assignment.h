/* The linear sum assignment problem. */
#pragma once

/* Pairs as many rows with columns as possible, for the greatest total weight. `weights` is row by
 * row. Sets `column_of[row]`, to -1 where rows outnumber columns.
 *
 * Ties break as in scipy.optimize.linear_sum_assignment, because the official score depends on
 * them. */
void iq_assign(const double *weights, int rows, int columns, int *column_of);
