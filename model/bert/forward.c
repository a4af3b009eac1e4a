#include "model/bert/bert.h"

static Tensor normalize(Scope *scope, const IqBert *bert, IqBertNorm norm, Tensor x)
{
    return atg_layer_norm(scope, x, norm.weight, norm.bias, bert->epsilon);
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
    x = atg_add(s, x, iq_look_up(s, bert->positions, positions, pass->device));
    return atg_dropout(outer, normalize(s, bert, bert->norm, x), pass->encoder_dropout);
}

typedef struct {
    const IqBert *bert;
    const IqBertLayer *layer;
    IqPass pass;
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
    h = atg_dropout(s, iq_linear(s, layer->output, h), dropout);
    Tensor x = normalize(s, context->bert, layer->attention_norm, atg_add(s, inputs[STREAM], h));
    h = atg_feed_forward(s, atg_to(s, x, context->pass.type), layer->expand, layer->contract);
    h = atg_dropout(s, h, dropout);
    return normalize(outer, context->bert, layer->output_norm, atg_add(s, x, h));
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
