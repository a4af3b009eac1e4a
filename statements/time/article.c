#include "statements/time/expression.h"

static int group_number(const GMatchInfo *match, const char *name, const IqTimeWords *words)
{
    g_autofree char *text = g_match_info_fetch_named(match, name);
    const char *month = iq_time_word(words, "month", text);
    return (int)g_ascii_strtoll(month ? month : text, NULL, 10);
}

/* 03/04/2015 could be in March or in April, and is not read. */
static GDate find_date(const char *text, const IqTimeWords *words)
{
    g_autoptr(GRegex) pattern =
        g_regex_new("(?<![0-9])(?:(?<y>[0-9]{4})[-/](?<m>[0-9]{1,2})[-/](?<d>[0-9]{1,2})"
                    "|(?<d>[0-9]{1,2})\\. ?(?:(?<m>[0-9]{1,2})\\.|(?<m>\\pL+\\.?)) ?(?<y>[0-9]{4})"
                    "|^(?<y>[0-9]{4})(?<m>[0-9]{2})(?<d>[0-9]{2})$)(?![0-9])",
                    G_REGEX_DUPNAMES, 0, NULL);
    g_autofree char *lower = g_utf8_strdown(text, -1);
    g_autoptr(GMatchInfo) match = NULL;
    GDate date = {0};
    for (g_regex_match(pattern, lower, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        int day = group_number(match, "d", words), month = group_number(match, "m", words),
            year = group_number(match, "y", words);
        if (g_date_valid_dmy(day, month, year))
            g_date_set_dmy(&date, day, month, year);
    }
    return date;
}

GDate iq_article_date(const IqDocument *document, const char *field, const IqTimeWords *words)
{
    const cJSON *value = NULL;
    for (const char *const *name =
             (const char *[]){field ? field : "date", field ? NULL : "datum", "published", NULL};
         *name && !value; name++)
        value = cJSON_GetObjectItem(document->extra, *name);
    g_autofree char *text = !value || cJSON_IsNull(value) ? g_strdup("")
                            : cJSON_IsString(value)       ? g_strdup(value->valuestring)
                                                          : iq_json_line(value);
    GDate date = find_date(*g_strstrip(text) ? text : document->name, words);
    if (*text && !g_date_valid(&date))
        g_warning("%s: \"%s\" is no date such as 2015-03-24 or 24.03.2015", document->origin, text);
    if (field && !value)
        g_warning("%s: there is no field \"%s\"", document->origin, field);
    return date;
}
