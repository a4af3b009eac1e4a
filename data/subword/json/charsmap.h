/* The normalizer "Precompiled": SentencePiece's table of replacements, applied as Transformers
 * applies it. */
#pragma once

#include "base/error.h"

typedef struct IqCharsmap IqCharsmap;

IqCharsmap *iq_charsmap_new(const char *base64, GError **error);
void iq_charsmap_free(IqCharsmap *map);

char *iq_charsmap_apply(const IqCharsmap *map, const char *text);
