/* Keeps users' text text: in a table's cell, in markup and on a terminal. */
#pragma once

#include <stdbool.h>

/* The bytes of the control character at `text`, else 0. The separators of lines and paragraphs
 * count as such. */
static inline int iq_control_size(const char *text)
{
    const unsigned char *c = (const unsigned char *)text;
    if (c[0] < ' ' || c[0] == 0x7F)
        return 1;
    if (c[0] == 0xC2)
        return c[1] >= 0x80 && c[1] < 0xA0 ? 2 : 0;
    return c[0] == 0xE2 && c[1] == 0x80 && (c[2] == 0xA8 || c[2] == 0xA9) ? 3 : 0;
}

/* Valid UTF-8, with a space for each control character that is not among the `kept`. */
char *iq_printable(const char *text, const char *kept);

char *iq_markdown_escape(const char *text);
char *iq_latex_escape(const char *text);
/* For HTML and SVG. */
char *iq_markup_escape(const char *text);
/* An apostrophe keeps a spreadsheet from computing the cell, and with `guarded`, from converting
 * it. */
char *iq_csv_escape(const char *text, bool guarded);
