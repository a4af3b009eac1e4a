/* A text with its tokens, sentences and groups. */
#pragma once

#include "base/json.h"
#include "data/group.h"
#include "data/spelling.h"

#define IQ_LANGUAGE_KEY "language"
#define IQ_ENTITIES_KEY "namedEntities"
/* The label of a quote's further spans, in a tool whose spans have no gaps. */
#define IQ_QUOTE_CONTINUED "quote continued"

enum {
    IQ_DOCUMENT_MAX_MIB = 16,
    IQ_DOCUMENT_MAX_BYTES = IQ_DOCUMENT_MAX_MIB << 20,
};

typedef struct {
    const char *text;
    const char *spelling; /* what a model reads; see iq_spell */
    IqRange characters;   /* code points into the document's text */
    IqRange bytes;
} IqToken;

typedef struct {
    char *name;
    char *origin;         /* file and line, for messages */
    char *text;           /* NULL in a file of bare predictions, which then has no tokens either */
    const char *language; /* as "de", interned; NULL if it is not known */
    GArray *tokens;       /* IqToken, in text order */
    GArray *sentences;    /* IqRange of tokens; together they hold each token once */
    GPtrArray *groups;    /* IqGroup */
    GPtrArray *entities;  /* IqEntity, by first mention; NULL where nobody has looked for names */
    GArray *token_scores; /* from a tagger, else NULL: float, how surely each token is quoted; NaN
                             if it was not asked */
    bool annotated;       /* whether the file listed groups, even none */
    int misaligned;       /* offsets of spans in the file that fall inside a word */
    cJSON *extra;         /* the file's other keys, which are written back */
    GStringChunk *strings;
} IqDocument;

IqDocument *iq_document_new(const char *name, const char *origin);
/* The same text, with an empty list of groups and without entities. */
IqDocument *iq_document_copy_text(const IqDocument *document);
void iq_document_free(IqDocument *document);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(IqDocument, iq_document_free)

static inline const IqToken *iq_document_token(const IqDocument *document, int index)
{
    return &g_array_index(document->tokens, IqToken, index);
}

bool iq_document_set_text(IqDocument *document, const char *text, GError **error);
/* Appends the token at these code points, which must lie in the text and after the last token. */
bool iq_document_add_token(IqDocument *document, IqRange characters, GError **error);
/* Sets the text to `words`, joined by spaces, and makes each a token. */
bool iq_document_set_words(IqDocument *document, const GPtrArray *words, GError **error);
/* Ends a sentence before token `end`, unless it would be empty. */
void iq_document_end_sentence(IqDocument *document, int end);
void iq_document_take_groups(IqDocument *document, GPtrArray *groups);

/* Whether anybody has looked for names: it has a list of entities, or a group has a "speaker_name".
 */
bool iq_document_has_names(const IqDocument *document);

/* For each token, whether it lies in any quote. */
bool *iq_document_quoted(const IqDocument *document);

/* Fails, with the document's place, if it has no tokens for a model to read. */
bool iq_document_require_text(const IqDocument *document, GError **error);

/* The code points, and the text, from the first of these tokens to the last. */
IqRange iq_document_characters(const IqDocument *document, IqRange tokens);
char *iq_document_substring(const IqDocument *document, IqRange tokens);
/* The spans of a part, with `gap` between them. `tokens` may be NULL. */
char *iq_part_join(const IqDocument *document, const GArray *tokens, const char *gap);

static inline char *iq_part_text(const IqDocument *document, const GArray *tokens)
{
    return iq_part_join(document, tokens, " ");
}
