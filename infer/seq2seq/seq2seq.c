#include "infer/seq2seq/seq2seq.h"

#include "base/checksum.h"
#include "linearize/target.h"

static void seq2seq_free(void *data)
{
    IqSeq2seq *state = data;
    iq_t5_free(state->t5);
    iq_linearizer_free(state->linearizer);
    g_free(state);
}

static bool build(IqModel *model, IqBuild *from, GError **error)
{
    IqLinearization mode = model->manifest.method == &iq_method_copy ? IQ_COPY : IQ_PARTIAL;
    IqSeq2seq *state = model->state = g_new0(IqSeq2seq, 1);
    state->linearizer = iq_linearizer_new(mode, model->tokenizer, model->manifest.scheme);
    state->t5 = iq_t5_new(from->config, &from->network, iq_len(model->tokenizer->pieces), error);
    return state->t5 != NULL;
}

static const cJSON *network_config(const IqModel *model)
{
    return iq_t5_config(((const IqSeq2seq *)model->state)->t5);
}

static void list_pieces(const IqModel *model, G_GNUC_UNUSED const IqDocument *document, GArray *ids)
{
    iq_ints_append(ids, ((const IqSeq2seq *)model->state)->linearizer->controls);
}

static int window_size(const IqModel *model, IqPurpose purpose)
{
    const IqSettings *settings = &model->manifest.settings;
    return purpose == IQ_FOR_TRAINING ? settings->train_window : settings->decode.window;
}

static void fingerprint(const IqModel *model, IqPurpose purpose, GChecksum *checksum)
{
    g_autoptr(cJSON) scheme = iq_scheme_to_json(model->manifest.scheme);
    g_autofree char *labels = iq_json_line(scheme);
    iq_checksum_string(checksum, model->manifest.method->name);
    iq_checksum_string(checksum, labels);
    iq_checksum_int(checksum, purpose);
    iq_checksum_int(checksum, window_size(model, purpose));
    iq_checksum_int(checksum, iq_t5_start_token(((const IqSeq2seq *)model->state)->t5));
}

static void add_target(const IqSeq2seq *state, const IqDocument *document, const IqWindow *window,
                       IqExample *example)
{
    GArray *input = example->fields[IQ_DECODER_INPUT], *labels = example->fields[IQ_LABELS];
    iq_ints_push(input, iq_t5_start_token(state->t5));
    iq_target_write(state->linearizer, document, window, input, labels);
    g_array_set_size(input, labels->len);
    example->weight = iq_len(labels);
    example->length = MAX(example->length, iq_len(labels));
}

static bool encode(const IqModel *model, const GPtrArray *corpus, IqPurpose purpose,
                   GPtrArray *examples, G_GNUC_UNUSED GError **error)
{
    const IqSeq2seq *state = model->state;
    for (int d = 0; d < iq_len(corpus); d++) {
        g_autoptr(GPtrArray) windows =
            iq_windows_cut(state->linearizer, corpus->pdata[d], window_size(model, purpose));
        for (int w = 0; w < iq_len(windows); w++) {
            const IqWindow *window = windows->pdata[w];
            IqExample *example = iq_examples_add(examples, d, window->tokens);
            example->length = iq_len(window->pieces);
            iq_ints_append(example->fields[IQ_SOURCE], window->pieces);
            iq_ints_append(example->fields[IQ_SOURCE_WORDS], window->words);
            if (purpose == IQ_FOR_TRAINING)
                add_target(state, corpus->pdata[d], window, example);
        }
    }
    return true;
}

static void list_tables(const IqModel *model, const GPtrArray *examples, GArray *tables,
                        GArray *ids)
{
    const IqSeq2seq *state = model->state;
    Tensor both[] = {iq_t5_embeddings(state->t5), iq_t5_output_rows(state->t5)};
    bool tied = both[0].index == both[1].index;
    g_array_append_vals(tables, both, (tied ? 1 : 2) - iq_seq2seq_is_full(model));
    iq_ints_push(ids, 0); /* what candidates are padded with */
    iq_ints_push(ids, model->tokenizer->pad);
    iq_ints_append(ids, state->linearizer->controls);
    for (int i = 0; i < iq_len(examples); i++) {
        const IqExample *example = examples->pdata[i];
        iq_ints_append(ids, example->fields[IQ_SOURCE]);
        iq_ints_append(ids, example->fields[IQ_DECODER_INPUT]);
    }
}

static Tensor cross_entropy(Scope *outer, const IqPass *pass, Tensor logits,
                            const GPtrArray *labels)
{
    SCOPE(s);
    Tensor flat_labels = atg_reshape(s, iq_pad(s, labels, -1, pass).ids, DIMS(-1));
    return atg_cross_entropy(outer, atg_reshape(s, logits, DIMS(at_count(flat_labels), -1)),
                             flat_labels);
}

static Tensor full_loss(Scope *outer, const IqSeq2seq *state, const IqPass *pass, Tensor states,
                        const GPtrArray *batch)
{
    SCOPE(s);
    g_autoptr(GPtrArray) labels = iq_examples_field(batch, IQ_LABELS);
    Tensor logits =
        atg_linear(s, states, atg_to(s, iq_t5_output_rows(state->t5), pass->type), NO_TENSOR);
    return cross_entropy(outer, pass, atg_to(s, logits, AT_FLOAT32), labels);
}

static Tensor window_loss(Scope *outer, const IqSeq2seq *state, const IqPass *pass, Tensor states,
                          const GPtrArray *batch)
{
    SCOPE(s);
    g_autoptr(GPtrArray) candidates = iq_int_lists_new();
    g_autoptr(GPtrArray) columns = iq_int_lists_new();
    for (int n = 0; n < iq_len(batch); n++) {
        const IqExample *example = batch->pdata[n];
        const GArray *labels = example->fields[IQ_LABELS];
        g_ptr_array_add(candidates,
                        iq_seq2seq_candidates(state->linearizer, example->fields[IQ_SOURCE]));
        g_ptr_array_add(columns, iq_ints_new());
        for (int t = 0; t < iq_len(labels); t++)
            iq_ints_push(columns->pdata[n],
                         iq_ints_search(candidates->pdata[n], iq_ints(labels)[t]));
    }
    Tensor logits = iq_output_logits(s, iq_output_layer(s, state->t5, pass, candidates), states);
    return cross_entropy(outer, pass, logits, columns);
}

static Tensor loss(Scope *outer, const IqModel *model, const IqPass *pass,
                   G_GNUC_UNUSED const GPtrArray *corpus, const GPtrArray *batch)
{
    SCOPE(s);
    const IqSeq2seq *state = model->state;
    g_autoptr(GPtrArray) sources = iq_examples_field(batch, IQ_SOURCE);
    g_autoptr(GPtrArray) inputs = iq_examples_field(batch, IQ_DECODER_INPUT);
    IqPadded source = iq_pad(s, sources, model->tokenizer->pad, pass);
    IqPadded input = iq_pad(s, inputs, model->tokenizer->pad, pass);
    Tensor memory = iq_t5_encode(s, state->t5, pass, source);
    Tensor states = iq_t5_decode(s, state->t5, pass, memory, source.mask, input.ids);
    return (iq_seq2seq_is_full(model) ? full_loss : window_loss)(outer, state, pass, states, batch);
}

static bool predict(const IqModel *model, const GPtrArray *examples, GPtrArray *corpus,
                    GError **error)
{
    const IqSeq2seq *state = model->state;
    g_autofree IqDecoded *results = g_new0(IqDecoded, examples->len);
    if (!iq_seq2seq_search(model, examples, results, error))
        return false;
    g_autoptr(GHashTable) found = g_hash_table_new(NULL, NULL);
    for (int n = 0; n < iq_len(examples); n++) {
        IqExample *example = examples->pdata[n];
        IqWindow window = iq_example_window(example);
        g_autoptr(GArray) labels = results[n].labels;
        g_hash_table_insert(found, example, iq_target_read(state->linearizer, &window, labels));
        if (results[n].cut_short)
            g_warning("%s: the output reached decode.length_limit; its open spans were closed, and "
                      "later groups may be missing",
                      ((const IqDocument *)corpus->pdata[example->document])->origin);
    }
    iq_examples_merge(examples, found, corpus);
    return true;
}

#define SEQ2SEQ(method_name)                                                                       \
    {                                                                                              \
        .name = (method_name), .defaults = "{}", .has_train_window = true,                         \
        .check_network = iq_t5_check_family, .build = build, .network_config = network_config,     \
        .free = seq2seq_free, .list_pieces = list_pieces, .fingerprint = fingerprint,              \
        .encode = encode, .list_tables = list_tables, .loss = loss, .predict = predict             \
    }

const IqMethod iq_method_partial = SEQ2SEQ("partial");
const IqMethod iq_method_copy = SEQ2SEQ("copy");
