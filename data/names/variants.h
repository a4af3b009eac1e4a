/* Which spellings can be those of one name. */
#pragma once

#include "data/names/entity.h"

/* The words of a name as they are compared: cut at spaces, hyphens and full stops, and without
 * case, accents and an English genitive. There may be none. */
GStrv iq_name_words(const char *name);

/* Whether two words are the same but for an ending of case: Merkel and Merkels. Those of
 * organisations and places take more: Europäische and Europäischen. */
bool iq_name_words_agree(const char *a, const char *b, IqKind kind);

/* Whether `shorter` can stand for `fuller`, both as iq_name_words gives them; also if they agree.
 *
 * A person's may leave words out or cut them to initials, but keeps the first or the last. Any
 * other name may lose words at one end or both, or be made of its initials. */
bool iq_name_shortens(GStrv shorter, GStrv fuller, IqKind kind);
