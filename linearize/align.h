/* Global alignment with affine gaps (Gotoh, 1982). */
#pragma once

#include <stdbool.h>

/* Sets `positions[j]` to the index in `source` that `output[j]` is paired with, or to -1.
 *
 * A match scores +1, a mismatch -1 and a gap of any length -1, at the ends too. `joined` has one
 * entry for the place before each output piece and one for the end. Of alignments with equal score,
 * that with the fewest source gaps at joined places wins. */
void iq_align(const int *source, int source_count, const int *output, int output_count,
              const bool *joined, int *positions);
