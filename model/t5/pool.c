/* Each source has caches of its own, so nothing is padded, and nothing is moved when another source
 * comes or goes. Its encoder's keys exist once for all beams. Beam b writes its own keys to lane b,
 * and finds its ancestors' through a table of one byte for each step. */
#include "model/t5/layers.h"
#include "tch/step_attention.h"

enum {
    FIRST_CAPACITY = 64,
    POSITIONS = 4 /* the dimension of a cache */
};

typedef struct {
    Scope scope;
    AtCached memory, past;
} Source;

struct IqT5Pool {
    Scope scope;
    const IqT5 *t5;
    IqPass pass;
    int beams;
    T5Matrices *layers;
    Tensor bias;     /* [H,distances] */
    GArray *sources; /* Source */
};

static void source_clear(void *data)
{
    Source *source = data;
    at_scope_close(&source->scope);
    g_free((void *)source->past.lanes);
}

static T5Matrices pack_matrices(Scope *outer, const T5Layer *layer, AtType type)
{
    T5Matrices w = t5_matrices(outer, layer, type);
    Tensor all[] = {w.self_input,   w.self_output, w.cross_query, w.cross_memory,
                    w.cross_output, w.expand,      w.contract};
    for (size_t i = 0; i < G_N_ELEMENTS(all) && !at_failed(); i++) {
        SCOPE(s);
        at_assign(all[i], atg_pack(s, all[i]));
    }
    return w;
}

IqT5Pool *iq_t5_pool_new(const IqT5 *t5, const IqPass *pass, int beams)
{
    IqT5Pool *pool = g_new(IqT5Pool, 1);
    *pool = (IqT5Pool){.t5 = t5,
                       .pass = *pass,
                       .beams = beams,
                       .layers = g_new(T5Matrices, t5->decoder.depth),
                       .sources = g_array_new(FALSE, FALSE, sizeof(Source))};
    g_array_set_clear_func(pool->sources, source_clear);
    for (int i = 0; i < t5->decoder.depth; i++)
        pool->layers[i] = pack_matrices(&pool->scope, &t5->decoder.layers[i], pass->type);
    SCOPE(s);
    g_autoptr(GArray) buckets = iq_ints_new();
    for (int distance = 0; distance <= t5->max_distance; distance++)
        iq_ints_push(buckets, t5_bucket(t5, &t5->decoder, -distance));
    pool->bias =
        atg_contiguous(&pool->scope, t5_bucket_bias(s, &t5->decoder, buckets, pass->device));
    return pool;
}

void iq_t5_pool_free(IqT5Pool *pool)
{
    if (!pool)
        return;
    at_scope_close(&pool->scope);
    g_array_unref(pool->sources);
    g_free(pool->layers);
    g_free(pool);
}

static Tensor new_cache(Scope *scope, const IqT5Pool *pool, int lanes, int capacity)
{
    const IqT5 *t5 = pool->t5;
    return atg_empty(scope, DIMS(t5->decoder.depth, 2, t5->heads, lanes, capacity, t5->head_width),
                     pool->pass.type, pool->pass.device);
}

void iq_t5_pool_add(IqT5Pool *pool, const GArray *pieces)
{
    SCOPE(s);
    const IqT5 *t5 = pool->t5;
    int length = iq_len(pieces);
    g_autoptr(GPtrArray) alone = g_ptr_array_new();
    g_ptr_array_add(alone, (void *)pieces);
    Tensor padded = iq_t5_encode(s, t5, &pool->pass, iq_pad(s, alone, 0, &pool->pass));
    Tensor memory = atg_narrow(s, padded, 1, 0, length);
    Source source = {.memory.length = length};
    source.memory.cache = new_cache(&source.scope, pool, 1, length);
    source.past.cache = new_cache(&source.scope, pool, pool->beams, FIRST_CAPACITY);
    Tensor by_layer = atg_reshape(s, source.memory.cache,
                                  DIMS(t5->decoder.depth, 2L * t5->heads, length, t5->head_width));
    for (int i = 0; i < t5->decoder.depth; i++) {
        SCOPE(layer);
        Tensor both = atg_linear(layer, memory, pool->layers[i].cross_memory, NO_TENSOR);
        at_copy(atg_narrow(layer, by_layer, 0, i, 1), iq_split_heads(layer, both, 2 * t5->heads));
    }
    g_array_append_val(pool->sources, source);
}

void iq_t5_pool_remove(IqT5Pool *pool, int index)
{
    g_array_remove_index(pool->sources, index);
}

/* Gives each beam its parent's past, and room for one more step. */
static void advance(const IqT5Pool *pool, AtCached *past, const int *parents)
{
    size_t length = past->length++;
    if ((size_t)at_size(past->cache, POSITIONS) == length) {
        SCOPE(s);
        Tensor larger = new_cache(s, pool, pool->beams, past->length * 3 / 2);
        at_copy(atg_narrow(s, larger, POSITIONS, 0, past->length - 1), past->cache);
        at_assign(past->cache, larger);
    }
    g_autofree const uint8_t *before = past->lanes;
    uint8_t *lanes = g_malloc_n(pool->beams, length + 1);
    past->lanes = lanes;
    for (int b = 0; b < pool->beams; b++, lanes += length + 1) {
        if (before)
            memcpy(lanes, before + parents[b] * length, length);
        lanes[length] = b;
    }
}

static Tensor step_layer(Scope *outer, const IqT5Pool *pool, int layer, Tensor x, Tensor past,
                         Tensor memory)
{
    SCOPE(s);
    const IqT5 *t5 = pool->t5;
    const IqPass *pass = &pool->pass;
    const T5Matrices *w = &pool->layers[layer];
    Tensor h = t5_normalize(s, t5, pass, x, w->norms->self.norm);
    h = atg_linear(s, h, w->self_input, NO_TENSOR);
    h = atg_step_attention(s, h, past, layer, t5->heads, pool->bias);
    x = t5_add_projected(s, pass, x, h, w->self_output);
    h = t5_normalize(s, t5, pass, x, w->norms->cross.norm);
    h = atg_linear(s, h, w->cross_query, NO_TENSOR);
    h = atg_step_attention(s, h, memory, layer, t5->heads, NO_TENSOR);
    x = t5_add_projected(s, pass, x, h, w->cross_output);
    return t5_feed_forward(outer, t5, pass, w, x);
}

Tensor iq_t5_pool_step(Scope *outer, IqT5Pool *pool, const int *parents, const int *tokens)
{
    SCOPE(s);
    const IqT5 *t5 = pool->t5;
    int count = iq_len(pool->sources);
    g_autofree AtCached *pasts = g_new(AtCached, count);
    g_autofree AtCached *memories = g_new(AtCached, count);
    for (int n = 0; n < count; n++, parents += pool->beams) {
        Source *source = &g_array_index(pool->sources, Source, n);
        advance(pool, &source->past, parents);
        pasts[n] = source->past;
        memories[n] = source->memory;
    }
    Tensor past = atg_step_plan(s, pasts, count), memory = atg_step_plan(s, memories, count);
    Tensor ids = at_from_data(s, tokens, AT_INT32, DIMS(count, pool->beams), pool->pass.device);
    Tensor x = atg_embedding(s, t5->embeddings, ids);
    for (int i = 0; i < t5->decoder.depth; i++)
        x = step_layer(s, pool, i, x, past, memory);
    return t5_finish(outer, t5, &pool->pass, &t5->decoder, x);
}
