#include "data/subword/characters.h"

enum {
    DOTTED_CAPITAL_I = 0x130,
    COMBINING_DOT = 0x307,
    REPLACEMENT_CHARACTER = 0xFFFD
};

static bool is_space(gunichar c)
{
    return c == '\t' || c == '\n' || c == '\r' || (g_unichar_isspace(c) && !g_unichar_iscntrl(c));
}

static bool is_dropped(IqBertCleaning options, gunichar c)
{
    GUnicodeType type = g_unichar_type(c);
    return c == REPLACEMENT_CHARACTER || type == G_UNICODE_CONTROL || type == G_UNICODE_FORMAT ||
           type == G_UNICODE_PRIVATE_USE ||
           (options.strip_accents && type == G_UNICODE_NON_SPACING_MARK);
}

static bool is_ideograph(gunichar c)
{
    static const gunichar blocks[][2] = {{0x3400, 0x4DBF},   {0x4E00, 0x9FFF},   {0xF900, 0xFAFF},
                                         {0x20000, 0x2A6DF}, {0x2A700, 0x2B81F}, {0x2B920, 0x2CEAF},
                                         {0x2F800, 0x2FA1F}};
    for (size_t i = 0; i < G_N_ELEMENTS(blocks); i++)
        if (c >= blocks[i][0] && c <= blocks[i][1])
            return true;
    return false;
}

char *iq_bert_clean(IqBertCleaning options, const char *text)
{
    g_autofree char *decomposed =
        options.strip_accents ? g_utf8_normalize(text, -1, G_NORMALIZE_NFD) : NULL;
    GString *clean = g_string_new(NULL);
    for (const char *at = decomposed ? decomposed : text; *at; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        if (is_space(c))
            g_string_append_c(clean, ' ');
        else if (options.isolate_ideographs && is_ideograph(c))
            g_string_append_printf(clean, " %.*s ", (int)(g_utf8_next_char(at) - at), at);
        else if (!is_dropped(options, c))
            g_string_append_unichar(clean, options.lower_case ? g_unichar_tolower(c) : c);
        if (c == DOTTED_CAPITAL_I && options.lower_case && options.keeps_dot)
            g_string_append_unichar(clean, COMBINING_DOT);
    }
    return g_string_free(clean, FALSE);
}
