#include "infer/example.h"

#include "linearize/merge.h"

static void example_free(void *data)
{
    IqExample *example = data;
    for (int f = 0; f < IQ_EXAMPLE_FIELDS; f++)
        g_array_unref(example->fields[f]);
    g_array_unref(example->states);
    g_free(example);
}

GPtrArray *iq_examples_new(void)
{
    return g_ptr_array_new_with_free_func(example_free);
}

IqExample *iq_examples_add(GPtrArray *examples, int document, IqRange tokens)
{
    IqExample *example = g_new(IqExample, 1);
    *example = (IqExample){.document = document,
                           .tokens = tokens,
                           .states = g_array_new(FALSE, FALSE, sizeof(guint16))};
    for (int f = 0; f < IQ_EXAMPLE_FIELDS; f++)
        example->fields[f] = iq_ints_new();
    g_ptr_array_add(examples, example);
    return example;
}

GPtrArray *iq_examples_field(const GPtrArray *examples, int field)
{
    GPtrArray *rows = g_ptr_array_sized_new(examples->len);
    for (int i = 0; i < iq_len(examples); i++)
        g_ptr_array_add(rows, ((const IqExample *)examples->pdata[i])->fields[field]);
    return rows;
}

int iq_examples_longest_first(const void *a, const void *b)
{
    return iq_compare((*(const IqExample *const *)b)->length,
                      (*(const IqExample *const *)a)->length);
}

GPtrArray *iq_examples_batch(const GPtrArray *examples, int pieces)
{
    g_autoptr(GPtrArray) sorted = g_ptr_array_new();
    g_ptr_array_extend(sorted, (GPtrArray *)examples, NULL, NULL);
    g_ptr_array_sort(sorted, iq_examples_longest_first);
    GPtrArray *batches = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    for (int i = 0; i < iq_len(sorted);) {
        int longest = MAX(((const IqExample *)sorted->pdata[i])->length, 1);
        GPtrArray *batch = g_ptr_array_new();
        while (i < iq_len(sorted) && iq_len(batch) < MAX(pieces / longest, 1))
            g_ptr_array_add(batch, sorted->pdata[i++]);
        g_ptr_array_add(batches, batch);
    }
    return batches;
}

void iq_examples_merge(const GPtrArray *examples, GHashTable *found, GPtrArray *corpus)
{
    for (int d = 0, i = 0; d < iq_len(corpus); d++) {
        IqMerger *merger = iq_merger_new();
        for (; i < iq_len(examples) && ((const IqExample *)examples->pdata[i])->document == d;
             i++) {
            const IqExample *example = examples->pdata[i];
            iq_merger_take(merger, example->tokens, g_hash_table_lookup(found, example));
            g_hash_table_steal(found, example);
        }
        iq_document_take_groups(corpus->pdata[d], iq_merger_finish(merger));
    }
}
