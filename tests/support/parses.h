/* Parses for tests: typed, taken from spaCy, or drawn at random. */
#pragma once

#include "data/parse/conll.h"
#include "tests/support/test.h"

/* Sentences written for these tests, as scripts/parse gave them. All are dated 2015-03-05. */
#define PARSED_CASES TEST_SOURCE_FOLDER "/tests/statements/cases.conllu"
#define SHORT_COLUMNS "id form lemma pos feats head deprel"

/* The parses in a file of this text. `columns` may be NULL. */
GPtrArray *test_parses(const char *columns, const char *text, GError **error);
/* The only one. */
IqParse *test_parse(const char *columns, const char *text);
IqParse *test_parsed_case(const char *name);
/* One sentence without structure. A word is an adverb unless it is written as "Morgen/NN". */
IqParse *test_flat_parse(const char *words);
/* Words of the cases, under heads and labels that make no sense. */
IqParse *test_random_parse(GRand *random);

/* Each word with its relation and its head, as in "Sie>subject>kam kam". */
const char *test_spell_tree(const IqParse *parse);
/* As in "Merkel = sie; der Vertrag = ihn". */
const char *test_spell_chains(const IqParse *parse, const GArray *mentions);
