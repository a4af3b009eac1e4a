/* JSON as users' programs write it. A mended copy keeps every offset, so errors keep their place.
 */
#include "base/json.h"

enum {
    ESCAPE_SIZE = sizeof "\\ud83d" - 1,
    EXACT_DIGITS = 15, /* of a whole number, in a double */
};

static void overwrite(char *place, const char *text)
{
    for (; *text; text++)
        *place++ = *text;
}

/* `kinds` are the second hex digits of the wanted half. */
static bool is_surrogate(const char *c, const char *kinds)
{
    return c[0] == '\\' && c[1] == 'u' && g_ascii_tolower(c[2]) == 'd' && c[3] &&
           strchr(kinds, g_ascii_tolower(c[3])) && g_ascii_isxdigit(c[4]) && g_ascii_isxdigit(c[5]);
}

/* From just inside a string to its closing mark, or the end of the text. */
static char *mend_string(char *c)
{
    while (*(c += strcspn(c, "\"\\")) == '\\') {
        if (is_surrogate(c, "89ab") && is_surrogate(c + ESCAPE_SIZE, "cdef"))
            c += ESCAPE_SIZE;
        else if (is_surrogate(c, "89abcdef"))
            overwrite(c, "\\ufffd");
        c += c[1] ? 2 : 1;
    }
    return c;
}

static void mend(char *c)
{
    for (; *(c += strcspn(c, "\"NI")); c += *c != '\0')
        if (*c == '"')
            c = mend_string(c + 1);
        else if (g_str_has_prefix(c, "NaN"))
            overwrite(c, "0  ");
        else if (g_str_has_prefix(c, "Infinity"))
            overwrite(c, "1e999   ");
}

static bool is_short_integer(const char *digits, size_t size)
{
    return size <= EXACT_DIGITS && strspn(digits, G_CSET_DIGITS) == size;
}

bool iq_is_json_number(const char *c)
{
    c += *c == '-';
    size_t digits = strspn(c, G_CSET_DIGITS);
    if (digits == 0 || (digits > 1 && *c == '0'))
        return false;
    c += digits;
    if (*c == '.' && g_ascii_isdigit(c[1]))
        c += 1 + strspn(c + 1, G_CSET_DIGITS);
    if (g_ascii_tolower(*c) != 'e')
        return !*c;
    c += 1 + (c[1] == '+' || c[1] == '-');
    return *c && !c[strspn(c, G_CSET_DIGITS)];
}

cJSON *iq_json_number_new(const char *digits)
{
    cJSON *number = cJSON_CreateNumber(g_ascii_strtod(digits, NULL));
    number->valuestring = g_strdup(digits);
    return number;
}

typedef struct {
    const char *original;
    char *mended, *next;
} Numbers;

/* The numbers of a tree are in the order of those in its text. */
static void restore_numbers(cJSON *item, Numbers *numbers)
{
    for (cJSON *child = item->child; child; child = child->next)
        restore_numbers(child, numbers);
    if (!cJSON_IsNumber(item))
        return;
    char *c = numbers->next;
    while (*(c += strcspn(c, "\"-" G_CSET_DIGITS)) == '"')
        c = mend_string(c + 1) + 1;
    size_t size = strspn(c, G_CSET_DIGITS "+-.eE");
    numbers->next = c + size;
    if (numbers->original[c - numbers->mended + (*c == '-')] == 'N') {
        item->type = cJSON_NULL;
    } else if (!is_short_integer(c, size)) {
        g_autofree char *digits = g_strndup(c, size);
        item->valuestring = iq_is_json_number(digits) ? g_steal_pointer(&digits) : NULL;
    }
}

cJSON *iq_json_parse_data(const char *text, size_t size, const char *origin, int first_line,
                          GError **error)
{
    g_autofree char *mended = g_strndup(text, size);
    mend(mended);
    cJSON *json = iq_json_parse(mended, size, origin, first_line, error);
    if (json)
        restore_numbers(json, &(Numbers){text, mended, mended});
    return json;
}
