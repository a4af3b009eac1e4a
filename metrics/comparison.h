/* A page that shows gold beside predicted groups, the worst documents first. */
#pragma once

#include "base/error.h"

#include <stdio.h>

/* The caller checks the stream. */
bool iq_comparison_write(const GPtrArray *gold, const GPtrArray *predicted, FILE *stream,
                         GError **error);
