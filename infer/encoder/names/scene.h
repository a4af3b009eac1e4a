/* What a head is told about a section beside its word states: where groups and names are, which
 * candidates each group has, and how they relate. Places count in the section's words. */
#pragma once

#include "infer/encoder/names/names.h"

/* One example of a batch. */
typedef struct {
    const IqDocument *document;
    const IqExample *example;
    IqRange rows; /* its words in the batch */
} NamesSection;

static inline NamesSection names_section(const NamesBatch *batch, int index)
{
    const IqExample *example = batch->examples->pdata[index];
    return (NamesSection){batch->corpus->pdata[example->document], example,
                          iq_range_at(batch->sections, index)};
}

/* A word's part in any group, and in a name. */
enum {
    NAMES_IN_QUOTE,
    NAMES_BEGINS_QUOTE,
    NAMES_IN_SPEAKER,
    NAMES_IN_ROLE,
    NAMES_IN_NAME, /* plus its kind, less one */
    NAMES_WORD_FLAGS = NAMES_IN_NAME + IQ_KINDS - 1
};

typedef struct {
    const IqGroup *group;
    IqRange quote;   /* its extent */
    IqRange speaker; /* its first span; {0, 0} without one */
    IqRange pairs;
} NamesTurn;

/* The candidate 0 is nobody. Then come the turns, and then the mentions. */
typedef struct {
    int turn, candidate;
} NamesPair;

typedef struct {
    NamesSection section;
    GArray *turns;       /* NamesTurn, in reading order */
    GArray *mentions;    /* IqMention, which count in the document's tokens */
    GPtrArray *entities; /* of those */
    GArray *pairs;       /* NamesPair, by turn */
    GArray *word_flags;  /* [W,NAMES_WORD_FLAGS] */
    GArray *relations;   /* [P,names_relation_width()] */
} NamesScene;

/* An array that owns a NamesScene for each example of a batch, once they have been added. */
GArray *names_scenes_new(void);
/* Both `groups` and `mentions` are sorted, and lie in the section. The mentions are copied. */
void names_scenes_add(GArray *scenes, NamesSection section, const GPtrArray *groups,
                      const GArray *mentions);

static inline const NamesScene *names_scene_at(const GArray *scenes, int index)
{
    return &g_array_index(scenes, NamesScene, index);
}

static inline const NamesTurn *names_turn_at(const NamesScene *scene, int index)
{
    return &g_array_index(scene->turns, NamesTurn, index);
}

static inline NamesPair names_pair_at(const NamesScene *scene, int index)
{
    return g_array_index(scene->pairs, NamesPair, index);
}

/* The index of the earlier turn, and of the mention, that a pair points to; else negative. */
static inline int names_pair_turn(const NamesScene *scene, NamesPair pair)
{
    return pair.candidate <= iq_len(scene->turns) ? pair.candidate - 1 : -1;
}

static inline int names_pair_mention(const NamesScene *scene, NamesPair pair)
{
    return pair.candidate - 1 - iq_len(scene->turns);
}

static inline int names_first_token(const NamesScene *scene)
{
    return scene->section.example->tokens.begin;
}

static inline IqRange names_mention_words(const NamesScene *scene, int mention)
{
    return iq_range_shift(iq_mention_at(scene->mentions, mention)->tokens,
                          -names_first_token(scene));
}

/* The words that distances are measured from. */
static inline IqRange names_turn_anchor(const NamesTurn *turn)
{
    return turn->speaker.end > 0 ? turn->speaker : turn->quote;
}

/* In a text with wrapped lines, a single break counts only between sentences. */
bool names_opens_paragraph(NamesSection section, int word);

/* From relations.c. */
int names_relation_width(void);
GArray *names_relate(const NamesScene *scene);
