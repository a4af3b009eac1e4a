/* The control tokens that turn groups into sequences: tags, group numbers and markers. */
#pragma once

#include "data/scheme.h"
#include "data/subword/tokenizer.h"

typedef enum {
    IQ_PARTIAL, /* the output holds only the pieces inside spans, between sentence markers */
    IQ_COPY,    /* the output holds every piece, as <copy> */
} IqLinearization;

enum {
    IQ_MAX_GROUPS = 500, /* in one window */
    IQ_MAX_DEPTH = 32,   /* spans open at once */
};

typedef struct {
    const char *label; /* a role or a quotation type */
    bool is_type;
    int open, close;
} IqTag;

typedef struct {
    IqLinearization mode;
    const IqTokenizer *tokenizer;
    const char *medium; /* of every predicted group */
    GArray *tags;       /* IqTag: the roles, then the types */
    int separator, copy;
    int sentence_open, sentence_close; /* -1 in copy mode */
    GArray *numbers[IQ_MAX_GROUPS];    /* the pieces of each group number */
    GArray *number_pieces;             /* sorted */
    int longest_number;
    GArray *controls; /* sorted: all that a target holds beside the source's pieces */
} IqLinearizer;

/* Adds the tokens that `tokenizer` lacks, and keeps a pointer to it. */
IqLinearizer *iq_linearizer_new(IqLinearization mode, IqTokenizer *tokenizer,
                                const IqScheme *scheme);
void iq_linearizer_free(IqLinearizer *linearizer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(IqLinearizer, iq_linearizer_free)

static inline const IqTag *iq_linearizer_tag(const IqLinearizer *linearizer, int index)
{
    return &g_array_index(linearizer->tags, IqTag, index);
}

/* The index of a tag, or -1. `label` is interned. */
int iq_linearizer_find_label(const IqLinearizer *linearizer, const char *label, bool is_type);
int iq_linearizer_find_opening(const IqLinearizer *linearizer, int token);

/* The pieces' strings, with spaces between them. */
char *iq_linearizer_spell(const IqLinearizer *linearizer, const GArray *ids);
