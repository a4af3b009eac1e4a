/* The heads' parameters: new, stored, or taken over from an ancestor with other labels. */
#include "infer/encoder/spans/spans.h"

static const double rare = -4; /* the logit that yes-or-no outputs start with */
static const IqInit embedding = {0, 0.3};

/* For each row of a layer, the row of the ancestor's that it starts as; -1 for none. */
typedef struct {
    GArray *rows;
    int stored; /* the ancestor's rows */
} Rows;

typedef enum {
    STARTS,
    AUXILIARY,
    MEMBERSHIP,
    LABELS,
    OUTPUT_LAYERS
} OutputLayer;

typedef struct {
    const Spans *spans;
    const IqManifest *manifest;
    IqLoader *loader;
    const IqAncestry *ancestry; /* may be NULL */
    Rows inherited[OUTPUT_LAYERS];
    int head;
} Loading;

static void loading_clear(Loading *loading)
{
    for (OutputLayer layer = STARTS; layer < OUTPUT_LAYERS; layer++)
        g_clear_pointer(&loading->inherited[layer].rows, g_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Loading, loading_clear)

static void add_labels(Rows *rows, const IqAncestry *ancestry, IqLabelKind kind)
{
    const GArray *kin = ancestry->kin.indices[kind];
    for (int i = 0; i < iq_len(kin); i++)
        iq_ints_push(rows->rows, iq_ints(kin)[i] < 0 ? -1 : rows->stored + iq_ints(kin)[i]);
    rows->stored += iq_len(iq_scheme_labels(ancestry->manifest->scheme, kind));
}

static void add_parts(Rows *rows, const IqAncestry *ancestry)
{
    iq_ints_push(rows->rows, rows->stored++); /* the quote */
    add_labels(rows, ancestry, IQ_ROLES);
}

static void plan_inheritance(Loading *loading)
{
    const IqAncestry *ancestry = loading->ancestry;
    Rows *layers = loading->inherited;
    for (OutputLayer layer = STARTS; layer < OUTPUT_LAYERS; layer++)
        layers[layer].rows = iq_ints_new();
    layers[STARTS].stored = spans_slot_count(ancestry->manifest->inventory);
    for (int slot = 0; slot < loading->spans->slots; slot++)
        iq_ints_push(layers[STARTS].rows, slot < layers[STARTS].stored ? slot : -1);
    add_parts(&layers[AUXILIARY], ancestry);
    add_parts(&layers[AUXILIARY], ancestry);
    add_labels(&layers[AUXILIARY], ancestry, IQ_TYPES);
    add_parts(&layers[MEMBERSHIP], ancestry);
    add_labels(&layers[LABELS], ancestry, IQ_TYPES);
    add_labels(&layers[LABELS], ancestry, IQ_MEDIA);
}

/* The chosen rows of a stored matrix, or of a vector if `columns` is 0. Others are filled. */
static Tensor inherit(IqLoader *loader, const char *name, const char *stored_name, Rows rows,
                      int columns, double fill)
{
    SCOPE(s);
    int rank = columns > 0 ? 2 : 1;
    Tensor stored = iq_loader_read(loader, s, stored_name, (IqInit){0},
                                   (int64_t[]){rows.stored, columns}, rank);
    Tensor filled = atg_full(s, (int64_t[]){1, columns}, rank, fill, AT_FLOAT32, AT_CPU);
    g_autoptr(GArray) indices = iq_ints_new();
    for (int i = 0; i < iq_len(rows.rows); i++)
        iq_ints_push(indices, iq_ints(rows.rows)[i] < 0 ? rows.stored : iq_ints(rows.rows)[i]);
    return iq_loader_add(loader, name,
                         iq_look_up(s, atg_cat(s, TENSORS(stored, filled), 0), indices, AT_CPU));
}

static char *name_tensor(const Loading *loading, int outputs, const char *layer, const char *end)
{
    return outputs == 0
               ? g_strdup_printf("spans.%d.%s%s", loading->head, layer, end)
               : g_strdup_printf("spans.%d.outputs.%d.%s%s", loading->head, outputs, layer, end);
}

static AtLinear load_output(const Loading *loading, int outputs, OutputLayer layer)
{
    const Spans *spans = loading->spans;
    int width = loading->manifest->settings.spans.width;
    const struct {
        const char *name;
        int inputs, rows;
        double bias;
    } shapes[OUTPUT_LAYERS] =
        {
            {"starts", width, spans->slots, rare},
            {"auxiliary", width, spans_auxiliary_width(spans), rare},
            {"membership", width, spans->parts, rare},
            {"labels", 2 * width, spans_label_count(spans), 0},
        },
      *shape = &shapes[layer];
    if (!loading->ancestry) {
        g_autofree char *name = name_tensor(loading, outputs, shape->name, "");
        return iq_linear_load(loading->loader, name, "", shape->inputs, shape->rows, shape->bias);
    }
    int old = iq_inherited_outputs(loading->manifest, outputs, loading->ancestry);
    g_autofree char *weight = name_tensor(loading, outputs, shape->name, ".weight"),
                    *old_weight = name_tensor(loading, old, shape->name, ".weight"),
                    *bias = name_tensor(loading, outputs, shape->name, ".bias"),
                    *old_bias = name_tensor(loading, old, shape->name, ".bias");
    Rows rows = loading->inherited[layer];
    AtLinear linear;
    linear.weight = inherit(loading->loader, weight, old_weight, rows, shape->inputs, 0);
    linear.bias = inherit(loading->loader, bias, old_bias, rows, 0, shape->bias);
    return linear;
}

static Tensor load_slots(const Loading *loading)
{
    int width = loading->manifest->settings.spans.width;
    g_autofree char *name = name_tensor(loading, 0, "slot", "");
    return loading->ancestry
               ? inherit(loading->loader, name, name, loading->inherited[STARTS], width, 0)
               : iq_load(loading->loader, name, "", embedding, DIMS(loading->spans->slots, width));
}

/* With the first outputs. A seed's random weights depend on this order. */
static SpansHead load_head(const Loading *loading)
{
    IqLoader *loader = loading->loader;
    int width = loading->manifest->settings.spans.width;
    g_autofree char *prefix = name_tensor(loading, 0, "", "");
    SpansHead head;
    head.project = iq_linear_load(loader, prefix, "project",
                                  2 * loading->spans->encoder.bert->width, width, 0);
    head.opens_sentence = iq_load(loader, prefix, "opens_sentence", embedding, DIMS(2, width));
    head.context[0] = iq_bilstm_load(loader, prefix, "context.0", width);
    head.context[1] = iq_bilstm_load(loader, prefix, "context.1", width);
    head.starts = load_output(loading, 0, STARTS);
    head.auxiliary = load_output(loading, 0, AUXILIARY);
    head.anchor = iq_linear_load(loader, prefix, "anchor", width, width, 0);
    head.slot = load_slots(loading);
    head.side = iq_load(loader, prefix, "side", embedding, DIMS(SPANS_SIDES, width));
    head.distance = iq_load(loader, prefix, "distance", embedding,
                            DIMS(2 * SPANS_FARTHEST_SENTENCE + 1, width));
    head.reader = iq_bilstm_load(loader, prefix, "reader", width);
    head.membership = load_output(loading, 0, MEMBERSHIP);
    head.labels = load_output(loading, 0, LABELS);
    return head;
}

static SpansHead with_further_outputs(const Loading *loading, SpansHead head, int outputs)
{
    head.starts = load_output(loading, outputs, STARTS);
    head.auxiliary = load_output(loading, outputs, AUXILIARY);
    head.membership = load_output(loading, outputs, MEMBERSHIP);
    head.labels = load_output(loading, outputs, LABELS);
    return head;
}

static bool check_ancestor(const IqSettings *own, const IqSettings *old, GError **error)
{
    return (own->spans.width == old->spans.width && own->spans.heads <= old->spans.heads) ||
           iq_fail_input(error,
                         "to inherit this model's heads, \"spans.width\" must be %d and "
                         "\"spans.heads\" at most %d",
                         old->spans.width, old->spans.heads);
}

bool spans_heads_load(Spans *spans, const IqManifest *manifest, IqBuild *from, GError **error)
{
    g_auto(Loading) loading = {spans, manifest, &from->head, from->ancestry};
    if (from->ancestry) {
        if (!check_ancestor(&manifest->settings, &from->ancestry->manifest->settings, error))
            return false;
        plan_inheritance(&loading);
        from->head.learning = from->ancestry->keeps_quotations ? IQ_KEPT : IQ_LEARNS;
    }
    int count = iq_manifest_output_count(manifest);
    spans->heads = g_new(SpansHead, (size_t)count * spans->head_count);
    for (int h = 0; h < spans->head_count; h++) {
        loading.head = h;
        spans->heads[h] = load_head(&loading);
        for (int outputs = 1; outputs < count; outputs++)
            spans_with_outputs(spans, outputs).heads[h] =
                with_further_outputs(&loading, spans->heads[h], outputs);
    }
    return iq_loader_finish(&from->head, error);
}
