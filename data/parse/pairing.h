/* Finds the parse of a document by its text, so that names, order and tokens need not agree. */
#pragma once

#include "data/parse/conll.h"

typedef struct IqPairing IqPairing;

/* A parse that is read before it is asked for waits in memory. */
IqPairing *iq_pairing_open(const char *path, IqConllOptions options, GError **error);
void iq_pairing_free(IqPairing *pairing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(IqPairing, iq_pairing_free)

/* Each parse is given out once. A bad one earns a warning, and its document an error. */
IqParse *iq_pairing_take(IqPairing *pairing, const IqDocument *document, GError **error);

/* Copies of a document's groups, in the tokens of another with the same text. */
GPtrArray *iq_pairing_groups(const IqDocument *document, const IqDocument *other);
/* Moves the mentions of one parse to another, and copies its prosody. */
void iq_pairing_carry(IqParse *from, IqParse *to);
