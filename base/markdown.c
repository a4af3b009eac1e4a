#include "base/markdown.h"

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
