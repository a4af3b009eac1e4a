#include "infer/encoder/spans/spans.h"

enum {
    REACH_BEFORE = 96,
    REACH_AFTER = 128 /* words */
};

SpansBatch spans_batch(Scope *scope, const IqModel *model, const IqPass *pass,
                       const GPtrArray *examples)
{
    SpansBatch batch = {pass, iq_ints_new(), iq_ranges_new()};
    g_autoptr(GArray) lengths = iq_ints_new();
    for (int n = 0, sentence = 0; n < iq_len(examples); n++) {
        const IqWord *words = iq_example_words(examples->pdata[n]);
        int count = iq_example_word_count(examples->pdata[n]);
        IqRange section = {iq_len(batch.sentences), iq_len(batch.sentences) + count};
        g_array_append_val(batch.sections, section);
        iq_ints_push(lengths, count);
        for (int w = 0; w < count; w++) {
            sentence += w == 0 || words[w].sentence != words[w - 1].sentence;
            iq_ints_push(batch.sentences, sentence);
        }
    }
    batch.sequences = iq_sequences(scope, lengths, pass->device);
    batch.states = iq_word_states(scope, model, pass, examples);
    return batch;
}

void spans_batch_clear(SpansBatch *batch)
{
    g_array_unref(batch->sentences);
    g_array_unref(batch->sections);
}

SpansReading spans_reading(const SpansBatch *batch, int example, int anchor, int slot)
{
    IqRange reach = {anchor - REACH_BEFORE, anchor + REACH_AFTER + 1};
    return (SpansReading){example, anchor, slot,
                          iq_range_intersect(reach, iq_range_at(batch->sections, example))};
}

Tensor spans_context(Scope *outer, const SpansHead *head, const SpansBatch *batch)
{
    SCOPE(s);
    const IqPass *pass = batch->pass;
    const int *sentences = iq_ints(batch->sentences);
    g_autoptr(GArray) opens = iq_ints_new();
    for (int w = 0; w < iq_len(batch->sentences); w++)
        iq_ints_push(opens, w == 0 || sentences[w] != sentences[w - 1]);
    Tensor x = iq_linear(s, head->project, atg_dropout(s, batch->states, pass->dropout));
    x = atg_add(s, x, iq_look_up(s, head->opens_sentence, opens, pass->device));
    x = atg_residual_bilstm(s, &(AtRows){x}, 1, head->context[0].directions, batch->sequences,
                            pass->dropout);
    return atg_residual_bilstm(outer, &(AtRows){x}, 1, head->context[1].directions,
                               batch->sequences, pass->dropout);
}

/* [A,H]: what every word of a reading is told about its anchor. */
static Tensor describe_anchors(Scope *outer, const SpansHead *head, Tensor context,
                               const GArray *readings, int device)
{
    SCOPE(s);
    g_autoptr(GArray) anchors = iq_ints_new();
    g_autoptr(GArray) slots = iq_ints_new();
    for (int a = 0; a < iq_len(readings); a++) {
        iq_ints_push(anchors, spans_reading_at(readings, a)->anchor);
        iq_ints_push(slots, spans_reading_at(readings, a)->slot);
    }
    return atg_add(outer, iq_linear(s, head->anchor, iq_look_up(s, context, anchors, device)),
                   iq_look_up(s, head->slot, slots, device));
}

Tensor spans_read(Scope *outer, const SpansHead *head, const SpansBatch *batch, Tensor context,
                  const GArray *readings)
{
    SCOPE(s);
    int device = batch->pass->device;
    const int *sentences = iq_ints(batch->sentences);
    g_autoptr(GArray) lengths = iq_ints_new();
    g_autoptr(GArray) words = iq_ints_new();
    g_autoptr(GArray) owners = iq_ints_new();
    g_autoptr(GArray) sides = iq_ints_new();
    g_autoptr(GArray) distances = iq_ints_new();
    for (int a = 0; a < iq_len(readings); a++) {
        const SpansReading *reading = spans_reading_at(readings, a);
        iq_ints_push(lengths, iq_range_size(reading->words));
        for (int w = reading->words.begin; w < reading->words.end; w++) {
            int distance = sentences[w] - sentences[reading->anchor];
            iq_ints_push(words, w);
            iq_ints_push(owners, a);
            iq_ints_push(sides, 1 + iq_compare(w, reading->anchor));
            iq_ints_push(distances,
                         SPANS_FARTHEST_SENTENCE +
                             CLAMP(distance, -SPANS_FARTHEST_SENTENCE, SPANS_FARTHEST_SENTENCE));
        }
    }
    const AtRows terms[] = {
        {context, iq_ints_tensor(s, words, device)},
        {describe_anchors(s, head, context, readings, device), iq_ints_tensor(s, owners, device)},
        {head->side, iq_ints_tensor(s, sides, device)},
        {head->distance, iq_ints_tensor(s, distances, device)},
    };
    return atg_residual_bilstm(outer, terms, G_N_ELEMENTS(terms), head->reader.directions,
                               iq_sequences(s, lengths, device), batch->pass->dropout);
}

/* From the anchor's state, joined with the mean state of the quote's words. */
Tensor spans_labels(Scope *outer, const SpansHead *head, const SpansBatch *batch, Tensor read,
                    const GArray *readings, const GArray *membership)
{
    SCOPE(s);
    int device = batch->pass->device;
    size_t parts = at_size(head->membership.bias, 0);
    g_autoptr(GArray) anchors = iq_ints_new();
    g_autoptr(GArray) rows = iq_ints_new();
    g_autoptr(GArray) owners = iq_ints_new();
    for (int a = 0, row = 0; a < iq_len(readings); a++) {
        const SpansReading *reading = spans_reading_at(readings, a);
        iq_ints_push(anchors, row + reading->anchor - reading->words.begin);
        for (int w = reading->words.begin; w < reading->words.end; w++, row++)
            if (w == reading->anchor || iq_floats(membership)[row * parts] > 0) {
                iq_ints_push(rows, row);
                iq_ints_push(owners, a);
            }
    }
    Tensor means = iq_average_rows(s, read, rows, owners, device);
    return iq_linear(outer, head->labels,
                     atg_cat(s, TENSORS(iq_look_up(s, read, anchors, device), means), 1));
}
