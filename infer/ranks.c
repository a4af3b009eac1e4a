#include "infer/ranks.h"

#include "data/corpus.h"

/* Each rank's value. */
static gint64 *gather(AtGroup *group, gint64 value)
{
    SCOPE(s);
    int size = atd_size(group), device = atd_device(group);
    Tensor all = atg_empty(s, DIMS(size), AT_INT64, device);
    atd_all_gather(group, all, at_from_data(s, &value, AT_INT64, DIMS(1), device));
    gint64 *values = g_new0(gint64, size);
    at_to_data(all, AT_INT64, values, size);
    return values;
}

gint64 iq_ranks_share(AtGroup *group, gint64 value)
{
    if (!group)
        return value;
    g_autofree gint64 *values = gather(group, value);
    return values[0];
}

bool iq_ranks_agree(AtGroup *group, bool ok, GError **error)
{
    if (!group)
        return ok;
    g_autofree gint64 *failed = gather(group, !ok);
    if (!iq_check_tensors(ok ? error : NULL))
        return false;
    for (int rank = 0; rank < atd_size(group); rank++) {
        if (!failed[rank])
            continue;
        if (rank == atd_rank(group))
            return false;
        g_clear_error(error);
        return iq_fail(error, IQ_ERROR_ELSEWHERE, "rank %d has failed", rank);
    }
    return true;
}

/* A document's groups, each with its labels, confidence and ranges, and any scores of its tokens.
 */
#define RESULT "(a(ssda(sii))may)"

static GVariant *pack(const IqDocument *document)
{
    GVariantBuilder groups = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a(ssda(sii))"));
    for (int g = 0; g < iq_len(document->groups); g++) {
        const IqGroup *group = document->groups->pdata[g];
        GVariantBuilder ranges = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a(sii)"));
        for (int p = 0; p < iq_len(group->parts); p++) {
            const IqPart *part = iq_group_part(group, p);
            for (int r = 0; r < iq_len(part->tokens); r++)
                g_variant_builder_add(&ranges, "(sii)", part->name,
                                      iq_range_at(part->tokens, r).begin,
                                      iq_range_at(part->tokens, r).end);
        }
        g_variant_builder_add(&groups, "(ssda(sii))", group->type, group->medium, group->confidence,
                              &ranges);
    }
    const GArray *scores = document->token_scores;
    return g_variant_new("(a(ssda(sii))m@ay)", &groups,
                         scores ? g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE, scores->data,
                                                            scores->len * sizeof(float), 1)
                                : NULL);
}

static void unpack(GVariant *result, IqDocument *document)
{
    g_autoptr(GVariantIter) groups = NULL;
    g_autoptr(GVariant) scores = NULL;
    g_variant_get(result, "(a(ssda(sii))m@ay)", &groups, &scores);
    const char *type, *medium, *name;
    double confidence;
    for (GVariantIter *ranges;
         g_variant_iter_loop(groups, "(&s&sda(sii))", &type, &medium, &confidence, &ranges);) {
        IqGroup *group = iq_group_new(type, medium);
        group->confidence = confidence;
        for (IqRange range; g_variant_iter_next(ranges, "(&sii)", &name, &range.begin, &range.end);)
            iq_group_add(group, name, range);
        g_ptr_array_add(document->groups, group);
    }
    if (scores)
        document->token_scores = g_array_append_vals(iq_floats_new(0), g_variant_get_data(scores),
                                                     g_variant_get_size(scores) / sizeof(float));
}

/* Document d belongs to rank d % size, where it is number d / size. */
static GPtrArray *exchange(AtGroup *group, const GPtrArray *corpus, const GPtrArray *own,
                           GError **error)
{
    SCOPE(s);
    int size = atd_size(group), device = atd_device(group);
    GVariantBuilder list = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a" RESULT));
    for (int d = 0; d < iq_len(own); d++)
        g_variant_builder_add_value(&list, pack(own->pdata[d]));
    g_autoptr(GVariant) packed = g_variant_ref_sink(g_variant_builder_end(&list));
    g_autofree gint64 *lengths = gather(group, (gint64)g_variant_get_size(packed));
    int stride = 8; /* a multiple of it keeps each rank's data aligned */
    for (int rank = 0; rank < size; rank++)
        stride = MAX(stride, iq_round_up((int)lengths[rank], 8));
    if (!iq_check_tensors(error))
        return NULL;
    g_autofree char *bytes = g_malloc0_n(size, stride);
    g_variant_store(packed, bytes);
    Tensor all = atg_empty(s, DIMS((int64_t)size * stride), AT_INT8, device);
    atd_all_gather(group, all, at_from_data(s, bytes, AT_INT8, DIMS(stride), device));
    at_to_data(all, AT_INT8, bytes, at_count(all));
    if (!iq_check_tensors(error))
        return NULL;
    GPtrArray *predicted = iq_corpus_new();
    for (int d = 0; d < iq_len(corpus); d++) {
        g_autoptr(GVariant) theirs = g_variant_ref_sink(
            g_variant_new_from_data(G_VARIANT_TYPE("a" RESULT), bytes + (size_t)(d % size) * stride,
                                    lengths[d % size], TRUE, NULL, NULL));
        g_autoptr(GVariant) result = g_variant_get_child_value(theirs, d / size);
        g_ptr_array_add(predicted, iq_document_copy_text(corpus->pdata[d]));
        unpack(result, predicted->pdata[d]);
    }
    return predicted;
}

GPtrArray *iq_ranks_predict(AtGroup *group, const IqModel *model, const GPtrArray *corpus,
                            const GPtrArray *examples, GError **error)
{
    if (!group)
        return iq_model_predict(model, corpus, examples, error);
    int rank = atd_rank(group), size = atd_size(group);
    g_autoptr(GPtrArray) documents = g_ptr_array_new();
    for (int d = rank; d < iq_len(corpus); d += size)
        g_ptr_array_add(documents, corpus->pdata[d]);
    /* Shallow copies, which differ only in the document's number. */
    g_autoptr(GPtrArray) share = examples ? g_ptr_array_new_with_free_func(g_free) : NULL;
    for (int i = 0; examples && i < iq_len(examples); i++) {
        IqExample example = *(const IqExample *)examples->pdata[i];
        if (example.document % size != rank)
            continue;
        example.document /= size;
        g_ptr_array_add(share, g_memdup2(&example, sizeof example));
    }
    g_autoptr(GPtrArray) own = iq_model_predict(model, documents, share, error);
    return iq_ranks_agree(group, own != NULL, error) && own ? exchange(group, corpus, own, error)
                                                            : NULL;
}
