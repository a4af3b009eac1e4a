/* Whole sequences through a stack. */
#include "model/t5/layers.h"

/* [1,H,T,T]. The bias depends only on the distance, so it is looked up once for each of the 2T-1
 * distances, and every row is a slice of that. The decoder's also hides the future. */
static Tensor position_bias(Scope *outer, const IqT5 *t5, const IqPass *pass, const T5Stack *stack,
                            int length)
{
    SCOPE(s);
    g_autoptr(GArray) buckets = iq_ints_new();
    g_autofree float *future = g_new(float, 2 * (size_t)length);
    for (int distance = 1 - length; distance < length; distance++) {
        future[buckets->len] = stack->is_decoder && distance > 0 ? IQ_MASKED : 0;
        iq_ints_push(buckets, t5_bucket(t5, stack, distance));
    }
    Tensor line = atg_add(s, t5_bucket_bias(s, stack, buckets, pass->device),
                          at_from_data(s, future, AT_FLOAT32, DIMS(buckets->len), pass->device));
    Tensor square = atg_contiguous(s, atg_flip(s, atg_unfold(s, line, 1, length), 1));
    return atg_reshape(outer, atg_to(s, square, pass->type), DIMS(1, t5->heads, length, length));
}

typedef struct {
    const IqT5 *t5;
    const T5Layer *layer;
    IqPass pass;
} LayerContext;

enum {
    STREAM,
    BIAS,
    MEMORY,
    MEMORY_MASK,
    INPUTS
};

static Tensor run_layer(Scope *outer, const void *data, const Tensor *inputs)
{
    SCOPE(s);
    const LayerContext *context = data;
    const IqT5 *t5 = context->t5;
    const IqPass *pass = &context->pass;
    T5Matrices w = t5_matrices(s, context->layer, pass->type);
    T5Heads heads = t5_project_self(s, t5, pass, &w, inputs[STREAM]);
    Tensor x = t5_attend(s, pass, inputs[STREAM], heads, inputs[BIAS], w.self_output);
    if (at_defined(w.cross_query)) {
        T5Heads memory = t5_project_memory(s, t5, &w, inputs[MEMORY]);
        x = t5_cross_attend(s, t5, pass, &w, x, memory, inputs[MEMORY_MASK]);
    }
    return t5_feed_forward(outer, t5, pass, &w, x);
}

/* `inputs` lacks its stream, which starts as the embeddings of `ids`. */
static Tensor run_stack(Scope *outer, const IqT5 *t5, const IqPass *pass, const T5Stack *stack,
                        Tensor ids, Tensor *inputs)
{
    SCOPE(s);
    inputs[STREAM] = atg_dropout(s, iq_embed(s, pass, t5->embeddings, ids), pass->dropout);
    for (int i = 0; i < stack->depth; i++) {
        SCOPE(layer);
        LayerContext context = {t5, &stack->layers[i], *pass};
        at_assign(inputs[STREAM], pass->checkpointing
                                      ? at_checkpoint(layer, run_layer, &context, sizeof context,
                                                      inputs, stack->is_decoder ? INPUTS : MEMORY)
                                      : run_layer(layer, &context, inputs));
    }
    return t5_finish(outer, t5, pass, stack, inputs[STREAM]);
}

Tensor iq_t5_encode(Scope *outer, const IqT5 *t5, const IqPass *pass, IqPadded source)
{
    SCOPE(s);
    Tensor bias = position_bias(s, t5, pass, &t5->encoder, (int)at_size(source.ids, 1));
    Tensor inputs[INPUTS] = {[BIAS] = atg_add(s, bias, source.mask)};
    return run_stack(outer, t5, pass, &t5->encoder, source.ids, inputs);
}

Tensor iq_t5_decode(Scope *outer, const IqT5 *t5, const IqPass *pass, Tensor memory,
                    Tensor memory_mask, Tensor ids)
{
    SCOPE(s);
    /* Padding comes last, so hiding the future hides it too. */
    Tensor bias = position_bias(s, t5, pass, &t5->decoder, (int)at_size(ids, 1));
    Tensor inputs[INPUTS] = {[BIAS] = bias, [MEMORY] = memory, [MEMORY_MASK] = memory_mask};
    return run_stack(outer, t5, pass, &t5->decoder, ids, inputs);
}
