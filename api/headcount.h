/* Counts the quotations of a stream of documents by speaker. */
#pragma once

#include "data/names/roster.h"

/* Each quotation is nested, or else named or unnamed. */
typedef struct {
    long documents, named, nested;
    long unnamed[IQ_KINDS];
} IqHeadcountTotals;

static inline long iq_headcount_unnamed(IqHeadcountTotals totals)
{
    long sum = 0;
    for (int k = 0; k < IQ_KINDS; k++)
        sum += totals.unnamed[k];
    return sum;
}

typedef struct {
    const IqSpeaker *speaker;
    GStrv values; /* of the fields that split the table; lent */
    long quotations, words, documents;
} IqHeadcountRow;

typedef struct IqHeadcount IqHeadcount;

IqHeadcount *iq_headcount_new(GError **error);
void iq_headcount_free(IqHeadcount *headcount);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(IqHeadcount, iq_headcount_free)

/* `values` are the document's, which must have its text. */
void iq_headcount_add(IqHeadcount *headcount, const IqDocument *document, GStrv values);
/* After the last document. Lends IqHeadcountRow: by their values, then the most quoted first.
 * `people` may be NULL; else it must outlive them. */
const GPtrArray *iq_headcount_close(IqHeadcount *headcount, const IqCorrections *people,
                                    GError **error);

IqHeadcountTotals iq_headcount_totals(const IqHeadcount *headcount);
const IqRoster *iq_headcount_roster(const IqHeadcount *headcount);
