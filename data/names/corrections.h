/* A user's corrections to the table of speakers, in the layout of that table. */
#pragma once

#include "data/names/voices.h"

typedef struct IqListedSpeaker IqListedSpeaker;

/* A kind or a gender. */
typedef struct {
    char *origin; /* NULL leaves it to the texts */
    int value;
} IqListedValue;

/* All rows of one name. */
struct IqListedSpeaker {
    char *name;
    char *origin; /* of the first */
    IqListedValue kind, gender;
    IqListedSpeaker *lister; /* whose variants hold this name, and who takes its place; or NULL */
};

typedef struct {
    char *text; /* tidy */
    char *origin;
    IqListedSpeaker *person; /* who has no lister */
} IqListing;

typedef struct {
    GPtrArray *persons;
    GPtrArray *listings; /* IqListing: each name and variant once, in the file's order */
} IqCorrections;

/* Reads a workbook, or a table in text, whose `encoding` may be NULL. */
IqCorrections *iq_corrections_load(const char *path, const char *encoding, GError **error);
void iq_corrections_free(IqCorrections *people);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(IqCorrections, iq_corrections_free)
