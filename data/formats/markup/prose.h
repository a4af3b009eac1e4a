/* The running text of marked-up documents: what a reader sees, with an empty line between blocks.
 */
#pragma once

#include "data/formats/markup/xml.h"

typedef enum {
    IQ_INLINE,
    IQ_OMITTED,
    IQ_BLOCK,
    IQ_PREFORMATTED, /* a block that keeps its white space */
    IQ_LINE,
    IQ_JOINT,  /* inside a word: the white space around it is none */
    IQ_QUOTED, /* shown between quotation marks */
} IqLayout;

typedef IqLayout IqLayoutOf(const xmlNode *element);

/* The text below `root`, which may be NULL. `name` is the file's, for messages. */
char *iq_prose(const xmlNode *root, IqLayoutOf *layout_of, const char *name, GError **error);

/* Whether the element is among `names`, which has a space before and after each. */
bool iq_is_among(const xmlNode *element, const char *names);
