/* A group is one quotation with its roles. Each part is a set of tokens, so discontinuous, nested
 * and shared spans need no special case. Labels are interned strings: compare them with ==. */
#pragma once

#include "data/names/entity.h"

/* The name of every group's first part. */
#define IQ_QUOTE "quote"

typedef struct {
    const char *name;
    GArray *tokens; /* a set of IqRange */
} IqPart;

/* What is known of a group beyond its words. */
typedef enum {
    IQ_SPEAKER_NAME,
    IQ_TARGET,
    IQ_TIMESTAMP,
    IQ_TIMESTAMP_TEXT,
    IQ_STYLE,
    IQ_SPEAKER_KIND,   /* one of iq_kind_names */
    IQ_SPEAKER_GENDER, /* one of iq_gender_names */
    IQ_DETAILS
} IqDetail;

/* A parse tells those before this one. */
#define IQ_PARSE_DETAILS IQ_SPEAKER_KIND

extern const char *const iq_detail_names[IQ_DETAILS];

/* Those that say who speaks: the name, the kind and the gender. */
enum {
    IQ_SPEAKER_DETAILS = 3
};
extern const IqDetail iq_speaker_details[IQ_SPEAKER_DETAILS];

#define IQ_NAME_CONFIDENCE_KEY "name_confidence"

typedef struct {
    const char *type, *medium; /* "" where the corpus gives none */
    double confidence;         /* negative where there is none */
    GArray *parts;             /* IqPart: the quote, then the roles by name */
    char *details[IQ_DETAILS]; /* NULL where nobody has looked, and "" where there is none */
    double name_confidence;    /* negative where there is none */
    IqRange name_mention;      /* while a model predicts: tokens that spell the name, if any */
} IqGroup;

/* Labels need not be interned yet; NULL means none. */
IqGroup *iq_group_new(const char *type, const char *medium);
void iq_group_free(IqGroup *group);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(IqGroup, iq_group_free)

static inline const IqPart *iq_group_part(const IqGroup *group, int index)
{
    return &g_array_index(group->parts, IqPart, index);
}

static inline GArray *iq_group_quote(const IqGroup *group)
{
    return iq_group_part(group, 0)->tokens;
}

/* The tokens of a part, or NULL if the group lacks it. */
const GArray *iq_group_find(const IqGroup *group, const char *name);
/* The role "speaker" or "source", in any letter case; or NULL. */
const GArray *iq_group_speaker(const IqGroup *group);
/* Adding an empty range does nothing, so no role is ever empty. */
void iq_group_add(IqGroup *group, const char *name, IqRange range);
/* Adds to each part of `group` the tokens of `other` that lie in `window`. */
void iq_group_add_within(IqGroup *group, const IqGroup *other, IqRange window);
/* From the first token of any part to the last. The quote must not be empty. */
IqRange iq_group_extent(const IqGroup *group);
/* Same type and same tokens in every part. */
bool iq_group_same_spans(const IqGroup *a, const IqGroup *b);

/* Takes `text`; NULL stands for "". */
void iq_group_take_detail(IqGroup *group, IqDetail detail, char *text);
IqKind iq_group_kind(const IqGroup *group);
IqGender iq_group_gender(const IqGroup *group);
/* Without tokens, but with everything else. */
IqGroup *iq_group_new_like(const IqGroup *group);

/* An array that owns its groups. */
GPtrArray *iq_groups_new(void);
/* Reading order: by the quote's first token, the longer quote first. Stable. */
void iq_groups_sort(GPtrArray *groups);
/* Copies of the groups whose quote reaches into `window`, cut to it. */
GPtrArray *iq_groups_within(const GPtrArray *groups, IqRange window);
