#include "base/escape.h"

#include <glib.h>

char *iq_markdown_escape(const char *text)
{
    GString *escaped = g_string_new(NULL);
    for (; *text; text++) {
        if (strchr("\\`*_[]<>|&~", *text))
            g_string_append_c(escaped, '\\');
        g_string_append_c(escaped, g_ascii_iscntrl(*text) ? ' ' : *text);
    }
    return g_string_free(escaped, FALSE);
}

char *iq_latex_escape(const char *text)
{
    static const char *const names[128] = {
        ['\\'] = "backslash", ['~'] = "asciitilde", ['^'] = "asciicircum",
        ['<'] = "less",       ['>'] = "greater",    ['|'] = "bar"};
    GString *escaped = g_string_new(NULL);
    for (; *text; text++)
        if ((guchar)*text < G_N_ELEMENTS(names) && names[(guchar)*text])
            g_string_append_printf(escaped, "\\text%s{}", names[(guchar)*text]);
        else if (strchr("#$%&_{}", *text))
            g_string_append_printf(escaped, "\\%c", *text);
        else if (strchr("[*", *text)) /* after a line's end, they would be its options */
            g_string_append_printf(escaped, "{%c}", *text);
        else
            g_string_append_c(escaped, g_ascii_iscntrl(*text) ? ' ' : *text);
    return g_string_free(escaped, FALSE);
}

char *iq_csv_escape(const char *text, bool guarded)
{
    char first = text[strspn(text, " \t\r\n")];
    guarded |= (first && strchr("=+-@", first)) || *text == '\t' || *text == '\r';
    GString *cell = g_string_append(g_string_new(guarded ? "'" : ""), text);
    if (strpbrk(text, "\",;\t\r\n")) {
        g_string_replace(cell, "\"", "\"\"", 0);
        g_string_append_c(g_string_prepend_c(cell, '"'), '"');
    }
    return g_string_free(cell, FALSE);
}
