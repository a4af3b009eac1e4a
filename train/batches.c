#include "train/batches.h"

#include "infer/example.h"

/* Sorting within pools leaves little padding, yet gives each epoch other batches. */
enum {
    BATCHES_IN_POOL = 16
};

/* Cuts into GPtrArray of `size` items, and appends those to `slices`. */
static void slice(const GPtrArray *items, int size, GPtrArray *slices)
{
    for (int i = 0; i < iq_len(items); i++) {
        if (i % size == 0)
            g_ptr_array_add(slices, g_ptr_array_new());
        g_ptr_array_add(slices->pdata[slices->len - 1], items->pdata[i]);
    }
}

GPtrArray *iq_epoch_batches(const GPtrArray *examples, int size, int seed, int epoch)
{
    g_autoptr(GRand) random = g_rand_new_with_seed_array((guint32[]){seed, epoch}, 2);
    g_autoptr(GPtrArray) order = g_ptr_array_new();
    g_ptr_array_extend(order, (GPtrArray *)examples, NULL, NULL);
    iq_shuffle(order, random);
    g_autoptr(GPtrArray) pools = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    GPtrArray *batches = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    slice(order, size * BATCHES_IN_POOL, pools);
    for (int p = 0; p < iq_len(pools); p++) {
        g_ptr_array_sort(pools->pdata[p], iq_examples_longest_first);
        slice(pools->pdata[p], size, batches);
    }
    iq_shuffle(batches, random);
    return batches;
}
