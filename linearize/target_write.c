#include "linearize/target.h"

typedef struct {
    IqRange tokens;
    int tag;
    int group; /* at first an index, later the group's number */
} Span;

static Span *span_at(const GArray *spans, int index)
{
    return &g_array_index(spans, Span, index);
}

/* Equal extents close in order of their numbers, so they open against it. */
static int opening_order(const void *a, const void *b, G_GNUC_UNUSED void *context)
{
    const Span *left = a, *right = b;
    if (left->tokens.begin != right->tokens.begin)
        return iq_compare(left->tokens.begin, right->tokens.begin);
    if (left->tokens.end != right->tokens.end)
        return iq_compare(right->tokens.end, left->tokens.end);
    if (left->group != right->group)
        return iq_compare(right->group, left->group);
    return iq_compare(left->tag, right->tag);
}

static int closing_order(const void *a, const void *b)
{
    const Span *left = a, *right = b;
    if (left->tokens.end != right->tokens.end)
        return iq_compare(left->tokens.end, right->tokens.end);
    return -opening_order(a, b, NULL);
}

static void enqueue(GSequence *queue, Span span)
{
    g_sequence_insert_sorted(queue, g_memdup2(&span, sizeof span), opening_order, NULL);
}

static GSequence *list_spans(const IqLinearizer *linearizer, const GPtrArray *groups)
{
    GSequence *queue = g_sequence_new(g_free);
    for (int g = 0; g < iq_len(groups); g++) {
        const IqGroup *group = groups->pdata[g];
        for (int p = 0; p < iq_len(group->parts); p++) {
            const IqPart *part = iq_group_part(group, p);
            int tag = iq_linearizer_find_label(linearizer, p ? part->name : group->type, p == 0);
            for (int i = 0; i < iq_len(part->tokens); i++)
                enqueue(queue, (Span){iq_range_at(part->tokens, i), tag, g});
        }
    }
    return queue;
}

/* Brackets cannot cross, so a span that outlasts an earlier one is cut where that one ends. Its two
 * halves touch, and join again when they are read back. */
static GArray *nest(GSequence *queue, int *dropped)
{
    GArray *nested = g_array_new(FALSE, FALSE, sizeof(Span));
    int ends[IQ_MAX_DEPTH], depth = 0;
    while (!g_sequence_is_empty(queue)) {
        Span span = *(Span *)g_sequence_get(g_sequence_get_begin_iter(queue));
        g_sequence_remove(g_sequence_get_begin_iter(queue));
        while (depth > 0 && ends[depth - 1] <= span.tokens.begin)
            depth--;
        if (depth == IQ_MAX_DEPTH || span.tag < 0) {
            (*dropped)++;
            continue;
        }
        if (depth > 0 && span.tokens.end > ends[depth - 1]) {
            enqueue(queue, (Span){{ends[depth - 1], span.tokens.end}, span.tag, span.group});
            span.tokens.end = ends[depth - 1];
        }
        ends[depth++] = span.tokens.end;
        g_array_append_val(nested, span);
    }
    return nested;
}

/* Numbers the groups in the order in which the decoder first has to name them. */
static void number_groups(GArray *spans, int group_count, int *dropped)
{
    g_array_sort(spans, closing_order);
    g_autofree int *successor = g_new0(int, group_count); /* the number plus one, once it has one */
    int count = 0, kept = 0;
    for (int i = 0; i < iq_len(spans); i++) {
        Span span = *span_at(spans, i);
        if (!successor[span.group])
            successor[span.group] = ++count;
        span.group = successor[span.group] - 1;
        if (span.group < IQ_MAX_GROUPS)
            *span_at(spans, kept++) = span;
    }
    *dropped += iq_len(spans) - kept;
    g_array_set_size(spans, kept);
    g_array_sort_with_data(spans, opening_order, NULL);
}

static void emit_control(GArray *tokens, GArray *labels, int token)
{
    iq_ints_push(tokens, token);
    iq_ints_push(labels, token);
}

static void emit_closing(const IqLinearizer *linearizer, const Span *span, GArray *tokens,
                         GArray *labels)
{
    emit_control(tokens, labels, linearizer->separator);
    iq_ints_append(tokens, linearizer->numbers[span->group]);
    iq_ints_append(labels, linearizer->numbers[span->group]);
    emit_control(tokens, labels, iq_linearizer_tag(linearizer, span->tag)->close);
}

static void emit(const IqLinearizer *linearizer, const IqWindow *window, const GArray *spans,
                 GArray *tokens, GArray *labels)
{
    const int *pieces = iq_ints(window->pieces), *words = iq_ints(window->words);
    g_autoptr(GPtrArray) open = g_ptr_array_new();
    int next = 0;
    for (int i = 0; i < iq_len(window->pieces); i++) {
        for (; next < iq_len(spans) && span_at(spans, next)->tokens.begin == words[i]; next++) {
            g_ptr_array_add(open, span_at(spans, next));
            emit_control(tokens, labels,
                         iq_linearizer_tag(linearizer, span_at(spans, next)->tag)->open);
        }
        if (linearizer->mode == IQ_COPY || open->len > 0 || words[i] < 0) {
            iq_ints_push(tokens, pieces[i]);
            iq_ints_push(labels, linearizer->mode == IQ_COPY ? linearizer->copy : pieces[i]);
        }
        bool ends_word = words[i] >= 0 && words[i + 1] != words[i];
        while (ends_word && open->len > 0 &&
               ((Span *)open->pdata[open->len - 1])->tokens.end == words[i] + 1)
            emit_closing(linearizer, g_ptr_array_steal_index(open, open->len - 1), tokens, labels);
    }
}

void iq_target_write(const IqLinearizer *linearizer, const IqDocument *document,
                     const IqWindow *window, GArray *tokens, GArray *labels)
{
    int dropped = 0;
    g_autoptr(GPtrArray) inside = iq_groups_within(document->groups, window->tokens);
    g_autoptr(GSequence) queue = list_spans(linearizer, inside);
    g_autoptr(GArray) spans = nest(queue, &dropped);
    number_groups(spans, iq_len(inside), &dropped);
    emit(linearizer, window, spans, tokens, labels);
    if (dropped > 0)
        g_warning("%s: %d spans were left out: a window holds %d groups, %d spans deep, with the "
                  "labels of the scheme",
                  document->origin, dropped, IQ_MAX_GROUPS, IQ_MAX_DEPTH);
}
