#include "model/bert/bert.h"

static Tensor add_and_norm(Scope *scope, const IqBert *bert, IqBertNorm norm, Tensor a, Tensor b)
{
    return atg_normalize_sum(scope, a, b, norm.weight, norm.bias, bert->epsilon);
}

Tensor iq_bert_embed(Scope *outer, const IqBert *bert, const IqPass *pass, const GArray *pieces,
                     const GArray *lengths)
{
    SCOPE(s);
    g_autoptr(GArray) positions = iq_ints_new();
    for (int n = 0; n < iq_len(lengths); n++)
        for (int t = 0; t < iq_ints(lengths)[n]; t++)
            iq_ints_push(positions, bert->first_position + t);
    Tensor x = iq_look_up(s, bert->words, pieces, pass->device);
    x = atg_add(s, x, atg_narrow(s, bert->segments, 0, 0, 1));
    x = add_and_norm(s, bert, bert->norm, x,
                     iq_look_up(s, bert->positions, positions, pass->device));
    return atg_dropout(outer, x, pass->encoder_dropout);
}

typedef struct {
    const IqBert *bert;
    const IqBertLayer *layer;
    IqPass pass;
    Tensor wanted; /* the rows of the result, or NO_TENSOR for all */
} LayerContext;

enum {
    STREAM,
    WINDOWS,
    INPUTS
};

static Tensor run_layer(Scope *outer, const void *data, const Tensor *inputs)
{
    SCOPE(s);
    const LayerContext *context = data;
    const IqBertLayer *layer = context->layer;
    double dropout = context->pass.encoder_dropout;
    Tensor h =
        atg_self_attention(s, atg_to(s, inputs[STREAM], context->pass.type), layer->projections,
                           inputs[WINDOWS], context->bert->heads, dropout);
    Tensor x = inputs[STREAM];
    if (at_defined(context->wanted)) {
        x = atg_index_select(s, x, 0, context->wanted);
        h = atg_index_select(s, h, 0, context->wanted);
    }
    h = atg_dropout(s, iq_linear(s, layer->output, h), dropout);
    x = add_and_norm(s, context->bert, layer->attention_norm, x, h);
    h = atg_feed_forward(s, atg_to(s, x, context->pass.type), layer->expand, layer->contract);
    h = atg_dropout(s, h, dropout);
    return add_and_norm(outer, context->bert, layer->output_norm, x, h);
}

Tensor iq_bert_run(Scope *outer, const IqBert *bert, const IqPass *pass, const GArray *lengths,
                   Tensor x, int first, int end)
{
    Tensor inputs[INPUTS] = {at_keep(outer, x), iq_sequences(outer, lengths, pass->device)};
    for (int i = first; i < end; i++) {
        SCOPE(s);
        LayerContext context = {bert, &bert->layers[i], *pass};
        at_assign(inputs[STREAM],
                  pass->checkpointing && at_requires_grad(inputs[STREAM])
                      ? at_checkpoint(s, run_layer, &context, sizeof context, inputs, INPUTS)
                      : run_layer(s, &context, inputs));
    }
    return inputs[STREAM];
}

Tensor iq_bert_predict(Scope *outer, const IqBert *bert, const IqPass *pass, const GArray *pieces,
                       const GArray *wanted)
{
    SCOPE(s);
    g_autoptr(GArray) length = iq_ints_new();
    iq_ints_push(length, iq_len(pieces));
    Tensor x = iq_bert_embed(s, bert, pass, pieces, length);
    LayerContext last = {bert, &bert->layers[bert->depth - 1], *pass,
                         iq_ints_tensor(s, wanted, pass->device)};
    return run_layer(outer, &last,
                     (Tensor[INPUTS]){iq_bert_run(s, bert, pass, length, x, 0, bert->depth - 1),
                                      iq_sequences(s, length, pass->device)});
}
