/* One HTML page that needs no other file. It holds each document as JSON, and its script draws
 * them. */
#pragma once

#include "data/document.h"

#include <stdio.h>

/* Whether `html` opens as these pages do. */
bool iq_is_own_page(const char *html);

void iq_page_begin(FILE *stream);
/* In place of documents: IqSpeaker, with the `counts` that results.js describes. */
void iq_page_add_counts(FILE *stream, const GPtrArray *speakers, const cJSON *counts);
/* Shows `predicted` groups beside those of `gold`. */
void iq_page_add_comparison(FILE *stream, const IqDocument *gold, const GPtrArray *predicted,
                            double f1);
void iq_page_end(FILE *stream);
