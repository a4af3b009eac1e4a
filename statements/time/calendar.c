/* Gives each expression its value, from the article's date and the tense around it. */
#include "statements/time/expression.h"

enum {
    WEEK = 7,
    MONTHS = 12
};

typedef struct {
    GDate today, last; /* the latter is the last day mentioned */
    int direction;     /* -1 for the past, 1 for the future */
} Context;

static int tense_direction(const IqParse *parse, int word)
{
    IqRange sentence = iq_sentence_of(parse, word);
    int verb = word;
    while (verb != IQ_NO_WORD && iq_finite_verb(parse, verb) == IQ_NO_WORD)
        verb = iq_word(parse, verb)->head;
    for (int w = sentence.begin; verb == IQ_NO_WORD && w < sentence.end; w++)
        verb = iq_has_tag(parse, w, "*FIN") ? w : IQ_NO_WORD;
    if (verb == IQ_NO_WORD)
        return 1;
    int finite = iq_finite_verb(parse, verb);
    bool is_perfect = iq_has_tag(parse, verb, "*PP") && iq_has_lemma(parse, finite, "haben sein");
    return is_perfect || ((iq_word(parse, finite)->morphology & IQ_PAST) &&
                          !iq_has_tag(parse, finite, "VM*"))
               ? -1
               : 1;
}

/* Past the ends of GDate's calendar, the date becomes invalid. */
static void move(GDate *date, int count, IqTimeUnit unit)
{
    static const int days[IQ_UNITS] = {[IQ_DAY] = 1, [IQ_WEEK] = WEEK, [IQ_WEEKEND] = WEEK};
    static const int months[IQ_UNITS] = {
        [IQ_MONTH] = 1, [IQ_YEAR] = MONTHS, [IQ_CENTURY] = 100 * MONTHS};
    if (!g_date_valid(date))
        return;
    int year = g_date_get_year(date) + count * months[unit] / MONTHS + count * days[unit] / 365;
    if (year < 3 || year > 9997) {
        g_date_clear(date, 1);
        return;
    }
    (count < 0 ? g_date_subtract_days : g_date_add_days)(date, abs(count) * days[unit]);
    (count < 0 ? g_date_subtract_months : g_date_add_months)(date, abs(count) * months[unit]);
}

/* The steps from `now` to the nearest `wanted` in a cycle. "Last" and "next" never mean this one.
 */
static int steps_to(int wanted, int now, int cycle, const IqExpression *expression, int direction)
{
    int steps = wanted - now;
    if (expression->is_shifted && (expression->unit || expression->shift == 0))
        return steps;
    if (expression->is_shifted)
        direction = expression->shift;
    if (steps * direction < 0 || (steps == 0 && expression->is_shifted))
        steps += direction < 0 ? -cycle : cycle;
    return steps;
}

static int period_month(const char *period)
{
    static const char *const periods[] = {"WI Q1", "SP H1", "Q2", "SU", "Q3 H2", "FA", "Q4"};
    static const int months[] = {1, 4, 5, 7, 8, 10, 11};
    for (size_t p = 0; p < G_N_ELEMENTS(periods); p++)
        if (iq_among(period, periods[p]))
            return months[p];
    return 0;
}

/* The year of a month, day or period that names none; or 0. */
static int choose_year(const IqExpression *expression, GDate date, int direction)
{
    enum {
        FARTHEST_AHEAD = 8, /* months; a present tense also tells of the recent past */
    };
    if (!g_date_valid(&date))
        return 0;
    int month = expression->month ? expression->month : period_month(expression->period),
        now = g_date_get_month(&date);
    int steps = steps_to(month, now, MONTHS, expression, direction);
    if (!expression->is_shifted && steps > FARTHEST_AHEAD)
        steps -= MONTHS;
    return g_date_get_year(&date) + (now + steps - month) / MONTHS;
}

static void write_named(const IqExpression *expression, GDate date, Context *context,
                        GString *value)
{
    int year =
        expression->year ? expression->year : choose_year(expression, date, context->direction);
    g_string_printf(value, year ? "%04d" : "XXXX", year);
    if (*expression->period)
        g_string_append_printf(value, "-%s", expression->period);
    if (expression->month)
        g_string_append_printf(value, "-%02d", expression->month);
    if (expression->day && g_date_valid_dmy(expression->day, expression->month, year ? year : 2000))
        g_string_append_printf(value, "-%02d", expression->day);
    if (g_date_valid_dmy(expression->day, expression->month, year))
        g_date_set_dmy(&context->last, expression->day, expression->month, year);
}

static void write_relative(const IqExpression *expression, GDate date, Context *context,
                           GString *value)
{
    static const char *const formats[IQ_UNITS][2] = {[IQ_DAY] = {"%Y-%m-%d", "XXXX-XX-XX"},
                                                     [IQ_WEEK] = {"%G-W%V", "XXXX-WXX"},
                                                     [IQ_WEEKEND] = {"%G-W%V-WE", "XXXX-WXX-WE"},
                                                     [IQ_MONTH] = {"%Y-%m", "XXXX-XX"},
                                                     [IQ_YEAR] = {"%Y", "XXXX"},
                                                     [IQ_CENTURY] = {"%C", "XX"}};
    IqTimeUnit unit = expression->weekday || !expression->unit ? IQ_DAY : expression->unit;
    int weekday = g_date_valid(&date) ? (int)g_date_get_weekday(&date) : 0;
    if (expression->weekday)
        move(&date, steps_to(expression->weekday, weekday, WEEK, expression, context->direction),
             IQ_DAY);
    if (unit == IQ_WEEKEND && !expression->is_shifted && context->direction < 0 &&
        weekday < G_DATE_SATURDAY)
        move(&date, -1, IQ_WEEK);
    char text[sizeof(IqTime){0}.value];
    g_string_assign(value, g_date_valid(&date) &&
                                   g_date_strftime(text, sizeof text, formats[unit][0], &date)
                               ? text
                               : formats[unit][1]);
    if (unit == IQ_DAY)
        context->last = date;
}

static void write_value(const IqExpression *expression, Context *context, GString *value)
{
    bool is_named = expression->year || expression->month || *expression->period;
    bool names_day = is_named || expression->weekday || expression->unit;
    GDate date = expression->from_last || !names_day ? context->last : context->today;
    move(&date, expression->shift, expression->unit);
    if (*expression->fixed)
        g_string_assign(value, expression->fixed);
    else
        (is_named ? write_named : write_relative)(expression, date, context, value);
    if (*expression->clock)
        g_string_append_printf(value, "T%s", expression->clock);
}

GArray *iq_times_find(const IqParse *parse, const IqTimeWords *words, const GDate *today,
                      bool all_past)
{
    GArray *times = g_array_new(FALSE, FALSE, sizeof(IqTime));
    g_autoptr(GString) value = g_string_new(NULL);
    Context context = {*today, *today};
    for (int w = 0; w < iq_len(parse->words); w++) {
        IqExpression expression;
        IqTime time = {{w, iq_expression_read(parse, words, w, &expression)}};
        if (time.tokens.end == w)
            continue;
        context.direction = all_past ? -1 : tense_direction(parse, w);
        write_value(&expression, &context, value);
        g_strlcpy(time.value, value->str, sizeof time.value);
        g_array_append_val(times, time);
        w = time.tokens.end - 1;
    }
    return times;
}
