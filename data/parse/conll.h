/* Streams the parses of CoNLL files: CoNLL-U, CoNLL-X with coreference, CoNLL-2012, DIRNDL. */
#pragma once

#include "data/parse/parse.h"

#include <stdio.h>

/* All zero is the default. */
typedef struct {
    const char *columns; /* their names; by default, their number tells the layout */
    const char *encoding;
    bool only_chains; /* reads the last column, whatever the others are */
} IqConllOptions;

typedef struct IqConll IqConll;

/* `paths` ends with NULL; each is a file, a folder or "-". The encoding is lent. */
IqConll *iq_conll_open(const char *const *paths, IqConllOptions options, GError **error);
void iq_conll_free(IqConll *conll);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(IqConll, iq_conll_free)

/* Sets `*parse` to the next one, or to NULL at the end. After a failure, the next call goes on
 * behind the bad document. */
bool iq_conll_next(IqConll *conll, IqParse **parse, GError **error);
/* All parses, of which there must be one or more. */
GPtrArray *iq_conll_load(const char *const *paths, IqConllOptions options, GError **error);
bool iq_is_conll_file(const char *path);

/* Writes a parse's own columns, and `mentions` as the last. The caller checks the stream. */
void iq_conll_write(const IqParse *parse, const GArray *mentions, FILE *stream);
