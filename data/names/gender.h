/* What a text's own words say of a person's gender, by the lists of its language. A first name says
 * nothing. */
#pragma once

#include "data/document.h"

/* The titles that tell apart the members of a family. */
typedef enum {
    IQ_NO_TITLE,
    IQ_MALE_TITLE,
    IQ_FEMALE_TITLE,
    IQ_MAIDEN_TITLE
} IqTitle;

/* That of the token before a name. */
IqTitle iq_name_title(const IqDocument *document, IqRange name);

/* From a title or role before a name, or a role behind it: "Meier, Sprecherin der …". */
IqGender iq_name_gender(const IqDocument *document, IqRange name);

/* From the head of a phrase, such as "er" or "eine Sprecherin des Ministers". Words that may be
 * plural count only if it `is_singular`. */
IqGender iq_phrase_gender(const IqDocument *document, IqRange phrase, bool is_singular);

/* That of the first pronoun among these tokens. */
IqGender iq_pronoun_gender(const IqDocument *document, IqRange tokens);

/* The gender with at least `fewest` votes, and more than twice as many as the other. */
IqGender iq_gender_majority(const int votes[IQ_GENDERS], int fewest);
