#include "data/date.h"

#include "data/formats/record.h"

#include <math.h>

enum {
    CENTURY = 100,
    FIRST_SHORT_YEAR = 1969, /* as in POSIX, 69 is 1969 and 68 is 2068 */
    MONTHS = 12,
    MOST_MONTH_NAMES = 6
};

static const char *const month_names[MONTHS][MOST_MONTH_NAMES + 1] = {
    {"januar", "jänner", "january", "jan", "jän"},
    {"februar", "feber", "february", "feb", "febr"},
    {"märz", "maerz", "march", "mär", "mar", "mrz"},
    {"april", "apr"},
    {"mai", "may"},
    {"juni", "june", "jun"},
    {"juli", "july", "jul"},
    {"august", "aug"},
    {"september", "sep", "sept"},
    {"oktober", "october", "okt", "oct"},
    {"november", "nov"},
    {"dezember", "december", "dez", "dec"},
};

#define DAY "(?<d>[0-9]{1,2})"
#define MONTH "(?<m>[0-9]{1,2})"
#define YEAR "(?<y>[0-9]{4})"
#define SHORT_YEAR "(?<y>[0-9]{2})"
#define NAMED_MONTH "(?<m>\\pL+)\\.?"
#define ORDINAL DAY "(?:\\.|st|nd|rd|th)?"
#define CLOCK "[0-9]{1,2}:[0-9:]+"
#define WHOLE(pattern) "(?<![0-9])" pattern "(?![0-9])"

typedef struct {
    const char *pattern; /* for lower case */
    bool in_names;       /* where other numbers could pass for a date, only a field may hold it */
    bool either_order;   /* of day and month */
} Form;

/* The surest first. */
static const Form forms[] = {
    {WHOLE(YEAR "[-/]" MONTH "[-/]" DAY), true},
    {WHOLE(DAY "\\. ?" MONTH "\\. ?" YEAR), true},
    {WHOLE(DAY "\\. ?" NAMED_MONTH " ?" YEAR), true},
    {"^" YEAR "(?<m>[0-9]{2})(?<d>[0-9]{2})$", true},
    {WHOLE(YEAR "\\." MONTH "\\." DAY)},
    {WHOLE(ORDINAL "[ -]?(?:of )?" NAMED_MONTH ",?[ -]?" YEAR)},
    {WHOLE(NAMED_MONTH " +" ORDINAL ",? (?:" CLOCK " (?:\\S+ )?)?" YEAR)},
    {WHOLE(DAY "[ -]" NAMED_MONTH "[ -]" SHORT_YEAR "(?= " CLOCK "|$)")},
    {WHOLE(DAY "[-/]" MONTH "[-/]" YEAR), .either_order = true},
    {"^[^0-9]*" DAY "\\." MONTH "\\." SHORT_YEAR "(?![0-9])"},
    {"^(?=19|20)" YEAR "(?<m>[0-9]{2})(?<d>[0-9]{2})(?:t.*|(?:[0-9]{2}){0,3}(?:\\.0)?)$"},
};

static const GRegex *pattern_of(size_t form)
{
    static GRegex *patterns[G_N_ELEMENTS(forms)];
    if (g_once_init_enter(&patterns[form]))
        g_once_init_leave(&patterns[form], g_regex_new(forms[form].pattern, 0, 0, NULL));
    return patterns[form];
}

static int group_number(const GMatchInfo *match, const char *name)
{
    g_autofree char *text = g_match_info_fetch_named(match, name);
    return (int)g_ascii_strtoll(text, NULL, 10);
}

static int read_month(const GMatchInfo *match)
{
    g_autofree char *text = g_match_info_fetch_named(match, "m");
    for (int m = 0; m < MONTHS; m++)
        if (g_strv_contains(month_names[m], text))
            return m + 1;
    return (int)g_ascii_strtoll(text, NULL, 10);
}

static int read_year(const GMatchInfo *match)
{
    g_autofree char *digits = g_match_info_fetch_named(match, "y");
    int year = group_number(match, "y");
    return strlen(digits) > 2
               ? year
               : FIRST_SHORT_YEAR + (year + CENTURY - FIRST_SHORT_YEAR % CENTURY) % CENTURY;
}

/* The last valid date of this form. 03/04/2015 could be in March or in April, and is not read. */
static GDate find_form(const char *text, size_t form, bool *ambiguous)
{
    g_autoptr(GMatchInfo) match = NULL;
    GDate date = {0};
    for (g_regex_match(pattern_of(form), text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        int first = group_number(match, "d"), second = read_month(match);
        bool swapped = forms[form].either_order && second > MONTHS;
        int day = swapped ? second : first, month = swapped ? first : second;
        if (!g_date_valid_dmy(day, month, read_year(match)))
            continue;
        if (forms[form].either_order && day <= MONTHS && day != month)
            *ambiguous = true;
        else
            g_date_set_dmy(&date, day, month, read_year(match));
    }
    return date;
}

/* Seconds since 1970, or their thousandths, millionths or billionths, as the length tells. */
static GDate read_epoch(const char *text)
{
    enum {
        FEWEST_DIGITS = 9, /* from 1973 on */
        MOST_DIGITS = 19,
        DIGITS_PER_UNIT = 3
    };
    GDate date = {0};
    size_t digits = strspn(text, G_CSET_DIGITS);
    const char *rest = text + digits + (text[digits] == '.');
    if (digits < FEWEST_DIGITS || digits > MOST_DIGITS || rest[strspn(rest, G_CSET_DIGITS)] ||
        digits % DIGITS_PER_UNIT == 2)
        return date;
    g_autofree char *seconds = g_strndup(text, FEWEST_DIGITS + digits % DIGITS_PER_UNIT);
    g_autoptr(GDateTime) time = g_date_time_new_from_unix_utc(g_ascii_strtoll(seconds, NULL, 10));
    g_date_set_dmy(&date, g_date_time_get_day_of_month(time), g_date_time_get_month(time),
                   g_date_time_get_year(time));
    return date;
}

static GDate find_date(const char *text, bool is_name, bool *ambiguous)
{
    g_autofree char *lower = g_utf8_strdown(text, -1);
    g_autofree char *plain = g_utf8_normalize(lower, -1, G_NORMALIZE_NFKC);
    GDate date = {0};
    for (size_t f = 0; f < G_N_ELEMENTS(forms) && !g_date_valid(&date); f++)
        if (forms[f].in_names || !is_name)
            date = find_form(plain, f, ambiguous);
    return g_date_valid(&date) || is_name ? date : read_epoch(plain);
}

/* A number is written out in full, whatever its notation was. */
static char *spell_value(const cJSON *value)
{
    if (!value || cJSON_IsNull(value))
        return g_strdup("");
    if (cJSON_IsString(value))
        return g_strstrip(g_strdup(value->valuestring));
    g_autofree char *json = iq_json_line(value);
    return g_ascii_isdigit(*json) ? g_strdup_printf("%.0f", trunc(g_ascii_strtod(json, NULL)))
                                  : g_steal_pointer(&json);
}

GDate iq_article_date_or_doubt(const IqDocument *document, const char *field, GError **doubt)
{
    const cJSON *value = NULL;
    for (const char *const *name =
             (const char *[]){field ? field : "date", field ? NULL : "datum", "published", NULL};
         *name && !value; name++)
        value = iq_record_field(document->extra, *name);
    g_autofree char *text = spell_value(value);
    bool ambiguous = false;
    GDate date = find_date(*text ? text : document->name, !*text, &ambiguous);
    if (*text && !g_date_valid(&date))
        iq_fail_input(
            doubt, "%s: \"%s\" %s such as 2015-03-24 or 24.03.2015", document->origin, text,
            ambiguous ? "could give the day or the month first, and is not used; write a date"
                      : "is no date");
    if (field && !value)
        iq_fail_input(doubt, "%s: there is no field \"%s\"", document->origin, field);
    return date;
}

GDate iq_article_date(const IqDocument *document, const char *field)
{
    g_autoptr(GError) doubt = NULL;
    GDate date = iq_article_date_or_doubt(document, field, &doubt);
    if (doubt)
        g_warning("%s", doubt->message);
    return date;
}
