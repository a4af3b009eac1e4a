/* Writes .gz files. */
#pragma once

#include <stdio.h>

/* A stream that packs into `target`, which it borrows. After each flush the target is a whole file,
 * which can be cut back to there and continued. */
FILE *iq_gzip_stream(FILE *target);
