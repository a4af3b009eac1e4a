/* Tells what inquit has written from what a user would not want to lose. */
#pragma once

#include <stdbool.h>

/* Whether a file is empty, or opens as one of those that -o has ever written. */
bool is_own_file(const char *path);
