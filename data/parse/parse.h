/* A document with a dependency tree for each sentence. Whatever the parser's conventions, a full
 * verb heads its auxiliaries, a noun its preposition, a conjunct the next one, and a copula its
 * predicate. Words are the document's tokens, and have their indices. */
#pragma once

#include "data/document.h"

enum {
    IQ_NO_WORD = -1,
    IQ_SENTENCE_MAX_WORDS = 1000
};

/* labels.json gives each parser's names for these. */
typedef enum {
    IQ_OTHER,
    IQ_SUBJECT,
    IQ_OBJECT,
    IQ_DATIVE,
    IQ_CLAUSE, /* a complement */
    IQ_PREDICATE,
    IQ_MODIFIER,  /* of a verb or adjective, also a prepositional object */
    IQ_ATTRIBUTE, /* of a noun: a genitive or a prepositional phrase */
    IQ_KERNEL,    /* of a noun phrase: an article, adjective or close apposition */
    IQ_NAME,
    IQ_APPOSITION,
    IQ_RELATIVE,
    IQ_PARENTHESIS,
    IQ_CONJUNCT,
    IQ_COORDINATOR,
    IQ_PREPOSITION,
    IQ_AUXILIARY,
    IQ_COPULA,
    IQ_MARKER, /* "dass", "zu" */
    IQ_PARTICLE,
    IQ_EXPLETIVE,
    IQ_RELATIONS
} IqRelation;

extern const char *const iq_relation_names[IQ_RELATIONS];

#define IQ_BIT(index) (1u << (index))

typedef enum {
    IQ_MASCULINE = IQ_BIT(0),
    IQ_FEMININE = IQ_BIT(1),
    IQ_NEUTER = IQ_BIT(2),
    IQ_SINGULAR = IQ_BIT(3),
    IQ_PLURAL = IQ_BIT(4),
    IQ_IN_DATIVE = IQ_BIT(5),
    IQ_IN_GENITIVE = IQ_BIT(6),
    IQ_SUBJUNCTIVE = IQ_BIT(7),
    IQ_PAST = IQ_BIT(8),
    IQ_GENDER = IQ_MASCULINE | IQ_FEMININE | IQ_NEUTER,
    IQ_NUMBER = IQ_SINGULAR | IQ_PLURAL,
} IqMorphology;

typedef struct {
    const char *form, *lower, *lemma; /* the lemma is in lower case too */
    const char *tag;                  /* STTS */
    const char *label;                /* the parser's name for the relation */
    const char *entity;               /* such as "PER", or "" */
    const char *accent, *boundary;    /* GToBI labels, or "" */
    unsigned morphology;
    bool opens_entity;
    IqRelation relation;
    int sentence, head, first_child, next_sibling;
} IqWord;

typedef struct {
    IqDocument *document; /* holds the words' strings */
    GArray *words;        /* IqWord */
    GArray *mentions;     /* IqMention, where the file has coreference, else NULL */
    GString *rows; /* the file's lines for the words and between sentences, less coreference */
} IqParse;

IqParse *iq_parse_new(const char *name, const char *origin);
void iq_parse_free(IqParse *parse);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(IqParse, iq_parse_free)

static inline IqWord *iq_word(const IqParse *parse, int index)
{
    return &g_array_index(parse->words, IqWord, index);
}

static inline IqRange iq_sentence_of(const IqParse *parse, int word)
{
    return iq_range_at(parse->document->sentences, iq_word(parse, word)->sentence);
}

#define IQ_EACH_CHILD(child, parse, word)                                                          \
    for (int(child) = iq_word(parse, word)->first_child; (child) != IQ_NO_WORD;                    \
         (child) = iq_word(parse, child)->next_sibling)

/* `list` is separated by spaces. An entry may begin and end with a *, which stands for anything. */
bool iq_among(const char *text, const char *list);

/* The same for a word's tag, lemma and lower case. They are false outside the document. */
bool iq_has_tag(const IqParse *parse, int word, const char *list);
bool iq_has_lemma(const IqParse *parse, int word, const char *list);
bool iq_has_form(const IqParse *parse, int word, const char *list);

static inline bool iq_is_punctuation(const IqParse *parse, int word)
{
    return iq_has_tag(parse, word, "$*");
}

/* The first child with this relation, or IQ_NO_WORD. */
int iq_child(const IqParse *parse, int word, IqRelation relation);
/* The preposition of the phrase that `word` heads, with "zu" for "zum"; or "". */
const char *iq_preposition(const IqParse *parse, int word);
/* The word itself or its auxiliary, whichever is finite, or IQ_NO_WORD. */
int iq_finite_verb(const IqParse *parse, int word);
/* Whether `ancestor` is `word` or lies above it. */
bool iq_dominates(const IqParse *parse, int ancestor, int word);
/* The first noun or pronoun among some words whose head lies outside them; else their first. */
int iq_head_of(const IqParse *parse, IqRange words);
/* The words in a row around `word` that it dominates, without punctuation at either end. Its own
 * children whose relation is among the bits of `without` end the row. */
IqRange iq_phrase(const IqParse *parse, int word, unsigned without);
/* Without punctuation at either end, but for quotation marks and brackets that have their pair. */
IqRange iq_trim(const IqParse *parse, IqRange words);
