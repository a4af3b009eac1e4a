/* Finds German expressions of dates and times, and gives them their TimeML values. */
#pragma once

#include "data/date.h"
#include "data/parse/parse.h"

typedef struct {
    IqRange tokens;
    char value[32]; /* such as 2015-03-03, 2015-W10, 2015-03-03TEV or PAST_REF; X is an unknown
                       digit */
} IqTime;

typedef struct IqTimeWords IqTimeWords;

/* The list in words.txt. */
IqTimeWords *iq_time_words_new(void);
void iq_time_words_free(IqTimeWords *words);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(IqTimeWords, iq_time_words_free)

/* A GArray of IqTime, in order. The tense of its clause tells which Monday is meant; with
 * `all_past`, it is always the last. */
GArray *iq_times_find(const IqParse *parse, const IqTimeWords *words, const GDate *today,
                      bool all_past);
