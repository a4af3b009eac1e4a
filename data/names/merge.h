/* Which names of a corpus are those of one speaker. */
#pragma once

#include "data/names/corrections.h"

/* How many documents tell each kind and gender. The first of each is not counted. */
typedef struct {
    long kinds[IQ_KINDS], genders[IQ_GENDERS];
} IqVotes;

/* The value with the most votes; 0 if there are none, or two have as many. */
int iq_votes_winner(const long *votes, int count);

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

/* The result does not depend on the order of `names`. */
void iq_names_merge(const GPtrArray *names);
