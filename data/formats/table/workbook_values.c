#include "data/formats/table/workbook_values.h"

#include <math.h>

enum {
    ESCAPE_SIZE = sizeof "_x000D_" - 1,
    SECONDS_A_DAY = 24 * 60 * 60,
    /* The number of 1 January 1970 in either system. */
    UNIX_DAY_1900 = 25569,
    UNIX_DAY_1904 = 24107,
    LAST_DAY = 2958465,
};

static bool is_escape(const char *c)
{
    return g_str_has_prefix(c, "_x") && g_ascii_isxdigit(c[2]) && g_ascii_isxdigit(c[3]) &&
           g_ascii_isxdigit(c[4]) && g_ascii_isxdigit(c[5]) && c[6] == '_';
}

char *iq_xlsx_unescape(const char *text)
{
    GString *plain = g_string_new(NULL);
    while (*text) {
        gunichar c = *text == '_' && is_escape(text) ? g_ascii_strtoull(text + 2, NULL, 16) : 0;
        if (c && g_unichar_validate(c)) {
            g_string_append_unichar(plain, c);
            text += ESCAPE_SIZE;
        } else {
            g_string_append_c(plain, *text++);
        }
    }
    return g_string_free(plain, FALSE);
}

char *iq_xlsx_escape(const char *text)
{
    GString *escaped = g_string_new(NULL);
    for (; *text; text = g_utf8_next_char(text)) {
        gunichar c = g_utf8_get_char(text);
        if ((c < ' ' && c != '\t' && c != '\n') || c == 0xFFFE || c == 0xFFFF ||
            (c == '_' && is_escape(text)))
            g_string_append_printf(escaped, "_x%04X_", c);
        else
            g_string_append_unichar(escaped, c);
    }
    return g_string_free(escaped, FALSE);
}

bool iq_xlsx_is_date_format(int id, const char *code)
{
    if (!code)
        return (id >= 14 && id <= 22) || id == 45 || id == 47;
    /* A letter for a part of a date, outside of literal text, colours and durations. */
    return g_regex_match_simple("^(?:\"[^\"]*\"|\\[[^]hms][^]]*\\]|[\\\\_*].|[^\"[])*?[dmyhs]",
                                code, G_REGEX_CASELESS, 0);
}

cJSON *iq_xlsx_date(const char *days, bool from_1904)
{
    double number = g_ascii_strtod(days, NULL);
    if (!iq_is_json_number(days) || number < 0 || number > LAST_DAY)
        return iq_xlsx_number(days);
    gint64 seconds =
        llround((number - (from_1904 ? UNIX_DAY_1904 : UNIX_DAY_1900)) * SECONDS_A_DAY);
    g_autoptr(GDateTime) time = g_date_time_new_from_unix_utc(seconds);
    g_autofree char *text = time
                                ? g_date_time_format(time, number < 1                     ? "%T"
                                                           : seconds % SECONDS_A_DAY == 0 ? "%F"
                                                                                          : "%F %T")
                                : NULL;
    return text ? cJSON_CreateString(text) : iq_xlsx_number(days);
}

/* Excel stores 1.1 as 1.1000000000000001, and shows 15 digits. */
cJSON *iq_xlsx_number(const char *digits)
{
    char shown[G_ASCII_DTOSTR_BUF_SIZE];
    if (!iq_is_json_number(digits))
        return cJSON_CreateString(digits);
    double number = g_ascii_strtod(digits, NULL);
    if (!strchr(digits, '.') || !isfinite(number))
        return iq_json_number_new(digits);
    g_ascii_formatd(shown, sizeof shown, "%.15g", number);
    return iq_json_number_new(g_ascii_strtod(shown, NULL) == number ? shown : digits);
}
