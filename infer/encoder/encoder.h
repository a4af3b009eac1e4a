/* What the methods `spans` and `tagger` share: a BERT-like encoder that gives each word a state.
 *
 * An example is a section of a document, usually all of it. The encoder reads it in overlapping
 * windows, and a head then reads the section's words as one sequence. */
#pragma once

#include "infer/model.h"
#include "model/bert/bert.h"

extern const IqMethod iq_method_spans, iq_method_tagger;

/* The first member of either method's `state`. */
typedef struct {
    IqBert *bert;
    bool punctuation; /* whether punctuation tokens are words */
    /* While a CPU trains, the frozen layers once more, on the engine. Else NULL. */
    IqBert *fast_bert;
    IqParameters *fast_parameters;
} IqEncoder;

/* An example's fields. */
enum {
    IQ_PIECES, /* of all windows, with their begin and end tokens */
    IQ_WINDOW_LENGTHS,
    IQ_WORDS /* IqWord */
};

typedef struct {
    int token, sentence; /* in the document */
    int first, last;     /* the word's outer pieces, as indices into IQ_PIECES */
} IqWord;

enum {
    IQ_WORD_INTS = sizeof(IqWord) / sizeof(int)
};

static inline int iq_example_word_count(const IqExample *example)
{
    return iq_len(example->fields[IQ_WORDS]) / IQ_WORD_INTS;
}

static inline const IqWord *iq_example_words(const IqExample *example)
{
    return (const IqWord *)iq_ints(example->fields[IQ_WORDS]);
}

bool iq_encoder_build(IqEncoder *encoder, const IqModel *model, IqBuild *from, GError **error);
void iq_encoder_clear(IqEncoder *encoder);

/* Entries of the method table. An example's weight is its number of words. */
const cJSON *iq_encoder_config(const IqModel *model);
void iq_encoder_list_pieces(const IqModel *model, const IqDocument *document, GArray *ids);
void iq_encoder_fingerprint(const IqModel *model, IqPurpose purpose, GChecksum *checksum);
bool iq_encoder_encode(const IqModel *model, const GPtrArray *corpus, IqPurpose purpose,
                       GPtrArray *examples, GError **error);
bool iq_encoder_precompute(const IqModel *model, const GPtrArray *examples, GError **error);

/* [W,2D]: the states of the first and the last piece of each word in the batch. */
Tensor iq_word_states(Scope *outer, const IqModel *model, const IqPass *pass,
                      const GPtrArray *batch);

/* A head's outputs, as an array of float. It is a failure if one is not finite. */
GArray *iq_outputs(Tensor tensor);

/* Sets a result for each example of a batch, also after a failure. */
typedef void IqBatchPredictor(const IqModel *model, const GPtrArray *corpus, const GPtrArray *batch,
                              void **results);
/* Maps each example to its result in `found`. */
bool iq_predict_batches(const IqModel *model, const GPtrArray *corpus, const GPtrArray *examples,
                        IqBatchPredictor *predictor, GHashTable *found, GError **error);
