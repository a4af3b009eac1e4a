/* A teacher's opinion of a whole document, and what a student takes from it. A lesson counts in the
 * document's tokens, since the two may cut it into different pieces and sections. */
#include "infer/encoder/spans/opinion.h"

/* A student learns every anchor's probability, but the reading only of one that may be a group. */
static const double least_anchor = 0.2;

/* A lesson's fields. All but READINGS hold floats. */
enum {
    STARTS,
    READINGS, /* SpansReading */
    MEMBERSHIP,
    LABELS
};

enum {
    READING_INTS = sizeof(SpansReading) / sizeof(int)
};

static void opinion_free(void *opinion)
{
    spans_opinion_clear(opinion);
    g_free(opinion);
}

static void consider_batch(const IqModel *model, G_GNUC_UNUSED const GPtrArray *corpus,
                           const GPtrArray *examples, void **results)
{
    Spans spans = spans_with_outputs(model->state, iq_manifest_chosen_outputs(&model->manifest));
    for (int n = 0; n < iq_len(examples); n++) {
        SCOPE(s);
        g_autoptr(GPtrArray) one = g_ptr_array_new();
        g_ptr_array_add(one, examples->pdata[n]);
        g_auto(SpansBatch) batch = spans_batch(s, model, &model->pass, one);
        SpansOpinion opinion = spans_opinion(&spans, &batch, least_anchor);
        results[n] = g_memdup2(&opinion, sizeof opinion);
    }
}

/* Where two sections overlap, the later takes over half way. */
static IqRange own_tokens(const GPtrArray *examples, int index)
{
    const IqExample *example = examples->pdata[index];
    const IqExample *before = index > 0 ? examples->pdata[index - 1] : NULL;
    const IqExample *after = index + 1 < iq_len(examples) ? examples->pdata[index + 1] : NULL;
    IqRange own = example->tokens;
    if (before && before->document == example->document)
        own.begin = (example->tokens.begin + before->tokens.end) / 2;
    if (after && after->document == example->document)
        own.end = (after->tokens.begin + example->tokens.end) / 2;
    return own;
}

static SpansReading shifted(SpansReading reading, int shift)
{
    reading.anchor += shift;
    reading.words = (IqRange){reading.words.begin + shift, reading.words.end + shift};
    return reading;
}

static bool holds(IqRange range, int token)
{
    return token >= range.begin && token < range.end;
}

/* The `opinion` is of a section that begins at the token `first`. */
static void add_section(IqExample *lesson, const Spans *spans, const SpansOpinion *opinion,
                        int first, IqRange own)
{
    g_array_append_vals(lesson->fields[STARTS],
                        iq_floats(opinion->starts) + (ptrdiff_t)(own.begin - first) * spans->slots,
                        iq_range_size(own) * spans->slots);
    const float *membership = iq_floats(opinion->membership), *labels = iq_floats(opinion->labels);
    for (int a = 0; a < iq_len(opinion->readings); a++) {
        SpansReading reading = shifted(*spans_reading_at(opinion->readings, a), first);
        int members = iq_range_size(reading.words) * spans->parts;
        if (holds(own, reading.anchor)) {
            g_array_append_vals(lesson->fields[READINGS], &reading, READING_INTS);
            g_array_append_vals(lesson->fields[MEMBERSHIP], membership, members);
            g_array_append_vals(lesson->fields[LABELS], labels, spans_label_count(spans));
        }
        membership += members;
        labels += spans_label_count(spans);
    }
}

bool spans_teach(const IqModel *model, const GPtrArray *corpus, const GPtrArray *examples,
                 GPtrArray *lessons, GError **error)
{
    g_autoptr(GHashTable) opinions = g_hash_table_new_full(NULL, NULL, NULL, opinion_free);
    if (!iq_predict_batches(model, corpus, examples, consider_batch, opinions, error))
        return false;
    for (int d = 0; d < iq_len(corpus); d++)
        iq_examples_add(lessons, d, (IqRange){0});
    for (int i = 0; i < iq_len(examples); i++) {
        const IqExample *example = examples->pdata[i];
        add_section(lessons->pdata[example->document], model->state,
                    g_hash_table_lookup(opinions, example), example->tokens.begin,
                    own_tokens(examples, i));
        g_hash_table_remove(opinions, example);
    }
    return true;
}

/* For each label, the probability of its counterpart among the teacher's. */
static void translate(float *to, const float *from, const GArray *counterparts)
{
    for (int i = 0; i < iq_len(counterparts); i++)
        to[i] = iq_ints(counterparts)[i] < 0 ? 0 : from[iq_ints(counterparts)[i]];
}

static void add_starts(SpansOpinion *opinion, const Spans *spans, const IqExample *example,
                       int shift)
{
    size_t slots = spans_slot_count(example->supervision->teacher->inventory);
    for (int t = example->tokens.begin; t < example->tokens.end; t++)
        memcpy(iq_floats(opinion->starts) + (size_t)(t + shift) * spans->slots,
               iq_floats(example->lesson->fields[STARTS]) + t * slots, slots * sizeof(float));
}

void spans_add_lesson(SpansOpinion *opinion, const Spans *spans, const SpansBatch *batch, int index,
                      const IqExample *example)
{
    const IqScheme *taught = example->supervision->teacher->scheme;
    g_auto(IqCounterparts) same = iq_counterparts_by_name(spans->scheme, taught);
    GArray *const *fields = example->lesson->fields;
    IqRange section = iq_range_at(batch->sections, index);
    int shift = section.begin - example->tokens.begin;
    ptrdiff_t parts = 1 + iq_len(taught->roles);
    add_starts(opinion, spans, example, shift);
    const float *membership = iq_floats(fields[MEMBERSHIP]), *labels = iq_floats(fields[LABELS]);
    for (int a = 0; a < iq_len(fields[READINGS]) / READING_INTS; a++) {
        SpansReading whole = shifted(((const SpansReading *)iq_ints(fields[READINGS]))[a], shift);
        if (holds(section, whole.anchor)) {
            IqRange words = iq_range_intersect(whole.words, section);
            SpansAnswers answers = spans_opinion_add(
                opinion, spans, (SpansReading){index, whole.anchor, whole.slot, words});
            for (int w = words.begin; w < words.end; w++, answers.membership += spans->parts) {
                const float *word = membership + (w - whole.words.begin) * parts;
                answers.membership[0] = word[0];
                translate(answers.membership + 1, word + 1, same.indices[IQ_ROLES]);
            }
            translate(answers.labels, labels, same.indices[IQ_TYPES]);
            translate(answers.labels + spans->scheme->types->len, labels + taught->types->len,
                      same.indices[IQ_MEDIA]);
        }
        membership += iq_range_size(whole.words) * parts;
        labels += taught->types->len + taught->media->len;
    }
}
