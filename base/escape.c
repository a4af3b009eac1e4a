#include "base/escape.h"

#include <glib.h>

char *iq_printable(const char *text, const char *kept)
{
    char *printable = g_utf8_make_valid(text, -1), *end = printable;
    for (const char *c = printable; *c;) {
        int control = strchr(kept, *c) ? 0 : iq_control_size(c);
        *end++ = (char)(control ? ' ' : *c);
        c += MAX(control, 1);
    }
    *end = '\0';
    return printable;
}

char *iq_markdown_escape(const char *text)
{
    g_autofree char *printable = iq_printable(text, "");
    GString *escaped = g_string_new(NULL);
    for (text = printable; *text; text++) {
        if (strchr("\\`*_[]<>|&~", *text))
            g_string_append_c(escaped, '\\');
        g_string_append_c(escaped, *text);
    }
    return g_string_free(escaped, FALSE);
}

char *iq_latex_escape(const char *text)
{
    static const char *const names[128] = {
        ['\\'] = "backslash", ['~'] = "asciitilde", ['^'] = "asciicircum",
        ['<'] = "less",       ['>'] = "greater",    ['|'] = "bar"};
    g_autofree char *printable = iq_printable(text, "");
    GString *escaped = g_string_new(NULL);
    for (text = printable; *text; text++)
        if ((guchar)*text < G_N_ELEMENTS(names) && names[(guchar)*text])
            g_string_append_printf(escaped, "\\text%s{}", names[(guchar)*text]);
        else if (strchr("#$%&_{}", *text))
            g_string_append_printf(escaped, "\\%c", *text);
        else if (strchr("[*", *text)) /* after a line's end, they would be its options */
            g_string_append_printf(escaped, "{%c}", *text);
        else
            g_string_append_c(escaped, *text);
    return g_string_free(escaped, FALSE);
}

char *iq_markup_escape(const char *text)
{
    g_autofree char *printable = iq_printable(text, "\n");
    return g_markup_escape_text(printable, -1);
}

char *iq_csv_escape(const char *text, bool guarded)
{
    char first = text[strspn(text, " \t\r\n")];
    guarded |= (first && strchr("=+-@", first)) || *text == '\t' || *text == '\r';
    bool is_quoted = strpbrk(text, "\",;\t\r\n") != NULL;
    GString *cell = g_string_append(g_string_new(is_quoted ? "\"" : ""), guarded ? "'" : "");
    for (; *text; text++) {
        if (*text == '"')
            g_string_append_c(cell, '"');
        g_string_append_c(cell, *text);
    }
    g_string_append(cell, is_quoted ? "\"" : "");
    return g_string_free(cell, FALSE);
}
