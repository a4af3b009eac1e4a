#include "linearize/align.h"

#include <glib.h>

/* How an alignment ends, in the order of preference on a tie. */
typedef enum {
    SKIP_OUTPUT,
    PAIR,
    SKIP_SOURCE,
    MOVES
} Move;

/* A point is worth more than all tie-breaks together. */
static const gint64 point = 1 << 20, impossible = G_MININT64 / 2;

typedef struct {
    gint64 score[MOVES];
} Cell;

/* Extends the best alignment in `from` by `move`, and notes in `trace` how that one ended. */
static gint64 extend(const Cell *from, Move move, gint64 opening, guint8 *trace)
{
    gint64 best = impossible;
    Move origin = SKIP_OUTPUT;
    for (Move last = SKIP_OUTPUT; last < MOVES; last++) {
        gint64 score = from->score[last] - (last == move ? 0 : opening);
        if (score > best) {
            best = score;
            origin = last;
        }
    }
    *trace |= origin << (2 * move);
    return best;
}

static void trace_back(const guint8 *trace, int i, int j, const Cell *end, int *positions)
{
    size_t width = (size_t)j + 1;
    guint8 last = 0;
    extend(end, SKIP_OUTPUT, 0, &last);
    for (Move move = last; j > 0;) {
        Move before = (trace[i * width + j] >> (2 * move)) & 3;
        i -= move != SKIP_OUTPUT;
        if (move != SKIP_SOURCE)
            positions[--j] = move == PAIR ? i : -1;
        move = before;
    }
}

void iq_align(const int *source, int source_count, const int *output, int output_count,
              const bool *joined, int *positions)
{
    size_t width = (size_t)output_count + 1;
    g_autofree guint8 *trace = g_new0(guint8, (source_count + 1) * width);
    g_autofree Cell *rows = g_new0(Cell, 2 * width);
    for (int i = 0; i <= source_count; i++) {
        Cell *row = rows + i % 2 * width;
        const Cell *above = rows + (i + 1) % 2 * width;
        for (int j = 0; j <= output_count; j++) {
            guint8 *note = &trace[i * width + j];
            Cell cell = {{impossible, i == 0 && j == 0 ? 0 : impossible, impossible}};
            if (j > 0)
                cell.score[SKIP_OUTPUT] = extend(&row[j - 1], SKIP_OUTPUT, point, note);
            if (i > 0 && j > 0)
                cell.score[PAIR] = extend(&above[j - 1], PAIR, 0, note) +
                                   (source[i - 1] == output[j - 1] ? point : -point);
            if (i > 0)
                cell.score[SKIP_SOURCE] = extend(&above[j], SKIP_SOURCE, point + joined[j], note);
            row[j] = cell;
        }
    }
    trace_back(trace, source_count, output_count, &rows[source_count % 2 * width + output_count],
               positions);
}
