#include "model/bert/bert.h"

#include <math.h>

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
    SPREAD,
    GATHER,
    MASK,
    INPUTS
};

static Tensor project_heads(Scope *outer, const IqBert *bert, IqLinear projection, IqLayout layout,
                            Tensor x)
{
    SCOPE(s);
    return iq_split_heads(outer, iq_spread(s, layout, iq_linear(s, projection, x)), bert->heads);
}

static Tensor attend(Scope *outer, const LayerContext *context, const Tensor *inputs)
{
    SCOPE(s);
    const IqBert *bert = context->bert;
    const IqBertLayer *layer = context->layer;
    IqLayout layout = {inputs[SPREAD], inputs[GATHER]};
    Tensor x = atg_to(s, inputs[STREAM], context->pass.type);
    Tensor query = project_heads(s, bert, layer->query, layout, x);
    Tensor key = project_heads(s, bert, layer->key, layout, x);
    Tensor value = project_heads(s, bert, layer->value, layout, x);
    Tensor mixed = atg_attention(s, query, key, value, inputs[MASK], context->pass.encoder_dropout,
                                 sqrt((double)bert->heads / bert->width));
    return iq_linear(outer, layer->output, iq_gather(s, layout, iq_merge_heads(s, mixed)));
}

static Tensor run_layer(Scope *outer, const void *data, const Tensor *inputs)
{
    SCOPE(s);
    const LayerContext *context = data;
    const IqBertLayer *layer = context->layer;
    double dropout = context->pass.encoder_dropout;
    Tensor h = attend(s, context, inputs);
    h = atg_dropout(s, h, dropout);
    Tensor x = normalize(s, context->bert, layer->attention_norm, atg_add(s, inputs[STREAM], h));
    h = atg_gelu(s, iq_linear(s, layer->expand, atg_to(s, x, context->pass.type)), false);
    h = atg_dropout(s, iq_linear(s, layer->contract, h), dropout);
    return normalize(outer, context->bert, layer->output_norm, atg_add(s, x, h));
}

Tensor iq_bert_run(Scope *outer, const IqBert *bert, const IqPass *pass, const IqRagged *windows,
                   Tensor x, int first, int end)
{
    Tensor inputs[INPUTS] = {at_keep(outer, x), windows->forward.spread, windows->forward.gather,
                             windows->mask};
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
