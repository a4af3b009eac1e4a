#include "metrics/comparison.h"

#include "data/corpus.h"
#include "data/formats/page/page.h"
#include "metrics/score.h"

typedef struct {
    IqDocument *gold, *predicted; /* the latter may be NULL */
    double f1, errors;
} Pair;

/* Among equals, the document with more wrong parts comes first. */
static int worst_first(const void *a, const void *b)
{
    const Pair *first = a, *second = b;
    return first->f1 != second->f1 ? iq_compare(first->f1, second->f1)
                                   : iq_compare(second->errors, first->errors);
}

static bool score_pair(Pair *pair, GError **error)
{
    g_autoptr(GPtrArray) gold = g_ptr_array_new(), predicted = g_ptr_array_new();
    g_ptr_array_add(gold, pair->gold);
    if (pair->predicted)
        g_ptr_array_add(predicted, pair->predicted);
    g_autoptr(IqScores) scores = iq_score(gold, predicted, error);
    if (!scores)
        return false;
    IqTally joint = scores->official.joint;
    pair->errors = joint.gold - joint.found + joint.predicted - joint.correct;
    pair->f1 = pair->errors > 0 ? iq_f1(joint) : 1;
    return iq_document_require_text(pair->gold, error);
}

bool iq_comparison_write(const GPtrArray *gold, const GPtrArray *predicted, FILE *stream,
                         GError **error)
{
    g_autoptr(GHashTable) by_name = iq_corpus_by_name(predicted);
    g_autoptr(GArray) pairs = g_array_new(FALSE, FALSE, sizeof(Pair));
    for (int d = 0; d < iq_len(gold); d++) {
        IqDocument *document = gold->pdata[d];
        Pair pair = {document, g_hash_table_lookup(by_name, document->name)};
        if (!score_pair(&pair, error))
            return false;
        g_array_append_val(pairs, pair);
    }
    g_array_sort(pairs, worst_first);
    g_autoptr(GPtrArray) none = iq_groups_new();
    iq_page_begin(stream);
    for (int i = 0; i < iq_len(pairs); i++) {
        const Pair *pair = &g_array_index(pairs, Pair, i);
        iq_page_add_comparison(stream, pair->gold, pair->predicted ? pair->predicted->groups : none,
                               pair->f1);
    }
    iq_page_end(stream);
    return true;
}
