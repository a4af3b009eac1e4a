/* Cuts a written word into the words that it is made of, as in qu'il, don't and well-known. */
#pragma once

#include "base/array.h"
#include "data/segment/letters.h"

/* The end of an elided word such as l' that starts at `begin`; else `begin`. */
int iq_end_of_elision(const Letters *letters, int begin);
/* Appends to `cuts`, in order, each letter after `begin` and before `end` that starts a piece.
 * Returns whether the last piece is a clitic. */
bool iq_cut_word(const Letters *letters, int begin, int end, GArray *cuts);
