#include "model/t5/layers.h"

#include <math.h>

static Tensor join(Scope *outer, const Tensor *matrices, int count, AtType type)
{
    SCOPE(s);
    return atg_to(outer, atg_cat(s, matrices, count, 0), type);
}

T5Matrices t5_matrices(Scope *outer, const T5Layer *layer, AtType type)
{
    const T5Attention *self = &layer->self, *cross = &layer->cross;
    const T5FeedForward *forward = &layer->feed_forward;
    T5Matrices w = {
        .norms = layer,
        .self_input = join(outer, TENSORS(self->query, self->key, self->value), type),
        .self_output = atg_to(outer, self->output, type),
        .expand = at_defined(forward->gate) ? join(outer, TENSORS(forward->gate, forward->up), type)
                                            : atg_to(outer, forward->up, type),
        .contract = atg_to(outer, forward->down, type),
    };
    if (at_defined(cross->query)) {
        w.cross_query = atg_to(outer, cross->query, type);
        w.cross_memory = join(outer, TENSORS(cross->key, cross->value), type);
        w.cross_output = atg_to(outer, cross->output, type);
    }
    return w;
}

/* Half of the buckets hold one distance each; the others grow logarithmically. The encoder has one
 * such set for each direction. The arithmetic is float32, as where the weights were trained. */
int t5_bucket(const IqT5 *t5, const T5Stack *stack, int distance)
{
    int buckets = stack->is_decoder ? t5->buckets : t5->buckets / 2, exact = buckets / 2;
    int first = !stack->is_decoder && distance > 0 ? buckets : 0;
    int steps = stack->is_decoder ? MAX(-distance, 0) : ABS(distance);
    if (steps < exact)
        return first + steps;
    float share = logf((float)steps / (float)exact) / (float)log((double)t5->max_distance / exact);
    return first + MIN(exact + (int)(share * (float)(buckets - exact)), buckets - 1);
}

Tensor t5_bucket_bias(Scope *outer, const T5Stack *stack, const GArray *buckets, int device)
{
    SCOPE(s);
    Tensor by_head = atg_transpose(s, stack->position_bias, 0, 1);
    return atg_index_select(outer, by_head, 1, iq_ints_tensor(s, buckets, device));
}

Tensor t5_normalize(Scope *outer, const IqT5 *t5, const IqPass *pass, Tensor x, Tensor weight)
{
    SCOPE(s);
    return atg_to(outer, atg_rms_norm(s, x, weight, t5->epsilon), pass->type);
}

Tensor t5_add_projected(Scope *outer, const IqPass *pass, Tensor x, Tensor h, Tensor output)
{
    SCOPE(s);
    return atg_add(outer, x, atg_dropout(s, atg_linear(s, h, output, NO_TENSOR), pass->dropout));
}

T5Heads t5_project_self(Scope *outer, const IqT5 *t5, const IqPass *pass, const T5Matrices *w,
                        Tensor x)
{
    SCOPE(s);
    Tensor h = t5_normalize(s, t5, pass, x, w->norms->self.norm), parts[3];
    Tensor all = iq_split_heads(s, atg_linear(s, h, w->self_input, NO_TENSOR), 3 * t5->heads);
    atg_chunk(outer, all, 1, parts, 3);
    return (T5Heads){parts[0], parts[1], parts[2]};
}

T5Heads t5_project_memory(Scope *outer, const IqT5 *t5, const T5Matrices *w, Tensor memory)
{
    SCOPE(s);
    Tensor parts[2];
    Tensor all =
        iq_split_heads(s, atg_linear(s, memory, w->cross_memory, NO_TENSOR), 2 * t5->heads);
    atg_chunk(outer, all, 1, parts, 2);
    return (T5Heads){NO_TENSOR, parts[0], parts[1]};
}

Tensor t5_attend(Scope *outer, const IqPass *pass, Tensor x, T5Heads heads, Tensor bias,
                 Tensor output)
{
    SCOPE(s);
    Tensor mixed = atg_attention(s, heads.query, heads.key, heads.value, bias, pass->dropout, 1);
    return t5_add_projected(outer, pass, x, iq_merge_heads(s, mixed), output);
}

Tensor t5_cross_attend(Scope *outer, const IqT5 *t5, const IqPass *pass, const T5Matrices *w,
                       Tensor x, T5Heads memory, Tensor mask)
{
    SCOPE(s);
    Tensor h = t5_normalize(s, t5, pass, x, w->norms->cross.norm);
    memory.query = iq_split_heads(s, atg_linear(s, h, w->cross_query, NO_TENSOR), t5->heads);
    return t5_attend(outer, pass, x, memory, mask, w->cross_output);
}

static Tensor activate(Scope *scope, T5Activation activation, Tensor x)
{
    if (activation == T5_RELU)
        return atg_relu(scope, x);
    return activation == T5_SILU ? atg_silu(scope, x)
                                 : atg_gelu(scope, x, activation == T5_GELU_TANH);
}

Tensor t5_feed_forward(Scope *outer, const IqT5 *t5, const IqPass *pass, const T5Matrices *w,
                       Tensor x)
{
    SCOPE(s);
    Tensor h = t5_normalize(s, t5, pass, x, w->norms->feed_forward.norm), halves[2];
    h = atg_linear(s, h, w->expand, NO_TENSOR);
    if (t5->gated) {
        atg_chunk(s, h, -1, halves, 2);
        h = atg_mul(s, activate(s, t5->activation, halves[0]), halves[1]);
    } else {
        h = activate(s, t5->activation, h);
    }
    h = atg_dropout(s, h, pass->dropout);
    return t5_add_projected(outer, pass, x, h, w->contract);
}

Tensor t5_finish(Scope *outer, const IqT5 *t5, const IqPass *pass, const T5Stack *stack, Tensor x)
{
    SCOPE(s);
    x = t5_normalize(s, t5, pass, x, stack->norm);
    if (stack->is_decoder && t5->scales_output)
        x = atg_mul_scalar(s, x, 1 / sqrt(t5->width));
    return atg_dropout(outer, x, pass->dropout);
}
