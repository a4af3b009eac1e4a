/* The methods `partial` and `copy`: T5 writes the annotated sequence. */
#pragma once

#include "infer/model.h"
#include "linearize/window.h"
#include "model/t5/t5.h"

extern const IqMethod iq_method_partial, iq_method_copy;

/* The model's `state`. */
typedef struct {
    IqT5 *t5;
    IqLinearizer *linearizer;
} IqSeq2seq;

/* An example's fields. The last two are empty for prediction. */
enum {
    IQ_SOURCE,
    IQ_SOURCE_WORDS,
    IQ_DECODER_INPUT,
    IQ_LABELS
};

/* The arrays are lent. */
static inline IqWindow iq_example_window(const IqExample *example)
{
    return (IqWindow){example->tokens, example->fields[IQ_SOURCE],
                      example->fields[IQ_SOURCE_WORDS]};
}

/* The sorted tokens that the output for this source may hold. */
GArray *iq_seq2seq_candidates(const IqLinearizer *linearizer, const GArray *source);
/* Whether the softmax spans the vocabulary instead of the candidates. */
bool iq_seq2seq_is_full(const IqModel *model);

/* The output layer for each example's candidates alone. */
typedef struct {
    Tensor rows; /* [N,C,D] */
    Tensor mask; /* [N,1,C] */
} IqOutputLayer;

/* `candidates` holds a GArray for each example. */
IqOutputLayer iq_output_layer(Scope *outer, const IqT5 *t5, const IqPass *pass,
                              const GPtrArray *candidates);
/* Float32 [N,T,C] from states [N,T,D]. */
Tensor iq_output_logits(Scope *outer, IqOutputLayer layer, Tensor states);

typedef struct {
    GArray *labels;
    bool cut_short; /* by the length limit */
} IqDecoded;

/* Searches each example's best output, into as many `results`. */
bool iq_seq2seq_search(const IqModel *model, const GPtrArray *examples, IqDecoded *results,
                       GError **error);
