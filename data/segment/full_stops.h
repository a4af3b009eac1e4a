/* Tells the full stop of an abbreviation or an ordinal number from that of a sentence. */
#pragma once

#include "data/segment/letters.h"
#include "data/segment/segment.h"

/* Whether the full stop at `end` belongs to the word before it. */
bool iq_keeps_full_stop(const IqSegmenter *segmenter, const Letters *letters, int begin, int end);
