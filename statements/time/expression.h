/* What the words of one time expression say, before any calendar is consulted. */
#pragma once

#include "statements/time/time.h"

typedef enum {
    IQ_NO_UNIT,
    IQ_DAY,
    IQ_WEEK,
    IQ_WEEKEND,
    IQ_MONTH,
    IQ_YEAR,
    IQ_CENTURY,
    IQ_UNITS
} IqTimeUnit;

/* Zero or NULL is what the words leave open. */
typedef struct {
    int year, month, day, weekday;
    char period[3];  /* of a year: a season, quarter or half */
    char clock[6];   /* "20:30", or a part of the day such as "EV" */
    char fixed[16];  /* the whole value, where no calendar is needed */
    IqTimeUnit unit; /* `shift` counts these, or else the named weekday, month or season */
    int shift;
    bool is_shifted;
    bool from_last; /* the shift counts from the last day mentioned, not from today */
} IqExpression;

/* The value of a word of this kind in words.txt, or NULL. */
const char *iq_time_word(const IqTimeWords *words, const char *kind, const char *word);

/* Reads the expression that begins at `begin`, and returns its end; that is `begin` for none. */
int iq_expression_read(const IqParse *parse, const IqTimeWords *words, int begin,
                       IqExpression *expression);
