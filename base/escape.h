/* Keeps users' text text, in a table's cell. */
#pragma once

#include <stdbool.h>

char *iq_markdown_escape(const char *text);
char *iq_latex_escape(const char *text);
/* An apostrophe keeps a spreadsheet from computing the cell, and with `guarded`, from converting
 * it. */
char *iq_csv_escape(const char *text, bool guarded);
