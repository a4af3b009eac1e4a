/* Runs the encoder on examples, or as much of it as their stored states leave to do. */
#include "base/progress.h"
#include "infer/encoder/encoder.h"

bool iq_encoder_build(IqEncoder *encoder, const IqModel *model, IqBuild *from, GError **error)
{
    const IqSettings *settings = &model->manifest.settings;
    const char *pair = settings->encoder.quotation_marks;
    if (pair && !(g_utf8_validate(pair, -1, NULL) && g_utf8_strlen(pair, -1) == 2))
        return iq_fail_input(
            error, "\"encoder.quotation_marks\" must be two characters, not \"%s\"", pair);
    IqBertOptions options = {settings->encoder.layers, settings->encoder.frozen_layers,
                             settings->encoder.train_embeddings, iq_len(model->tokenizer->pieces)};
    if (!(encoder->bert = iq_bert_new(from->config, &from->network, options, error)))
        return false;
    return model->tokenizer->begin >= 0 ||
           iq_fail_input(error, "%s: the tokenizer beside it is a T5 model's",
                         from->network.config_path);
}

const cJSON *iq_encoder_config(const IqModel *model)
{
    return ((const IqEncoder *)model->state)->bert->config;
}

static GArray *join_field(const GPtrArray *batch, int field)
{
    GArray *joined = iq_ints_new();
    for (int n = 0; n < iq_len(batch); n++)
        iq_ints_append(joined, ((const IqExample *)batch->pdata[n])->fields[field]);
    return joined;
}

/* [P,D] in float16, the type that is stored, so that a result does not depend on the cache. */
static Tensor run_frozen(Scope *outer, const IqBert *bert, IqPass pass, const GPtrArray *batch)
{
    NO_GRAD;
    SCOPE(s);
    pass.encoder_dropout = 0;
    g_autoptr(GArray) pieces = join_field(batch, IQ_PIECES);
    g_autoptr(GArray) lengths = join_field(batch, IQ_WINDOW_LENGTHS);
    IqRagged windows = iq_ragged(s, lengths, &pass);
    Tensor x = iq_bert_embed(s, bert, &pass, pieces, lengths);
    return atg_to(outer, iq_bert_run(s, bert, &pass, &windows, x, 0, bert->frozen), AT_FLOAT16);
}

bool iq_encoder_precompute(const IqModel *model, const GPtrArray *examples, GError **error)
{
    const IqBert *bert = ((const IqEncoder *)model->state)->bert;
    g_autoptr(GPtrArray) batches =
        iq_examples_batch(examples, model->manifest.settings.decode.batch_pieces);
    gint64 done = 0, total = 0;
    for (int i = 0; i < iq_len(examples); i++)
        total += ((const IqExample *)examples->pdata[i])->length;
    for (int b = 0; bert->frozen > 0 && b < iq_len(batches) && !at_failed(); b++) {
        SCOPE(s);
        const GPtrArray *batch = batches->pdata[b];
        Tensor states = run_frozen(s, bert, model->pass, batch);
        for (int n = 0, row = 0; n < iq_len(batch); n++) {
            IqExample *example = batch->pdata[n];
            GArray *stored = g_array_set_size(example->states, example->length * bert->width);
            at_to_data(atg_narrow(s, states, 0, row, example->length), AT_FLOAT16, stored->data,
                       stored->len);
            row += example->length;
            done += example->length;
        }
        iq_progress("running the frozen layers", done, total, NULL);
    }
    return iq_check_tensors(error);
}

static Tensor stored_states(Scope *outer, const IqBert *bert, const GPtrArray *batch, int device)
{
    SCOPE(s);
    g_autofree Tensor *parts = g_new(Tensor, batch->len);
    for (int n = 0; n < iq_len(batch); n++) {
        const GArray *states = ((const IqExample *)batch->pdata[n])->states;
        parts[n] = at_from_data(s, states->data, AT_FLOAT16,
                                DIMS(states->len / bert->width, bert->width), device);
    }
    return atg_cat(outer, parts, iq_len(batch), 0);
}

/* [P,D] */
static Tensor piece_states(Scope *outer, const IqBert *bert, const IqPass *pass,
                           const GPtrArray *batch)
{
    SCOPE(s);
    g_autoptr(GArray) lengths = join_field(batch, IQ_WINDOW_LENGTHS);
    g_autoptr(GArray) pieces = join_field(batch, IQ_PIECES);
    bool stored = ((const IqExample *)batch->pdata[0])->states->len > 0;
    Tensor x = stored             ? stored_states(s, bert, batch, pass->device)
               : bert->frozen > 0 ? run_frozen(s, bert, *pass, batch)
                                  : iq_bert_embed(s, bert, pass, pieces, lengths);
    if (bert->frozen == bert->depth)
        return atg_to(outer, x, AT_FLOAT32);
    IqRagged windows = iq_ragged(s, lengths, pass);
    return iq_bert_run(outer, bert, pass, &windows, atg_to(s, x, AT_FLOAT32), bert->frozen,
                       bert->depth);
}

Tensor iq_word_states(Scope *outer, const IqModel *model, const IqPass *pass,
                      const GPtrArray *batch)
{
    SCOPE(s);
    const IqBert *bert = ((const IqEncoder *)model->state)->bert;
    g_autoptr(GArray) rows = iq_ints_new();
    for (int n = 0, first = 0; n < iq_len(batch); n++) {
        const IqExample *example = batch->pdata[n];
        for (int w = 0; w < iq_example_word_count(example); w++) {
            iq_ints_push(rows, first + iq_example_words(example)[w].first);
            iq_ints_push(rows, first + iq_example_words(example)[w].last);
        }
        first += example->length;
    }
    Tensor ends = iq_look_up(s, piece_states(s, bert, pass, batch), rows, pass->device);
    return atg_reshape(outer, ends, DIMS(-1, (int64_t)2 * bert->width));
}
