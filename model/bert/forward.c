#include "model/bert/bert.h"

static Tensor add_and_norm(Scope *scope, const IqBert *bert, IqBertNorm norm, Tensor a, Tensor b)
{
    return atg_normalize_sum(scope, a, b, norm.weight, norm.bias, bert->epsilon);
}

static Tensor norm_if_any(Scope *scope, const IqBert *bert, IqBertNorm norm, Tensor x)
{
    return at_defined(norm.weight) ? add_and_norm(scope, bert, norm, x, NO_TENSOR)
                                   : at_keep(scope, x);
}

static Tensor embed_positions(Scope *outer, const IqBert *bert, const GArray *lengths, int device)
{
    g_autoptr(GArray) positions = iq_ints_new();
    for (int n = 0; n < iq_len(lengths); n++)
        for (int t = 0; t < iq_ints(lengths)[n]; t++)
            iq_ints_push(positions, bert->first_position + t);
    return iq_look_up(outer, bert->positions, positions, device);
}

Tensor iq_bert_look_up(Scope *outer, const IqBert *bert, const GArray *pieces, int device)
{
    SCOPE(s);
    return norm_if_any(outer, bert, bert->norm, iq_look_up(s, bert->words, pieces, device));
}

Tensor iq_bert_embed(Scope *outer, const IqBert *bert, const IqPass *pass, const GArray *pieces,
                     const GArray *lengths)
{
    SCOPE(s);
    Tensor x = iq_look_up(s, bert->words, pieces, pass->device), positions = NO_TENSOR;
    if (!bert->is_modern) {
        x = atg_add(s, x, atg_narrow(s, bert->segments, 0, 0, 1));
        positions = embed_positions(s, bert, lengths, pass->device);
    }
    x = atg_dropout(s, add_and_norm(s, bert, bert->norm, x, positions), pass->encoder_dropout);
    return at_defined(bert->widen.weight) ? iq_linear(outer, bert->widen, x) : at_keep(outer, x);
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

static Tensor wanted_rows(Scope *scope, const LayerContext *context, Tensor x)
{
    return at_defined(context->wanted) ? atg_index_select(scope, x, 0, context->wanted) : x;
}

/* What attention adds to the wanted rows. */
static Tensor attend(Scope *outer, const LayerContext *context, Tensor x, Tensor windows)
{
    SCOPE(s);
    const IqBertLayer *layer = context->layer;
    double dropout = context->pass.encoder_dropout;
    Tensor h = atg_self_attention(s, atg_to(s, x, context->pass.type), &layer->attention, windows,
                                  dropout);
    return atg_dropout(outer, iq_linear(s, layer->output, wanted_rows(s, context, h)), dropout);
}

static Tensor feed_forward(Scope *outer, const LayerContext *context, Tensor x)
{
    SCOPE(s);
    Tensor h = atg_feed_forward(s, atg_to(s, x, context->pass.type), context->layer->expand,
                                context->layer->contract, context->bert->is_modern);
    return atg_dropout(outer, h, context->pass.encoder_dropout);
}

static Tensor run_classic_layer(Scope *outer, const LayerContext *context, Tensor x, Tensor windows)
{
    SCOPE(s);
    const IqBert *bert = context->bert;
    const IqBertLayer *layer = context->layer;
    Tensor h = attend(s, context, x, windows);
    x = add_and_norm(s, bert, layer->attention_norm, wanted_rows(s, context, x), h);
    return add_and_norm(outer, bert, layer->feed_forward_norm, x, feed_forward(s, context, x));
}

static Tensor run_modern_layer(Scope *outer, const LayerContext *context, Tensor x, Tensor windows)
{
    SCOPE(s);
    const IqBert *bert = context->bert;
    const IqBertLayer *layer = context->layer;
    Tensor h = attend(s, context, norm_if_any(s, bert, layer->attention_norm, x), windows);
    x = atg_add(s, wanted_rows(s, context, x), h);
    h = feed_forward(s, context, norm_if_any(s, bert, layer->feed_forward_norm, x));
    x = atg_add(s, x, h);
    bool is_last = layer == &bert->layers[bert->depth - 1];
    return is_last ? norm_if_any(outer, bert, bert->final_norm, x) : at_keep(outer, x);
}

static Tensor run_layer(Scope *outer, const void *data, const Tensor *inputs)
{
    const LayerContext *context = data;
    return context->bert->is_modern
               ? run_modern_layer(outer, context, inputs[STREAM], inputs[WINDOWS])
               : run_classic_layer(outer, context, inputs[STREAM], inputs[WINDOWS]);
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
