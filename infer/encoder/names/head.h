/* The network. For the files of this folder only.
 *
 * Shapes: W words, G groups, M mentions, P pairs of a group and a candidate, H the head's width. */
#pragma once

#include "infer/encoder/names/scene.h"

struct NamesHead {
    AtLinear project, spell, look;
    IqBiLstm context[2];
    AtLinear tags;
    AtLinear parts;
    IqBiLstm discourse;
    AtLinear group, kinds;
    AtLinear mention, antecedent, relation;
    Tensor nobody;
    AtLinear expand, score;
};

/* A word is outside of names, or it begins or continues one of a kind. */
enum {
    NAMES_OUTSIDE,
    NAMES_TAGS = 2 * IQ_KINDS - 1
};

static inline int names_tag(IqKind kind, bool continues)
{
    return 2 * (int)kind - 1 + continues;
}

/* A place that speaks stands for its government. */
static inline IqKind names_speaker_kind(IqKind name)
{
    return name == IQ_PERSON ? IQ_PERSON : IQ_ORGANISATION;
}

/* [W,H]: what names are tagged from. */
Tensor names_context(Scope *outer, const NamesHead *head, const NamesBatch *batch);
/* [W,H]: the same, read once more with the groups and names in place. */
Tensor names_discourse(Scope *outer, const NamesHead *head, const NamesBatch *batch,
                       const GArray *scenes, Tensor context);

typedef struct {
    Tensor pairs; /* [P,1] */
    Tensor kinds; /* [G,IQ_KINDS]: of a speaker who has no name */
} NamesLogits;

/* The scene must have groups. */
NamesLogits names_link(Scope *outer, const NamesHead *head, const NamesScene *scene,
                       Tensor discourse, int device);
