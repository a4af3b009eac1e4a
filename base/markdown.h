/* Keeps users' labels text in a Markdown table. */
#pragma once

char *iq_markdown_escape(const char *text);
