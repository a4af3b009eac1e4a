#include "infer/seq2seq/beams.h"

#include "infer/settings.h"

#include <math.h>

/* Hypotheses share their beginnings as paths in a tree. */
typedef struct {
    int label, parent; /* -1 above the first label */
} Node;

typedef struct {
    IqGrammarState state;
    float score;
    int node;
} Hypothesis;

typedef struct {
    float score;
    int beam, label;
} Choice;

/* The best few, in falling order. */
typedef struct {
    Choice items[2 * IQ_MAX_BEAMS];
    int count, capacity;
} Ranking;

struct IqBeams {
    IqGrammar grammar;
    const GArray *candidates;
    int width;
    double length_penalty;
    GArray *nodes, *live; /* Node; Hypothesis, the best first */
    Ranking finished;
    Hypothesis best;
    GArray *allowed;
};

IqBeams *iq_beams_new(IqGrammar grammar, const GArray *candidates, int width, double length_penalty)
{
    IqBeams *beams = g_new(IqBeams, 1);
    *beams = (IqBeams){grammar,
                       candidates,
                       width,
                       length_penalty,
                       .nodes = g_array_new(FALSE, FALSE, sizeof(Node)),
                       .live = g_array_new(FALSE, FALSE, sizeof(Hypothesis)),
                       .finished.capacity = width,
                       .allowed = iq_ints_new()};
    Hypothesis empty = {.node = -1};
    g_array_append_val(beams->live, empty);
    return beams;
}

void iq_beams_free(IqBeams *beams)
{
    g_array_unref(beams->nodes);
    g_array_unref(beams->live);
    g_array_unref(beams->allowed);
    g_free(beams);
}

/* Returns the place that the choice got; the capacity if it got none. */
static int rank(Ranking *ranking, Choice choice)
{
    int place = ranking->count;
    for (; place > 0 && ranking->items[place - 1].score <= choice.score; place--) {
        const Choice *other = &ranking->items[place - 1];
        if (other->beam == choice.beam && other->label == choice.label)
            return ranking->capacity;
    }
    while (place < ranking->count && ranking->items[place].score == choice.score)
        place++;
    if (place == ranking->capacity)
        return place;
    ranking->count = MIN(ranking->count + 1, ranking->capacity);
    memmove(ranking->items + place + 1, ranking->items + place,
            (ranking->count - 1 - place) * sizeof choice);
    ranking->items[place] = choice;
    return place;
}

static void rank_extensions(IqBeams *beams, int beam, const float *log_probabilities,
                            Ranking *ranking)
{
    /* What a broken network's NaN counts as, so that even its search ends well formed. */
    const float hopeless = -1e9F;
    const Hypothesis *hypothesis = &g_array_index(beams->live, Hypothesis, beam);
    iq_grammar_allowed(&beams->grammar, &hypothesis->state, beams->allowed);
    for (int i = 0; i < iq_len(beams->allowed); i++) {
        int label = iq_ints(beams->allowed)[i];
        float step = fmaxf(log_probabilities[iq_ints_search(beams->candidates, label)], hopeless);
        rank(ranking, (Choice){hypothesis->score + step, beam, label});
    }
}

static float normalized(const IqBeams *beams, const Hypothesis *hypothesis)
{
    return hypothesis->score / (float)pow(hypothesis->state.length, beams->length_penalty);
}

void iq_beams_step(IqBeams *beams, const float *log_probabilities, int stride, int *parents,
                   int *tokens)
{
    /* Twice the width, so that `width` are left even if every beam could finish. */
    Ranking choices = {.capacity = 2 * beams->width};
    for (int b = 0; b < iq_len(beams->live); b++)
        rank_extensions(beams, b, log_probabilities + (size_t)b * stride, &choices);
    g_autoptr(GArray) previous = beams->live;
    beams->live = g_array_new(FALSE, FALSE, sizeof(Hypothesis));
    for (int c = 0; c < choices.count && iq_len(beams->live) < beams->width; c++) {
        Choice choice = choices.items[c];
        Hypothesis next = g_array_index(previous, Hypothesis, choice.beam);
        Node node = {choice.label, next.node};
        int token = iq_grammar_accept(&beams->grammar, &next.state, choice.label);
        next.score = choice.score;
        next.node = iq_len(beams->nodes);
        g_array_append_val(beams->nodes, node);
        if (!next.state.finished) {
            parents[beams->live->len] = choice.beam;
            tokens[beams->live->len] = token;
            g_array_append_val(beams->live, next);
        } else if (c < beams->width && rank(&beams->finished, (Choice){normalized(beams, &next),
                                                                       .label = next.node}) == 0) {
            beams->best = next;
        }
    }
}

bool iq_beams_done(const IqBeams *beams)
{
    return beams->live->len == 0 ||
           (beams->finished.count == beams->width &&
            normalized(beams, &g_array_index(beams->live, Hypothesis, 0)) <=
                beams->finished.items[beams->width - 1].score);
}

GArray *iq_beams_best(const IqBeams *beams, bool *cut_short)
{
    GArray *labels = g_array_set_size(iq_ints_new(), beams->best.state.length);
    for (int i = iq_len(labels) - 1, at = beams->best.node; i >= 0; i--) {
        Node node = g_array_index(beams->nodes, Node, at);
        iq_ints(labels)[i] = node.label;
        at = node.parent;
    }
    *cut_short = beams->best.state.cut_short;
    return labels;
}
