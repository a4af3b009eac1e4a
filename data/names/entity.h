/* Someone or something that a document names. */
#pragma once

#include "data/ranges.h"

typedef enum {
    IQ_NO_KIND,
    IQ_PERSON,
    IQ_ORGANISATION,
    IQ_OTHER_KIND,
    IQ_KINDS
} IqKind;

typedef enum {
    IQ_NO_GENDER, /* the text does not say */
    IQ_FEMALE,
    IQ_MALE,
    IQ_OTHER_GENDER,
    IQ_GENDERS
} IqGender;

/* As files spell them. The first of each is "". */
extern const char *const iq_kind_names[IQ_KINDS], *const iq_gender_names[IQ_GENDERS];

/* These take any letter case, and NULL for none. */
bool iq_kind_parse(const char *text, IqKind *kind, GError **error);
bool iq_gender_parse(const char *text, IqGender *gender, GError **error);

typedef struct {
    char *name; /* the one spelling that its groups have as "speaker_name" */
    IqKind kind;
    IqGender gender;
    GArray *mentions; /* IqRange of tokens, in text order; unlike in a set, they may touch */
} IqEntity;

/* An array that owns its entities. */
GPtrArray *iq_entities_new(void);
/* Appends one without mentions. */
IqEntity *iq_entities_add(GPtrArray *entities, const char *name, IqKind kind, IqGender gender);
/* Lends the entities by their names; of two with one name, the first. Takes NULL. */
GHashTable *iq_entities_by_name(const GPtrArray *entities);
/* The one of that name, which is added to both if it is new. */
IqEntity *iq_entities_ensure(GPtrArray *entities, GHashTable *by_name, const char *name);
/* Copies with the mentions that lie wholly in `window`, counted from its start. Takes NULL. */
GPtrArray *iq_entities_within(const GPtrArray *entities, IqRange window);
