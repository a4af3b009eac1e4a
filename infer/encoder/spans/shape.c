#include "infer/encoder/spans/shape.h"

#include "data/marks.h"

#include <math.h>

/* A word helps an F1 score once its probability passes half of that score: this is logit(0.4). */
static const double least_logit = -0.405465;
/* Where this share of a part's spans are further ones, a head has learned them, and they are free.
 */
static const double usual_share = 0.2;
/* Neighbouring words err together, so their logits overstate the case against the corpus. */
static const double span_cost_weight = 2;
/* What a word costs, in logits, outside of the part that usually holds its own. */
static const double outside_cost = 2;
/* A habit of the corpus has at most this share of exceptions. */
static const double most_exceptions = 0.05;

/* For each token that opens a pair of quotation marks, the one that closes it; else 0. */
static int *find_closing_marks(const IqDocument *document)
{
    g_autoptr(GPtrArray) words = iq_words_with_marks(document, "„“");
    int *closing = g_new0(int, words->len + 1);
    for (int t = 0, open = -1; t < iq_len(words); t++) {
        if (iq_token_follows_breaks(document, t) > 1)
            open = -1;
        if (g_str_equal(words->pdata[t], "„")) {
            open = t;
        } else if (g_str_equal(words->pdata[t], "“") && open >= 0) {
            closing[open] = t;
            open = -1;
        }
    }
    return closing;
}

/* Counts `cases` under two names, and those among them that are `exceptions`. */
static void tally(cJSON *counts, const char *outer, const char *inner, int cases, int exceptions)
{
    cJSON *table = iq_json_get(counts, outer);
    table = table ? table : cJSON_AddObjectToObject(counts, outer);
    if (!iq_json_get(table, inner))
        cJSON_AddItemToObject(table, inner, cJSON_CreateIntArray((int[]){0, 0}, 2));
    cJSON *pair = iq_json_get(table, inner)->child;
    pair->valuedouble += cases;
    pair->next->valuedouble += exceptions;
}

typedef struct {
    double cases, exceptions;
} Count;

static Count count_of(const cJSON *pair)
{
    return pair ? (Count){pair->child->valuedouble, pair->child->next->valuedouble} : (Count){0};
}

/* One is added, so that a few cases prove nothing. */
static double share_of_exceptions(Count count)
{
    return (count.exceptions + 1) / (count.cases + 1);
}

static bool is_habit(Count count, bool was_habit)
{
    return was_habit ? count.exceptions <= most_exceptions * count.cases
                     : share_of_exceptions(count) < most_exceptions;
}

/* Whether chance explains the exceptions, to within two deviations and one case. */
static bool agrees_with(Count count, double share)
{
    double expected = share * count.cases;
    return fabs(count.exceptions - expected) <= 2 * sqrt(expected) + 1;
}

static void count_group(cJSON *habits, cJSON *holders, const IqGroup *group, const int *closing)
{
    for (int p = 0; p < iq_len(group->parts); p++) {
        const IqPart *part = iq_group_part(group, p);
        tally(habits, part->name, "spans", iq_len(part->tokens), iq_len(part->tokens) - 1);
        for (int o = 1; p > 0 && o < iq_len(group->parts); o++) {
            const IqPart *other = iq_group_part(group, o);
            if (o != p)
                tally(holders, part->name, other->name, 1,
                      iq_ranges_overlap(part->tokens, other->tokens) <
                          iq_ranges_size(part->tokens));
        }
    }
    const GArray *quote = iq_group_quote(group);
    for (int r = 0; r < iq_len(quote); r++) {
        IqRange span = iq_range_at(quote, r);
        if (closing[span.begin])
            tally(habits, IQ_QUOTE, "marks", 1, closing[span.begin] >= span.end);
    }
}

static const char *find_holder(const cJSON *holders, const char *known)
{
    if (known && is_habit(count_of(iq_json_get(holders, known)), true))
        return known;
    const char *found = NULL;
    const cJSON *holder;
    cJSON_ArrayForEach (holder, holders)
        if (is_habit(count_of(holder), false))
            found = holder->string;
    return found;
}

static cJSON *describe_shape(const cJSON *habits, const cJSON *holders, const cJSON *known)
{
    cJSON *shape = cJSON_CreateObject();
    Count spans = count_of(iq_json_get(habits, "spans"));
    double further = iq_json_number(known, "further_spans", 1);
    if (!known || !agrees_with(spans, further))
        further = ceil(share_of_exceptions(spans) * 1e4) / 1e4;
    cJSON_AddNumberToObject(shape, "further_spans", further);
    if (is_habit(count_of(iq_json_get(habits, "marks")), iq_json_bool(known, "pairs_marks", false)))
        cJSON_AddTrueToObject(shape, "pairs_marks");
    const char *holder = find_holder(holders, iq_json_string(known, "within", NULL));
    if (holder)
        cJSON_AddStringToObject(shape, "within", holder);
    return shape;
}

cJSON *spans_shapes_measure(const GPtrArray *corpus, const cJSON *known)
{
    g_autoptr(cJSON) habits = cJSON_CreateObject(), holders = cJSON_CreateObject();
    for (int d = 0; d < iq_len(corpus); d++) {
        const IqDocument *document = corpus->pdata[d];
        g_autofree int *closing = find_closing_marks(document);
        for (int g = 0; g < iq_len(document->groups); g++)
            count_group(habits, holders, document->groups->pdata[g], closing);
    }
    cJSON *shapes = known ? cJSON_Duplicate(known, true) : cJSON_CreateObject();
    const cJSON *part;
    cJSON_ArrayForEach (part, habits) {
        const char *name = part->string;
        iq_json_set(shapes, name,
                    describe_shape(part, iq_json_get(holders, name), iq_json_get(known, name)));
    }
    return shapes;
}

/* Viterbi's algorithm: the spans with the highest sum of `gains`, where each after the first has a
 * `cost`. They come in reverse order. */
static GArray *choose_spans(const double *gains, int words, double cost)
{
    typedef struct {
        bool opens, is_first; /* on the best way to be inside a span at this word */
        bool follows_span;    /* on the best way to be outside, behind some span */
    } Step;
    g_autofree Step *steps = g_new(Step, words);
    double inside = -INFINITY, outside = -INFINITY;
    for (int w = 0; w < words; w++) {
        double opening = MAX(outside - cost, 0);
        steps[w] = (Step){opening > inside, opening == 0, inside > outside};
        outside = MAX(outside, inside);
        inside = MAX(opening, inside) + gains[w];
    }
    GArray *spans = iq_ranges_new();
    bool is_inside = inside > outside, has_more = MAX(inside, outside) > 0;
    for (int w = words - 1, end = words; has_more && w >= 0; w--)
        if (!is_inside) {
            is_inside = steps[w].follows_span;
            end = w;
        } else if (steps[w].opens) {
            g_array_append_vals(spans, (&(IqRange){w, end}), 1);
            is_inside = false;
            has_more = !steps[w].is_first;
        }
    return spans;
}

static void decode_part(const cJSON *shape, SpansEvidence evidence, IqGroup *group)
{
    const GArray *holder = iq_group_find(group, iq_json_string(shape, "within", ""));
    int first = evidence.tokens.begin, words = iq_range_size(evidence.tokens);
    g_autofree double *gains = g_new(double, words);
    for (int w = 0, r = 0; w < words; w++) {
        r += holder && r < iq_len(holder) && iq_range_at(holder, r).end <= first + w;
        bool is_outside =
            holder && (r == iq_len(holder) || first + w < iq_range_at(holder, r).begin);
        gains[w] =
            evidence.logits[(size_t)w * evidence.stride] - least_logit - is_outside * outside_cost;
    }
    double share = iq_json_number(shape, "further_spans", 1);
    g_autoptr(GArray) spans =
        choose_spans(gains, words, span_cost_weight * MAX(log(usual_share / share), 0));
    for (int r = iq_len(spans) - 1; r >= 0; r--)
        iq_group_add(
            group, evidence.part,
            (IqRange){first + iq_range_at(spans, r).begin, first + iq_range_at(spans, r).end});
}

void spans_shapes_decode(const cJSON *shapes, const SpansEvidence *evidence, int count,
                         IqGroup *group)
{
    /* The parts that lie within others come last. */
    for (int is_held = 0; is_held <= 1; is_held++)
        for (int k = 0; k < count; k++) {
            const cJSON *shape = iq_json_get(shapes, evidence[k].part);
            if ((iq_json_get(shape, "within") != NULL) == is_held)
                decode_part(shape, evidence[k], group);
        }
}

/* A piece that the shape has ruled out still shows the head's doubt. */
double spans_sureness(const SpansEvidence *evidence, int count)
{
    double sum = 0;
    int members = 0;
    for (int k = 0; k < count; k++)
        for (int w = 0; w < iq_range_size(evidence[k].tokens); w++) {
            float logit = evidence[k].logits[(size_t)w * evidence[k].stride];
            if (logit > least_logit) {
                sum += 1 / (1 + expf(-logit));
                members++;
            }
        }
    return sum / MAX(members, 1);
}

void spans_shapes_pair_marks(const cJSON *shapes, IqDocument *document)
{
    if (document->groups->len == 0 ||
        !iq_json_bool(iq_json_get(shapes, IQ_QUOTE), "pairs_marks", false))
        return;
    g_autofree int *closing = find_closing_marks(document);
    for (int g = 0; g < iq_len(document->groups); g++) {
        GArray *quote = iq_group_quote(document->groups->pdata[g]);
        g_autoptr(GArray) spans = g_array_copy(quote);
        for (int r = 0; r < iq_len(spans); r++) {
            int start = iq_range_at(spans, r).begin;
            iq_ranges_add(quote, (IqRange){start, closing[start] ? closing[start] + 1 : start});
        }
    }
    iq_groups_sort(document->groups);
}
