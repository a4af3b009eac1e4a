/* Which names of a corpus are those of one speaker. */
#pragma once

#include "data/names/corrections.h"

/* How many documents tell each kind and gender. The first of each is not counted. */
typedef struct {
    long kinds[IQ_KINDS], genders[IQ_GENDERS];
} IqVotes;

/* Gives `key`, which the table takes, to `owner`; or to NULL, once a second has claimed it. */
void iq_claim(GHashTable *claims, void *key, void *owner);

typedef struct IqName IqName;

/* One spelling, with what the documents in which it speaks tell of it. */
struct IqName {
    char *text;
    long documents;
    IqVotes votes;
    GHashTable *variants;          /* the set of the other spellings that they show */
    const IqListedSpeaker *person; /* to whom the user gives it, or NULL */

    IqName *head;  /* set by the merge: the same for all names of one speaker */
    bool is_whole; /* likewise: it is more than a surname, initials or an acronym */
};

/* What the user says, if `person` is not NULL; else what most documents do. A tie is none. */
IqKind iq_votes_kind(const IqVotes *votes, const IqListedSpeaker *person);
IqGender iq_votes_gender(const IqVotes *votes, const IqListedSpeaker *person);

/* The result does not depend on the order of `names`. */
void iq_names_merge(const GPtrArray *names);
