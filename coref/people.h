/* The proper names of a document, each in the fullest form that it has there. */
#pragma once

#include "coref/markables.h"

typedef struct IqPeople IqPeople;

/* Both are lent. The functions below take an index into the markables. */
IqPeople *iq_people_new(const IqParse *parse, const GArray *markables);
void iq_people_free(IqPeople *people);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(IqPeople, iq_people_free)

/* "Angela Merkel" for "Kanzlerin Merkel", and "ANSA" for "die Agentur ANSA"; else NULL. */
char *iq_people_name(const IqPeople *people, int index);
/* Whether it names a person. */
bool iq_is_person(const IqPeople *people, int index);
/* Whether it is a subject such as "ein Anwohner" or "die Ministerin". */
bool iq_describes_person(const IqPeople *people, int index);
/* Its readings, less a gender that a title or a first name rules out. */
unsigned iq_people_readings(const IqPeople *people, int index);
