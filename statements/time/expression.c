/* Each read_ function moves the cursor over what it accepts, and otherwise leaves it. */
#include "statements/time/expression.h"

#include <stdio.h>

enum {
    FIRST_YEAR = 1000,
    LAST_YEAR = 2100
};

typedef struct {
    const IqParse *parse;
    const IqTimeWords *words;
    int at, end;
    IqExpression *expression;
} Cursor;

static const char *peek(const Cursor *cursor, int ahead)
{
    return cursor->at + ahead < cursor->end ? iq_word(cursor->parse, cursor->at + ahead)->lower
                                            : "";
}

static const char *kind_at(const Cursor *cursor, int ahead, const char *kind)
{
    return iq_time_word(cursor->words, kind, peek(cursor, ahead));
}

static bool accept(Cursor *cursor, const char *forms)
{
    return iq_among(peek(cursor, 0), forms) && ++cursor->at;
}

static bool accept_number(Cursor *cursor, const char *kind, int *number)
{
    const char *value = kind_at(cursor, 0, kind);
    if (value)
        *number = (int)g_ascii_strtoll(value, NULL, 10);
    return value && ++cursor->at;
}

/* The number from `least` to `most` that is followed by one of `endings`, or by nothing for NULL;
 * or 0. */
static int digits(const char *word, const char *endings, int least, int most)
{
    char *rest;
    gint64 number = g_ascii_isdigit(*word) ? g_ascii_strtoll(word, &rest, 10) : -1;
    return number >= least && number <= most && (endings ? iq_among(rest, endings) : !*rest)
               ? (int)number
               : 0;
}

static IqTimeUnit unit_at(const Cursor *cursor, int ahead)
{
    static const char *const names[IQ_UNITS] = {"",      "day",  "week",   "weekend",
                                                "month", "year", "century"};
    const char *name = kind_at(cursor, ahead, "unit");
    for (IqTimeUnit unit = IQ_DAY; name && unit < IQ_UNITS; unit++)
        if (g_str_equal(name, names[unit]))
            return unit;
    return IQ_NO_UNIT;
}

static bool shift_by(Cursor *cursor, int shift, IqTimeUnit unit, int words)
{
    cursor->expression->shift = shift;
    cursor->expression->is_shifted = true;
    cursor->expression->unit = unit;
    cursor->at += words;
    return true;
}

/* A number before a noun, as in "2000 Menschen", counts. */
static bool read_year(Cursor *cursor, bool is_expected)
{
    int year = digits(peek(cursor, 0), NULL, FIRST_YEAR, LAST_YEAR), next = cursor->at + 1;
    bool counts = year % 10 == 0 && next < cursor->end &&
                  iq_has_tag(cursor->parse, next, "NN ADJA") &&
                  !iq_has_form(cursor->parse, cursor->at - 1, "seit ab");
    if (!year || (!is_expected &&
                  (counts || iq_among(peek(cursor, 1), "euro dollar meter kilometer prozent"))))
        return false;
    cursor->expression->year = year;
    return ++cursor->at;
}

/* "des Jahres 2005" and "der vergangenen Woche", behind a smaller unit. */
static void read_larger_unit(Cursor *cursor, IqTimeUnit unit)
{
    int article = iq_among(peek(cursor, 0), "der des"), shift;
    Cursor ahead = *cursor;
    ahead.at += article;
    if (unit_at(&ahead, 1) == unit && accept_number(&ahead, "shift", &shift))
        shift_by(cursor, shift, unit, article + 2);
    else if (unit == IQ_YEAR &&
             (ahead.at += unit_at(&ahead, 0) == IQ_YEAR, read_year(&ahead, true)))
        cursor->at = ahead.at;
}

static bool read_numeric_date(Cursor *cursor)
{
    const char *word = peek(cursor, 0);
    char first[5], second[3], third[5] = "";
    int length = 0;
    bool is_iso = sscanf(word, "%4[0-9]-%2[0-9]-%2[0-9]%n", first, second, third, &length) == 3 &&
                  strlen(first) == 4;
    if (!is_iso &&
        (sscanf(word, "%2[0-9].%2[0-9].%n%4[0-9]%n", first, second, &length, third, &length) < 2 ||
         length == 0))
        return false;
    int year = digits(is_iso ? first : third, NULL, 0, LAST_YEAR);
    int month = digits(second, NULL, 1, 12), day = digits(is_iso ? third : first, NULL, 1, 31);
    if (word[length] || !month || !day)
        return false;
    cursor->expression->year =
        strlen(is_iso ? first : third) == 2 ? year + (year < 50 ? 2000 : 1900) : year;
    cursor->expression->month = month;
    cursor->expression->day = day;
    return ++cursor->at;
}

static bool read_date(Cursor *cursor)
{
    IqExpression *expression = cursor->expression;
    int day = digits(peek(cursor, 0), ".", 1, 31), holiday;
    if (read_numeric_date(cursor))
        return true;
    /* The first of "18. und 19. Dezember" takes the month of the second. */
    if (day && iq_among(peek(cursor, 1), "und bis - – / ,")) {
        IqExpression second = {0};
        Cursor ahead = {cursor->parse, cursor->words, cursor->at + 2, cursor->end, &second};
        accept(&ahead, "zum dem");
        if (!read_date(&ahead) || !second.day)
            return false;
        *expression = second;
        expression->day = day;
        return ++cursor->at;
    }
    if (accept_number(cursor, "holiday", &holiday)) {
        expression->month = holiday / 100;
        expression->day = holiday % 100;
    } else {
        bool is_name = !day && iq_among(peek(cursor, 0), "august") &&
                       iq_has_tag(cursor->parse, cursor->at + 1, "NE");
        if (!kind_at(cursor, day > 0, "month") || is_name)
            return false;
        cursor->at += day > 0;
        expression->day = day;
        accept_number(cursor, "month", &expression->month);
    }
    read_larger_unit(cursor, IQ_YEAR);
    return true;
}

/* Also "Montagabend". */
static bool read_weekday(Cursor *cursor)
{
    IqExpression *expression = cursor->expression;
    const char *word = peek(cursor, 0);
    const char *stem_end = strstr(word, "tag")    ? strstr(word, "tag") + strlen("tag")
                           : strstr(word, "woch") ? strstr(word, "woch") + strlen("woch")
                                                  : "";
    g_autofree char *stem = g_strndup(word, strlen(word) - strlen(stem_end));
    const char *weekday = iq_time_word(cursor->words, "weekday", stem),
               *part = iq_time_word(cursor->words, "part", stem_end);
    if (!weekday || (*stem_end && !part))
        return false;
    expression->weekday = *weekday - '0';
    g_strlcpy(expression->clock, part ? part : "", sizeof expression->clock);
    cursor->at++;
    Cursor ahead = *cursor;
    accept(&ahead, ", (");
    accept(&ahead, "dem den der");
    if (g_ascii_isdigit(*peek(&ahead, 0)) && read_date(&ahead))
        cursor->at = ahead.at;
    else
        read_larger_unit(cursor, IQ_WEEK);
    return true;
}

static bool read_part_of_day(Cursor *cursor)
{
    const char *part = kind_at(cursor, 0, "part");
    if (part)
        g_strlcpy(cursor->expression->clock, part, sizeof cursor->expression->clock);
    return part && ++cursor->at;
}

static bool read_clock(Cursor *cursor)
{
    const char *word = peek(cursor, 0), *separator = strpbrk(word, ".:");
    int hour = digits(word, separator ? ".* :*" : NULL, 0, 24),
        minute = separator ? digits(separator + 1, NULL, 0, 59) : 0;
    bool is_last = iq_among(peek(cursor, 1), "uhr");
    bool is_first = iq_among(peek(cursor, 1), "bis - – und") && iq_among(peek(cursor, 3), "uhr");
    if ((!hour && *word != '0') || (separator && strlen(separator) != 3) || !(is_last || is_first))
        return false;
    g_snprintf(cursor->expression->clock, sizeof cursor->expression->clock, "%02d:%02d", hour,
               minute);
    cursor->at += 1 + is_last;
    return true;
}

/* "gestern", "am gestrigen Montag" and "am Vortag". The noun "Morgen" is a part of the day. */
static bool read_named_day(Cursor *cursor)
{
    int shift;
    if (iq_among(peek(cursor, 0), "morgen") && iq_has_tag(cursor->parse, cursor->at, "NN"))
        return false;
    if (accept_number(cursor, "year", &shift))
        return shift_by(cursor, shift, IQ_YEAR, 0);
    cursor->expression->from_last = accept_number(cursor, "beside", &shift);
    if (!cursor->expression->from_last && !accept_number(cursor, "day", &shift))
        return false;
    return shift_by(cursor, shift, IQ_DAY,
                    kind_at(cursor, 0, "weekday") || unit_at(cursor, 0) == IQ_DAY);
}

static bool read_period(Cursor *cursor)
{
    IqExpression *expression = cursor->expression;
    const char *season = kind_at(cursor, 0, "season"), *period = kind_at(cursor, 1, "period");
    int number = digits(peek(cursor, 0), ".", 1, 4);
    if (period && (number ? ++cursor->at : accept_number(cursor, "ordinal", &number)))
        g_snprintf(expression->period, sizeof expression->period, "%s%d", period, number);
    else if (season)
        g_strlcpy(expression->period, season, sizeof expression->period);
    else
        return false;
    cursor->at++;
    read_larger_unit(cursor, IQ_YEAR);
    return true;
}

/* Decades and centuries, whose values are the digits that their years share. */
static bool read_era(Cursor *cursor)
{
    const char *word = peek(cursor, 0), *named = kind_at(cursor, 0, "decade");
    int century = unit_at(cursor, 1) == IQ_CENTURY ? digits(word, ".", 1, 30) : 0;
    int year = digits(word, "er er-jahre er-jahren ern", 10, LAST_YEAR);
    bool has_unit = unit_at(cursor, 1) == IQ_YEAR;
    if (named && (has_unit || g_str_has_suffix(word, "ern")))
        year = 10 * (*named - '0');
    if (!century && (!year || year % 10 != 0))
        return false;
    g_snprintf(cursor->expression->fixed, sizeof cursor->expression->fixed, "%02d",
               century ? century - 1 : (year < 100 ? 1900 + year : year) / 10);
    cursor->at += 1 + (century || has_unit);
    return true;
}

/* "vor drei Tagen" and "einen Tag zuvor". */
static bool read_distance(Cursor *cursor)
{
    int ago = iq_among(peek(cursor, 0), "vor"), count = digits(peek(cursor, ago), NULL, 1, 999);
    const char *named = kind_at(cursor, ago, "number");
    count = named ? digits(named, NULL, 1, 999) : count;
    int length = ago + (count > 0) + 1;
    IqTimeUnit unit = unit_at(cursor, length - 1);
    if (!unit || unit == IQ_WEEKEND)
        return false;
    if (ago)
        return count && shift_by(cursor, -count, unit, length);
    bool earlier = iq_among(peek(cursor, length), "zuvor vorher früher");
    if (!earlier && !iq_among(peek(cursor, length), "später darauf danach"))
        return false;
    cursor->expression->from_last = true;
    return shift_by(cursor, (earlier ? -1 : 1) * MAX(count, 1), unit, length + 1);
}

/* "Woche" and "Jahr" are dates only where other words fix them; their plurals are durations. */
static bool read_unit(Cursor *cursor, bool is_fixed)
{
    IqTimeUnit unit = unit_at(cursor, 0);
    Cursor ahead = *cursor;
    ahead.at++;
    if (unit == IQ_YEAR && read_year(&ahead, true))
        return (cursor->at = ahead.at);
    if (!unit || iq_among(peek(cursor, 0), "*en jahre tage monate jahrhunderte") ||
        (!is_fixed && unit != IQ_WEEKEND))
        return false;
    cursor->expression->unit = unit;
    cursor->expression->from_last = unit == IQ_DAY;
    return ++cursor->at;
}

static bool read_vague(Cursor *cursor)
{
    const char *value = kind_at(cursor, 0, "vague");
    if (value)
        g_strlcpy(cursor->expression->fixed, value, sizeof cursor->expression->fixed);
    return value && ++cursor->at;
}

int iq_expression_read(const IqParse *parse, const IqTimeWords *words, int begin,
                       IqExpression *expression)
{
    *expression = (IqExpression){0};
    Cursor cursor = {parse, words, begin, iq_sentence_of(parse, begin).end, expression};
    /* "jeden Montag" is no date. */
    if (iq_has_form(parse, begin - 1, "jede*"))
        return begin;
    bool has_edge = accept_number(&cursor, "edge", &(int){0});
    if (has_edge)
        accept(&cursor, "der des");
    expression->is_shifted = accept_number(&cursor, "shift", &expression->shift);
    if (read_weekday(&cursor) || read_named_day(&cursor)) {
        if (!*expression->clock && expression->unit != IQ_YEAR)
            read_part_of_day(&cursor);
        return cursor.at;
    }
    bool found = read_era(&cursor) || read_period(&cursor) || read_clock(&cursor) ||
                 read_date(&cursor) || read_distance(&cursor) ||
                 read_unit(&cursor, has_edge || expression->is_shifted) ||
                 read_year(&cursor, has_edge) || read_vague(&cursor) ||
                 (!iq_among(peek(&cursor, 0), "früh *s") && read_part_of_day(&cursor));
    return found ? cursor.at : begin;
}
