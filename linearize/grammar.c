/* In partial mode the pieces of a sentence come in their order, with any of them left out. The
 * cursor takes the earliest match, which rules out no such subsequence. Each span needs a piece of
 * its own or of an inner span, and depth and numbers are bounded, so every output is finite. */
#include "linearize/grammar.h"

static bool is_text(const IqGrammar *grammar, int position)
{
    return iq_ints(grammar->window->words)[position] >= 0;
}

static int piece_at(const IqGrammar *grammar, int position)
{
    return iq_ints(grammar->window->pieces)[position];
}

static void allow_number(const IqGrammar *grammar, const IqGrammarState *state, GArray *labels)
{
    const IqLinearizer *linearizer = grammar->linearizer;
    if (state->number_length < linearizer->longest_number)
        iq_ints_append(labels, linearizer->number_pieces);
    if (state->number_length > 0 || labels->len == 0)
        iq_ints_push(labels, iq_linearizer_tag(linearizer, state->open[state->depth - 1])->close);
}

static void allow_partial_text(const IqGrammar *grammar, const IqGrammarState *state,
                               GArray *labels)
{
    int end = state->cursor;
    for (; is_text(grammar, end); end++)
        if (state->depth > 0)
            iq_ints_push(labels, piece_at(grammar, end));
    bool last_sentence = end + 2 == iq_len(grammar->window->pieces);
    if (state->depth == 0 || !(state->span_is_empty || last_sentence))
        iq_ints_push(labels, piece_at(grammar, end));
}

void iq_grammar_allowed(const IqGrammar *grammar, const IqGrammarState *state, GArray *labels)
{
    const IqLinearizer *linearizer = grammar->linearizer;
    g_array_set_size(labels, 0);
    if (state->in_number) {
        allow_number(grammar, state, labels);
        return;
    }
    int next = piece_at(grammar, state->cursor);
    if (next == linearizer->sentence_open) {
        iq_ints_push(labels, next);
        return;
    }
    bool exhausted = state->length >= grammar->limit;
    if (state->depth > 0 && !state->span_is_empty) {
        iq_ints_push(labels, linearizer->separator);
        if (exhausted)
            return;
    }
    if (!exhausted && state->depth < IQ_MAX_DEPTH && is_text(grammar, state->cursor))
        for (int t = 0; t < iq_len(linearizer->tags); t++)
            iq_ints_push(labels, iq_linearizer_tag(linearizer, t)->open);
    if (linearizer->mode == IQ_PARTIAL)
        allow_partial_text(grammar, state, labels);
    else if (state->depth == 0 || is_text(grammar, state->cursor))
        iq_ints_push(labels, linearizer->copy);
}

static int accept_text(const IqGrammar *grammar, IqGrammarState *state, int label)
{
    if (grammar->linearizer->mode == IQ_PARTIAL)
        while (piece_at(grammar, state->cursor) != label)
            state->cursor++;
    state->span_is_empty = false;
    state->finished = state->cursor + 1 == iq_len(grammar->window->pieces);
    return piece_at(grammar, state->cursor++);
}

int iq_grammar_accept(const IqGrammar *grammar, IqGrammarState *state, int label)
{
    const IqLinearizer *linearizer = grammar->linearizer;
    state->cut_short |= state->length >= grammar->limit;
    state->length++;
    if (state->in_number) {
        state->number_length++;
        if (label == iq_linearizer_tag(linearizer, state->open[state->depth - 1])->close) {
            state->in_number = false;
            state->depth--;
        }
        return label;
    }
    if (label == linearizer->separator) {
        state->in_number = true;
        state->number_length = 0;
        return label;
    }
    int tag = iq_linearizer_find_opening(linearizer, label);
    if (tag < 0)
        return accept_text(grammar, state, label);
    state->open[state->depth++] = tag;
    state->span_is_empty = true;
    return label;
}
