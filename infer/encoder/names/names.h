/* Names for speakers, from the word states that the method `spans` has anyway.
 *
 * A head tags the names in a section. Each group then points to one of the names near it, to an
 * earlier group with the same speaker, or to nothing. Following those pointers gives a probability
 * for each bearer of a name, so a pronoun, a quotation without a frame and a turn in a dialogue
 * need no rules of their own. The candidates of a group are bounded, which keeps the time linear.
 */
#pragma once

#include "data/names/gather.h"
#include "infer/encoder/encoder.h"

typedef struct NamesHead NamesHead;

/* Heads that learn side by side, and whose outputs are averaged. A model without names has none. */
typedef struct {
    NamesHead *heads;
    int count;
    bool learns;
} Names;

/* The words of some examples, one example after another. */
typedef struct {
    const IqBert *bert;
    const IqPass *pass;
    const GPtrArray *corpus, *examples;
    const GArray *sections; /* IqRange of words, for each example */
    Tensor sequences;
    Tensor states; /* [W,2D] */
} NamesBatch;

bool names_load(Names *names, const IqManifest *manifest, const IqBert *bert, IqBuild *from,
                GError **error);
void names_clear(Names *names);

/* Adds that of the gold names and groups, in the documents that have entities. */
Tensor names_add_loss(Scope *outer, Tensor sum, double weight, const Names *names,
                      const NamesBatch *batch);

/* For each example, points its `groups` to a name or to none, and fills its `mentions`. */
void names_predict(const Names *names, const NamesBatch *batch, GPtrArray *const *groups,
                   GArray *const *mentions);
/* Gives a document its entities, from the `mentions` of all its sections, and its groups their
 * speakers. A name must have at least this confidence. */
void names_conclude(IqDocument *document, GArray *mentions, double threshold);
