#include "infer/encoder/spans/spans.h"

/* What a batch's gold groups ask of a head. */
typedef struct {
    GArray *starts;     /* W*slots floats */
    GArray *auxiliary;  /* W*(2K+types) floats */
    GArray *readings;   /* one for each gold group */
    GArray *membership; /* R*K floats */
    GArray *types, *media;
} Targets;

static void targets_clear(Targets *targets)
{
    GArray *all[] = {targets->starts,     targets->auxiliary, targets->readings,
                     targets->membership, targets->types,     targets->media};
    for (size_t i = 0; i < G_N_ELEMENTS(all); i++)
        g_array_unref(all[i]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Targets, targets_clear)

static int auxiliary_width(const Spans *spans)
{
    return 2 * spans->parts + iq_len(spans->scheme->types);
}

/* `shift` leads from the document's tokens to the batch's words. */
static void add_group(Targets *targets, const Spans *spans, const IqGroup *group,
                      SpansReading reading, int shift)
{
    int type = iq_label_index(spans->scheme->types, group->type),
        first = iq_len(targets->membership);
    g_array_append_val(targets->readings, reading);
    iq_ints_push(targets->types, type);
    iq_ints_push(targets->media, iq_label_index(spans->scheme->media, group->medium));
    iq_floats(targets->starts)[reading.anchor * spans->slots + reading.slot] = 1;
    g_array_set_size(targets->membership, first + iq_range_size(reading.words) * spans->parts);
    for (int k = 0; k < spans->parts; k++) {
        const GArray *tokens =
            iq_group_find(group, k == 0 ? IQ_QUOTE : spans->scheme->roles->pdata[k - 1]);
        for (int r = 0; tokens && r < iq_len(tokens); r++) {
            IqRange range = iq_range_at(tokens, r);
            for (int w = range.begin + shift; w < range.end + shift; w++) {
                float *auxiliary =
                    iq_floats(targets->auxiliary) + (size_t)w * auxiliary_width(spans);
                iq_floats(
                    targets->membership)[first + (w - reading.words.begin) * spans->parts + k] = 1;
                auxiliary[k] = 1;
                if (r == 0 && w == range.begin + shift)
                    auxiliary[spans->parts + k] = 1;
                if (k == 0 && type >= 0)
                    auxiliary[2 * spans->parts + type] = 1;
            }
        }
    }
}

static void add_example(Targets *targets, const Spans *spans, const SpansBatch *batch, int index,
                        const IqExample *example, const IqDocument *document)
{
    IqRange section = iq_range_at(batch->sections, index);
    int shift = section.begin - example->tokens.begin;
    g_autoptr(GPtrArray) groups = iq_groups_within(document->groups, example->tokens);
    iq_groups_sort(groups);
    for (int g = 0, slot = 0, previous = -1; g < iq_len(groups); g++) {
        int anchor = iq_ranges_extent(iq_group_quote(groups->pdata[g])).begin + shift;
        slot = anchor == previous ? slot + 1 : 0;
        previous = anchor;
        /* The slots fit the training corpus, but perhaps not dev, or groups cut by a section. */
        if (slot >= spans->slots)
            continue;
        SpansReading reading = spans_reading(batch, index, anchor, slot);
        IqRange extent = iq_group_extent(groups->pdata[g]);
        IqRange reach = {MIN(reading.words.begin, extent.begin + shift - 2 * SPANS_MARGIN),
                         MAX(reading.words.end, extent.end + shift + 2 * SPANS_MARGIN)};
        reading.words = iq_range_intersect(reach, section);
        add_group(targets, spans, groups->pdata[g], reading, shift);
    }
}

/* sum + weight * the loss of yes-or-no outputs */
static Tensor add_binary(Scope *outer, Tensor sum, double weight, Tensor logits,
                         const GArray *targets, int device)
{
    SCOPE(s);
    Tensor wanted = iq_floats_tensor(s, targets, (int)MAX(at_size(logits, 1), 1), device);
    return atg_add(outer, sum,
                   atg_mul_scalar(s, atg_binary_cross_entropy(s, logits, wanted), weight));
}

static Tensor add_choice(Scope *outer, Tensor sum, double weight, Tensor logits,
                         const GArray *labels, int device)
{
    SCOPE(s);
    return atg_add(
        outer, sum,
        atg_mul_scalar(s, atg_cross_entropy(s, logits, iq_ints_tensor(s, labels, device)), weight));
}

static Tensor add_head(Scope *outer, Tensor sum, const Spans *spans, const SpansHead *head,
                       const SpansBatch *batch, const Targets *targets)
{
    SCOPE(s);
    int device = batch->pass->device, types = iq_len(spans->scheme->types);
    Tensor context = spans_context(s, head, batch);
    sum = add_binary(s, sum, 4, iq_linear(s, head->starts, context), targets->starts, device);
    sum = add_binary(s, sum, 0.25, iq_linear(s, head->auxiliary, context), targets->auxiliary,
                     device);
    if (targets->readings->len == 0)
        return at_keep(outer, sum);
    Tensor read = spans_read(s, head, batch, context, targets->readings);
    Tensor labels = spans_labels(s, head, batch, read, targets->readings, targets->membership);
    sum =
        add_binary(s, sum, 0.5, iq_linear(s, head->membership, read), targets->membership, device);
    sum = add_choice(s, sum, 1, atg_narrow(s, labels, 1, 0, types), targets->types, device);
    return add_choice(outer, sum, 0.5, atg_narrow(s, labels, 1, types, spans->scheme->media->len),
                      targets->media, device);
}

Tensor spans_loss(Scope *outer, const IqModel *model, const IqPass *pass, const GPtrArray *corpus,
                  const GPtrArray *examples)
{
    SCOPE(s);
    const Spans *spans = model->state;
    g_auto(SpansBatch) batch = spans_batch(s, model, pass, examples);
    int words = iq_len(batch.sentences);
    g_auto(Targets) targets = {iq_floats_new(words * spans->slots),
                               iq_floats_new(words * auxiliary_width(spans)),
                               g_array_new(FALSE, FALSE, sizeof(SpansReading)),
                               iq_floats_new(0),
                               iq_ints_new(),
                               iq_ints_new()};
    for (int n = 0; n < iq_len(examples); n++) {
        const IqExample *example = examples->pdata[n];
        add_example(&targets, spans, &batch, n, example, corpus->pdata[example->document]);
    }
    Tensor sum = atg_full(s, DIMS(1), 0, AT_FLOAT32, pass->device);
    for (int h = 0; h < spans->head_count; h++)
        sum = add_head(s, sum, spans, &spans->heads[h], &batch, &targets);
    return atg_mul_scalar(outer, sum, 1.0 / spans->head_count);
}
