/* The day on which a document appeared, however its source spells that. */
#pragma once

#include "data/document.h"

/* The day in `field`, or without one in "date", "datum" or "published"; else in the document's
 * name. Invalid if there is none. Warns of a field that holds no date. */
GDate iq_article_date(const IqDocument *document, const char *field);
/* The same, with the warning in `doubt`, which may be NULL. */
GDate iq_article_date_or_doubt(const IqDocument *document, const char *field, GError **doubt);
