/* What a batch asks of a head: its gold groups or its lessons, less what its corpus cannot know. */
#include "infer/encoder/spans/opinion.h"

#include <math.h>

/* Where a corpus omits some types, an anchor this likely is asked whether it is one of those. */
static const double least_suspect = 0.1;
static const float likely = 0.5F;

static void set_label(float *labels, const GPtrArray *names, const char *name)
{
    int index = iq_label_index(names, name);
    if (index >= 0)
        labels[index] = 1;
}

/* `shift` leads from the document's tokens to the batch's words. */
static void add_group(SpansOpinion *opinion, const Spans *spans, const IqGroup *group,
                      SpansReading reading, int shift)
{
    const IqScheme *scheme = spans->scheme;
    SpansAnswers answers = spans_opinion_add(opinion, spans, reading);
    iq_floats(opinion->starts)[reading.anchor * spans->slots + reading.slot] = 1;
    set_label(answers.labels, scheme->types, group->type);
    set_label(answers.labels + scheme->types->len, scheme->media, group->medium);
    for (int k = 0; k < spans->parts; k++) {
        const GArray *tokens =
            iq_group_find(group, k == 0 ? IQ_QUOTE : scheme->roles->pdata[k - 1]);
        for (int r = 0; tokens && r < iq_len(tokens); r++)
            for (int t = iq_range_at(tokens, r).begin; t < iq_range_at(tokens, r).end; t++)
                answers.membership[(t + shift - reading.words.begin) * spans->parts + k] = 1;
    }
}

static void add_gold(SpansOpinion *opinion, const Spans *spans, const SpansBatch *batch, int index,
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
        add_group(opinion, spans, groups->pdata[g], reading, shift);
    }
}

/* Groups that share a word add up, as several guesses at one group do. */
static void raise_by(float *probability, float more)
{
    *probability = MIN(*probability + more, 1);
}

/* Marks one part of a reading whose anchor is so `sure`. */
static void mark_part(float *auxiliary, const Spans *spans, IqRange words, SpansAnswers answers,
                      int k, float sure)
{
    bool has_begun = false;
    for (int w = words.begin; w < words.end; w++) {
        float *word = auxiliary + (ptrdiff_t)w * spans_auxiliary_width(spans);
        float member = answers.membership[(w - words.begin) * spans->parts + k];
        raise_by(&word[k], sure * member);
        if (!has_begun && member > likely) {
            raise_by(&word[spans->parts + k], sure * member);
            has_begun = true;
        }
        for (int t = 0; k == 0 && t < iq_len(spans->scheme->types); t++)
            raise_by(&word[2 * spans->parts + t], sure * member * answers.labels[t]);
    }
}

/* For each word: the parts that hold it, those that it begins, and the types of its quotes. */
static GArray *derive_auxiliary(const Spans *spans, const SpansOpinion *opinion, int words)
{
    GArray *auxiliary = iq_floats_new(words * spans_auxiliary_width(spans));
    SpansAnswers answers = {iq_floats(opinion->membership), iq_floats(opinion->labels)};
    for (int a = 0; a < iq_len(opinion->readings); a++) {
        const SpansReading *reading = spans_reading_at(opinion->readings, a);
        float sure = iq_floats(opinion->starts)[reading->anchor * spans->slots + reading->slot];
        for (int k = 0; k < spans->parts; k++)
            mark_part(iq_floats(auxiliary), spans, reading->words, answers, k, sure);
        answers.membership += (ptrdiff_t)iq_range_size(reading->words) * spans->parts;
        answers.labels += spans_label_count(spans);
    }
    return auxiliary;
}

/* Makes one column of a matrix unknown, except where it says yes. */
static void forget_column(GArray *matrix, int columns, int column)
{
    for (int i = column; i < iq_len(matrix); i += columns)
        if (iq_floats(matrix)[i] < likely)
            iq_floats(matrix)[i] = NAN;
}

static void forget_auxiliary(SpansTargets *targets, const Spans *spans, int column)
{
    forget_column(targets->auxiliary, spans_auxiliary_width(spans), column);
}

static void forget_roles(SpansTargets *targets, const Spans *spans,
                         const IqSupervision *supervision)
{
    for (int k = 1; k < spans->parts; k++)
        if (iq_is_unknown(supervision, IQ_ROLES, spans->scheme->roles->pdata[k - 1])) {
            forget_column(targets->opinion.membership, spans->parts, k);
            forget_auxiliary(targets, spans, k);
            forget_auxiliary(targets, spans, spans->parts + k);
        }
}

/* The corpus gives no types, or no media. Its groups teach neither those nor the empty one. */
static void forget_blank(SpansOpinion *opinion, const Spans *spans,
                         const IqSupervision *supervision, IqLabelKind kind)
{
    const char *blank = g_intern_static_string("");
    int column = iq_label_index(iq_scheme_labels(spans->scheme, kind), blank);
    if (column < 0 || !iq_is_unknown(supervision, kind, blank))
        return;
    column += kind == IQ_MEDIA ? iq_len(spans->scheme->types) : 0;
    for (int i = column; i < iq_len(opinion->labels); i += spans_label_count(spans))
        iq_floats(opinion->labels)[i] = 0;
}

/* A quote that the corpus does not show may be of a type that it omits. So the target of such an
 * anchor is the probability of that, given the model's own opinion and the corpus's silence. */
static void allow_omitted_quotes(SpansOpinion *wanted, const Spans *spans, const SpansBatch *batch,
                                 const IqSupervision *supervision)
{
    IqPass calm = *batch->pass;
    calm.dropout = 0;
    SpansBatch same = *batch;
    same.pass = &calm;
    g_auto(SpansOpinion) own = spans_opinion(spans, &same, least_suspect);
    for (int a = 0; a < iq_len(own.readings); a++) {
        const SpansReading *reading = spans_reading_at(own.readings, a);
        int place = reading->anchor * spans->slots + reading->slot;
        float start = iq_floats(own.starts)[place], omitted = 0;
        for (int t = 0; t < iq_len(spans->scheme->types); t++)
            if (iq_omits_type(supervision, spans->scheme->types->pdata[t]))
                omitted += start * iq_floats(own.labels)[a * spans_label_count(spans) + t];
        float *target = &iq_floats(wanted->starts)[place];
        if (omitted > 0)
            *target = MAX(*target, omitted / (omitted + MAX(1 - start, 0)));
    }
}

static void forget_types(SpansTargets *targets, const Spans *spans, const SpansBatch *batch,
                         const IqSupervision *supervision)
{
    bool is_untyped = iq_is_unknown(supervision, IQ_TYPES, g_intern_static_string(""));
    bool omits_any = false;
    for (int t = 0; t < iq_len(spans->scheme->types); t++) {
        bool omits = iq_omits_type(supervision, spans->scheme->types->pdata[t]);
        if (omits || is_untyped)
            forget_auxiliary(targets, spans, 2 * spans->parts + t);
        omits_any |= omits;
    }
    if (!omits_any)
        return;
    for (int column = 0; column < 2 * spans->parts; column++)
        forget_auxiliary(targets, spans, column);
    allow_omitted_quotes(&targets->opinion, spans, batch, supervision);
}

SpansTargets spans_targets(const Spans *spans, const SpansBatch *batch, const GPtrArray *corpus,
                           const GPtrArray *examples)
{
    const IqSupervision *supervision = ((const IqExample *)examples->pdata[0])->supervision;
    int words = iq_len(batch->sentences);
    SpansTargets targets = {spans_opinion_empty(spans, words)};
    for (int n = 0; n < iq_len(examples); n++) {
        const IqExample *example = examples->pdata[n];
        if (example->lesson)
            spans_add_lesson(&targets.opinion, spans, batch, n, example);
        else
            add_gold(&targets.opinion, spans, batch, n, example, corpus->pdata[example->document]);
    }
    forget_blank(&targets.opinion, spans, supervision, IQ_TYPES);
    forget_blank(&targets.opinion, spans, supervision, IQ_MEDIA);
    targets.auxiliary = derive_auxiliary(spans, &targets.opinion, words);
    forget_roles(&targets, spans, supervision);
    forget_types(&targets, spans, batch, supervision);
    return targets;
}

void spans_targets_clear(SpansTargets *targets)
{
    spans_opinion_clear(&targets->opinion);
    g_array_unref(targets->auxiliary);
}
