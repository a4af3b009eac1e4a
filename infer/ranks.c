#include "infer/ranks.h"

#include "data/corpus.h"
#include "data/findings.h"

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

/* Document d belongs to rank d % size, where it is number d / size. */
static GPtrArray *exchange(AtGroup *group, const GPtrArray *corpus, const GPtrArray *own,
                           GError **error)
{
    SCOPE(s);
    int size = atd_size(group), device = atd_device(group);
    GVariantBuilder list = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a" IQ_FINDINGS));
    for (int d = 0; d < iq_len(own); d++)
        g_variant_builder_add_value(&list, iq_findings_pack(own->pdata[d]));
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
        g_autoptr(GVariant) theirs = g_variant_ref_sink(g_variant_new_from_data(
            G_VARIANT_TYPE("a" IQ_FINDINGS), bytes + (size_t)(d % size) * stride, lengths[d % size],
            TRUE, NULL, NULL));
        g_autoptr(GVariant) result = g_variant_get_child_value(theirs, d / size);
        g_ptr_array_add(predicted, iq_document_copy_text(corpus->pdata[d]));
        iq_findings_unpack(result, predicted->pdata[d]);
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
