/* Steps the network for a batch of sources, and hands each source's scores to its beams. */
#include "infer/seq2seq/beams.h"
#include "infer/seq2seq/seq2seq.h"

/* Lets a very short source still hold a group. */
enum {
    SPARE_LENGTH = 32
};

typedef struct {
    int width;
    IqT5Decoder *decoder;
    IqOutputLayer output;
    Tensor vocabulary;        /* [V,D] if the softmax is full */
    GPtrArray *rows;          /* the IqBeams of each source that the decoder still holds */
    GArray *parents, *tokens; /* of those rows' beams */
} Search;

/* [N,B,C] */
static Tensor score_step(Scope *outer, const Search *search)
{
    SCOPE(s);
    Tensor states =
        iq_t5_decoder_step(s, search->decoder, iq_ints(search->parents), iq_ints(search->tokens));
    Tensor logits = iq_output_logits(s, search->output, states), all = logits;
    if (at_defined(search->vocabulary))
        all = atg_to(s, atg_linear(s, states, search->vocabulary, NO_TENSOR), AT_FLOAT32);
    return atg_sub(outer, logits, atg_logsumexp(s, all, -1));
}

static void drop_finished(Search *search, const GArray *unfinished, int device)
{
    SCOPE(s);
    Tensor kept = iq_ints_tensor(s, unfinished, device);
    iq_t5_decoder_keep(search->decoder, kept);
    iq_keep_rows(kept, TENSORS(search->output.rows, search->output.mask));
    int *parents = iq_ints(search->parents), *tokens = iq_ints(search->tokens);
    for (int n = 0; n < iq_len(unfinished); n++) {
        int from = iq_ints(unfinished)[n];
        search->rows->pdata[n] = search->rows->pdata[from];
        for (int b = 0; b < search->width; b++) {
            parents[n * search->width + b] = parents[from * search->width + b];
            tokens[n * search->width + b] = tokens[from * search->width + b];
        }
    }
    g_ptr_array_set_size(search->rows, iq_len(unfinished));
}

static void step(Search *search, int device)
{
    SCOPE(s);
    Tensor scores = score_step(s, search);
    int columns = (int)at_size(scores, -1);
    g_autofree float *values = g_new(float, at_count(scores) + 1);
    at_to_data(scores, AT_FLOAT32, values, at_count(scores));
    g_autoptr(GArray) unfinished = iq_ints_new();
    for (int n = 0; n < iq_len(search->rows) && !at_failed(); n++) {
        IqBeams *beams = search->rows->pdata[n];
        size_t first = (size_t)n * search->width;
        if (!iq_beams_done(beams))
            iq_beams_step(beams, values + first * columns, columns,
                          iq_ints(search->parents) + first, iq_ints(search->tokens) + first);
        if (!iq_beams_done(beams))
            iq_ints_push(unfinished, n);
    }
    /* Dropping rows copies the caches, so it waits until an eighth are idle. */
    if (8 * iq_len(unfinished) <= 7 * iq_len(search->rows))
        drop_finished(search, unfinished, device);
}

static void run(const IqModel *model, const GPtrArray *batch, const GPtrArray *candidates,
                GPtrArray *searches)
{
    SCOPE(s);
    const IqT5 *t5 = ((const IqSeq2seq *)model->state)->t5;
    const IqPass *pass = &model->pass;
    int width = model->manifest.settings.decode.beams;
    g_autoptr(GPtrArray) sources = iq_examples_field(batch, IQ_SOURCE);
    g_autoptr(IqT5Decoder) decoder =
        iq_t5_decoder_new(t5, pass, iq_pad(s, sources, model->tokenizer->pad, pass), width);
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    g_autoptr(GArray) parents = iq_ints_new();
    g_autoptr(GArray) tokens = iq_ints_new();
    g_ptr_array_extend(rows, searches, NULL, NULL);
    for (int i = 0; i < iq_len(batch) * width; i++) {
        iq_ints_push(parents, 0);
        iq_ints_push(tokens, iq_t5_start_token(t5));
    }
    Tensor vocabulary =
        iq_seq2seq_is_full(model) ? atg_to(s, iq_t5_output_rows(t5), pass->type) : NO_TENSOR;
    Search search = {width,   decoder, iq_output_layer(s, t5, pass, candidates), vocabulary, rows,
                     parents, tokens};
    while (rows->len > 0 && !at_failed())
        step(&search, pass->device);
}

bool iq_seq2seq_search(const IqModel *model, const GPtrArray *batch, IqDecoded *results,
                       GError **error)
{
    const IqLinearizer *linearizer = ((const IqSeq2seq *)model->state)->linearizer;
    const IqSettings *settings = &model->manifest.settings;
    g_autofree IqWindow *windows = g_new(IqWindow, batch->len);
    g_autoptr(GPtrArray) candidates = iq_int_lists_new();
    g_autoptr(GPtrArray) searches = g_ptr_array_new_with_free_func((GDestroyNotify)iq_beams_free);
    for (int n = 0; n < iq_len(batch); n++) {
        windows[n] = iq_example_window(batch->pdata[n]);
        int limit = (int)(settings->decode.length_limit * (windows[n].pieces->len + SPARE_LENGTH));
        g_ptr_array_add(candidates, iq_seq2seq_candidates(linearizer, windows[n].pieces));
        g_ptr_array_add(searches, iq_beams_new((IqGrammar){linearizer, &windows[n], limit},
                                               candidates->pdata[n], settings->decode.beams,
                                               settings->decode.length_penalty));
    }
    run(model, batch, candidates, searches);
    if (!iq_check_tensors(error))
        return false;
    for (int n = 0; n < iq_len(batch); n++)
        results[n].labels = iq_beams_best(searches->pdata[n], &results[n].cut_short);
    return true;
}
