/* The rules know the German tag set STTS. Other tags are translated, as far as the rules need. */
#pragma once

#include <stdbool.h>

/* `tag` is in upper case. */
bool iq_is_stts(const char *tag);
/* Each gives back a tag that it does not know. */
const char *iq_tag_from_universal(const char *upos, const char *features);
const char *iq_tag_from_penn(const char *tag);
