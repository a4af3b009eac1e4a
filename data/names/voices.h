/* Who speaks in one document, and how much. */
#pragma once

#include "data/document.h"

/* Between the spellings in a cell of a table. No tidy name holds its bar, or a semicolon. */
#define IQ_VARIANT_SEPARATOR " | "

/* On one line with single spaces, and composed. */
char *iq_name_tidy(const char *name);

/* A name that speaks. All its spellings are tidy. */
typedef struct {
    char *name;
    IqKind kind;
    IqGender gender;
    GPtrArray *variants; /* the other spellings in the text, sorted */
} IqVoice;

/* An array that owns its voices. */
GPtrArray *iq_voices_new(void);
IqVoice *iq_voices_add(GPtrArray *voices, const char *name);

/* What a group counts for. */
typedef struct {
    int voice;      /* its index, or -1 where the speaker has no name */
    int words;      /* the quote's tokens that hold a letter or digit */
    bool is_nested; /* in another quote, which counts in its place */
} IqUtterance;

typedef struct {
    GPtrArray *voices;       /* IqVoice, by first quotation */
    IqUtterance *utterances; /* one for each group */
} IqCast;

/* The document must have its text. */
IqCast iq_cast_of(const IqDocument *document);
void iq_cast_clear(IqCast *cast);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(IqCast, iq_cast_clear)
