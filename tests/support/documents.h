/* Documents for tests, written short or drawn at random. */
#pragma once

#include "data/corpus.h"
#include "tests/support/test.h"

/* Tokens are separated by spaces, and "." ends a sentence. `groups` is as test_spell_groups gives.
 */
IqDocument *test_document(const char *name, const char *words, const char *groups);
/* Adds an entity, with mentions as in "0-2,7-8". */
void test_add_entity(IqDocument *document, const char *name, IqKind kind, IqGender gender,
                     const char *mentions);
/* Gives the groups their speakers, as in "Anna Berg/person/female;/person;-". "-" passes one over.
 */
void test_name_speakers(IqDocument *document, const char *speakers);
/* The speakers in that form, and then " | Anna Berg/person/female=0-2,7-8" for each entity. */
const char *test_spell_names(const IqDocument *document);
/* As in "Direct quote=0-3,5-6 speaker=4-5; Indirect quote=8-9". */
const char *test_spell_groups(const GPtrArray *groups);
/* The same in an order that depends on the groups alone. */
const char *test_spell_sorted(const GPtrArray *groups);

/* No word twice in a sentence; with nested, crossing, discontinuous and shared spans of at most
 * `reach` tokens. */
IqDocument *test_random_document(GRand *random, int tokens, int groups, int reach);
/* Knows the labels of random documents. */
IqScheme *test_scheme(void);
/* A corpus that takes one document. */
GPtrArray *test_corpus_of(IqDocument *document);
