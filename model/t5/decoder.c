/* One token at a time, with a key/value cache that is never reordered.
 *
 * A source's B beams are B queries of one attention. Step t writes their keys to slots tB to tB+B-1
 * of the source's cache, and a mask lets each beam see only the slots of its ancestors. Following a
 * parent therefore moves one row of the mask, and the source's own keys exist once for all beams.
 */
#include "model/t5/layers.h"

enum {
    FIRST_CAPACITY = 64
};

typedef struct {
    T5Matrices matrices;
    T5Heads past;   /* keys and values [N,H,capacity*B,d] */
    T5Heads memory; /* keys and values [N,H,S,d] */
} CachedLayer;

struct IqT5Decoder {
    Scope scope;
    const IqT5 *t5;
    IqPass pass;
    int sources, beams;
    int position, capacity; /* in steps */
    CachedLayer *layers;
    Tensor memory_mask; /* [N,1,1,S] */
    Tensor ancestry;    /* [N,1,B,capacity*B] */
    Tensor own_slot;    /* [B,B]: what a step adds to the ancestry */
};

static Tensor blank_cache(Scope *scope, const IqT5Decoder *decoder, int steps)
{
    const IqT5 *t5 = decoder->t5;
    return atg_full(
        scope, DIMS(decoder->sources, t5->heads, (int64_t)steps * decoder->beams, t5->head_width),
        0, decoder->pass.type, decoder->pass.device);
}

static Tensor blank_ancestry(Scope *scope, const IqT5Decoder *decoder, int steps)
{
    return atg_full(scope,
                    DIMS(decoder->sources, 1, decoder->beams, (int64_t)steps * decoder->beams),
                    IQ_MASKED, decoder->pass.type, decoder->pass.device);
}

static Tensor identity_mask(Scope *scope, int size, int device)
{
    g_autofree float *mask = g_new(float, (size_t)size *size);
    for (int i = 0; i < size * size; i++)
        mask[i] = i % (size + 1) == 0 ? 0 : IQ_MASKED;
    return at_from_data(scope, mask, AT_FLOAT32, DIMS(size, size), device);
}

IqT5Decoder *iq_t5_decoder_new(const IqT5 *t5, const IqPass *pass, IqPadded source, int beams)
{
    IqT5Decoder *decoder = g_new(IqT5Decoder, 1);
    *decoder = (IqT5Decoder){.t5 = t5,
                             .pass = *pass,
                             .sources = (int)at_size(source.ids, 0),
                             .beams = beams,
                             .capacity = FIRST_CAPACITY,
                             .layers = g_new0(CachedLayer, t5->decoder.depth)};
    Scope *own = &decoder->scope;
    SCOPE(s);
    Tensor memory = iq_t5_encode(s, t5, pass, source);
    for (int i = 0; i < t5->decoder.depth; i++) {
        SCOPE(projection);
        CachedLayer *layer = &decoder->layers[i];
        layer->matrices = t5_matrices(own, &t5->decoder.layers[i], pass->type);
        T5Heads heads = t5_project_memory(projection, t5, &layer->matrices, memory);
        layer->memory.key = atg_contiguous(own, heads.key);
        layer->memory.value = atg_contiguous(own, heads.value);
        layer->past.key = blank_cache(own, decoder, decoder->capacity);
        layer->past.value = blank_cache(own, decoder, decoder->capacity);
    }
    decoder->memory_mask = at_keep(own, source.mask);
    decoder->ancestry = blank_ancestry(own, decoder, decoder->capacity);
    decoder->own_slot = identity_mask(own, beams, pass->device);
    return decoder;
}

void iq_t5_decoder_free(IqT5Decoder *decoder)
{
    if (!decoder)
        return;
    at_scope_close(&decoder->scope);
    g_free(decoder->layers);
    g_free(decoder);
}

static void extend(Tensor slot, Tensor more, int dim)
{
    SCOPE(s);
    at_assign(slot, atg_cat(s, TENSORS(slot, more), dim));
}

static void grow(IqT5Decoder *decoder)
{
    SCOPE(s);
    int steps = iq_round_up(decoder->capacity / 2, 8);
    Tensor blank = blank_cache(s, decoder, steps);
    for (int i = 0; i < decoder->t5->decoder.depth; i++) {
        extend(decoder->layers[i].past.key, blank, 2);
        extend(decoder->layers[i].past.value, blank, 2);
    }
    extend(decoder->ancestry, blank_ancestry(s, decoder, steps), 3);
    decoder->capacity += steps;
}

/* The slots of the current step. */
static Tensor newest(Scope *scope, const IqT5Decoder *decoder, Tensor cache, int dim)
{
    return atg_narrow(scope, cache, dim, (int64_t)decoder->position * decoder->beams,
                      decoder->beams);
}

static void follow_parents(IqT5Decoder *decoder, const int *parents)
{
    SCOPE(s);
    int sources = decoder->sources, beams = decoder->beams;
    g_autoptr(GArray) rows = iq_ints_new();
    for (int i = 0; i < sources * beams; i++)
        iq_ints_push(rows, i - i % beams + parents[i]);
    Tensor by_beam = atg_reshape(s, decoder->ancestry, DIMS(rows->len, -1));
    Tensor moved = atg_index_select(s, by_beam, 0, iq_ints_tensor(s, rows, decoder->pass.device));
    at_assign(decoder->ancestry, atg_reshape(s, moved, DIMS(sources, 1, beams, -1)));
    at_copy(newest(s, decoder, decoder->ancestry, 3), decoder->own_slot);
}

/* [N,H,B,slots] */
static Tensor step_bias(Scope *outer, const IqT5Decoder *decoder, int slots)
{
    SCOPE(s);
    const IqT5 *t5 = decoder->t5;
    g_autoptr(GArray) buckets = iq_ints_new();
    for (int step = 0; iq_len(buckets) < slots; step++) {
        int bucket = t5_bucket(t5, &t5->decoder, step - decoder->position);
        for (int b = 0; b < decoder->beams; b++)
            iq_ints_push(buckets, bucket);
    }
    Tensor bias = t5_bucket_bias(s, &t5->decoder, buckets, decoder->pass.device);
    bias = atg_reshape(s, atg_to(s, bias, decoder->pass.type), DIMS(1, t5->heads, 1, slots));
    return atg_add(outer, bias, atg_narrow(s, decoder->ancestry, 3, 0, slots));
}

static Tensor step_layer(Scope *outer, const IqT5Decoder *decoder, const CachedLayer *layer,
                         Tensor x, Tensor bias)
{
    SCOPE(s);
    const IqT5 *t5 = decoder->t5;
    const IqPass *pass = &decoder->pass;
    const T5Matrices *w = &layer->matrices;
    T5Heads heads = t5_project_self(s, t5, pass, w, x);
    at_copy(newest(s, decoder, layer->past.key, 2), heads.key);
    at_copy(newest(s, decoder, layer->past.value, 2), heads.value);
    heads.key = atg_narrow(s, layer->past.key, 2, 0, at_size(bias, 3));
    heads.value = atg_narrow(s, layer->past.value, 2, 0, at_size(bias, 3));
    x = t5_attend(s, pass, x, heads, bias, w->self_output);
    x = t5_cross_attend(s, t5, pass, w, x, layer->memory, decoder->memory_mask);
    return t5_feed_forward(outer, t5, pass, w, x);
}

Tensor iq_t5_decoder_step(Scope *outer, IqT5Decoder *decoder, const int *parents, const int *tokens)
{
    SCOPE(s);
    const IqT5 *t5 = decoder->t5;
    if (decoder->position == decoder->capacity)
        grow(decoder);
    follow_parents(decoder, parents);
    /* Fused attention copies a bias whose length is no multiple of 8. */
    Tensor bias = step_bias(s, decoder, iq_round_up(decoder->position + 1, 8) * decoder->beams);
    Tensor ids = at_from_data(s, tokens, AT_INT32, DIMS(decoder->sources, decoder->beams),
                              decoder->pass.device);
    Tensor x = atg_embedding(s, t5->embeddings, ids);
    for (int i = 0; i < t5->decoder.depth; i++)
        x = step_layer(s, decoder, &decoder->layers[i], x, bias);
    decoder->position++;
    return t5_finish(outer, t5, &decoder->pass, &t5->decoder, x);
}

void iq_t5_decoder_keep(IqT5Decoder *decoder, Tensor sources)
{
    for (int i = 0; i < decoder->t5->decoder.depth; i++) {
        const CachedLayer *layer = &decoder->layers[i];
        iq_keep_rows(sources, TENSORS(layer->past.key, layer->past.value, layer->memory.key,
                                      layer->memory.value));
    }
    iq_keep_rows(sources, TENSORS(decoder->memory_mask, decoder->ancestry));
    decoder->sources = (int)at_count(sources);
}
