/* Says which labels may come next, so that any decoder's output is well formed and ends.
 *
 * A state has a fixed size and is copied to fork a hypothesis. No step looks at earlier output. */
#pragma once

#include "linearize/window.h"

typedef struct {
    const IqLinearizer *linearizer;
    const IqWindow *window;
    int limit; /* from this many labels on, spans only close */
} IqGrammar;

/* All zero at the start. */
typedef struct {
    int length; /* labels so far */
    int cursor; /* the first source piece that is still available */
    int depth;
    int open[IQ_MAX_DEPTH]; /* tag indices */
    bool span_is_empty;     /* the innermost span has no piece yet */
    bool in_number;
    int number_length;
    bool cut_short; /* the limit closed a span or kept one from opening */
    bool finished;
} IqGrammarState;

/* Replaces the content of `labels` with those allowed: at least one, until the state is finished.
 * A label may be listed more than once. */
void iq_grammar_allowed(const IqGrammar *grammar, const IqGrammarState *state, GArray *labels);
/* Takes an allowed label. Returns the token that the decoder reads next. */
int iq_grammar_accept(const IqGrammar *grammar, IqGrammarState *state, int label);
