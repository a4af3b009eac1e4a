#include "infer/seq2seq/seq2seq.h"

GArray *iq_seq2seq_candidates(const IqLinearizer *linearizer, const GArray *source)
{
    GArray *candidates = iq_ints_new();
    iq_ints_append(candidates, linearizer->controls);
    if (linearizer->mode == IQ_PARTIAL)
        iq_ints_append(candidates, source);
    iq_ints_sort_unique(candidates);
    return candidates;
}

/* The authors' copy mode never leaves the control tokens either. */
bool iq_seq2seq_is_full(const IqModel *model)
{
    const IqSeq2seq *state = model->state;
    return model->manifest.settings.softmax == IQ_SOFTMAX_FULL &&
           state->linearizer->mode == IQ_PARTIAL;
}

IqOutputLayer iq_output_layer(Scope *outer, const IqT5 *t5, const IqPass *pass,
                              const GPtrArray *candidates)
{
    SCOPE(s);
    IqPadded padded = iq_pad(s, candidates, 0, pass);
    Tensor rows = iq_embed(s, pass, iq_t5_output_rows(t5), padded.ids);
    return (IqOutputLayer){atg_to(outer, rows, pass->type),
                           atg_reshape(outer, padded.mask, DIMS(candidates->len, 1, -1))};
}

Tensor iq_output_logits(Scope *outer, IqOutputLayer layer, Tensor states)
{
    SCOPE(s);
    Tensor logits = atg_matmul(s, states, atg_transpose(s, layer.rows, 1, 2));
    return atg_add(outer, atg_to(s, logits, AT_FLOAT32), layer.mask);
}
