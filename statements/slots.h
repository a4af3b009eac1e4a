/* Finds the words that fill a cue's slots. A passive clause is read as the active one. */
#pragma once

#include "statements/lexicon.h"

/* The head of the phrase in the first of `slots` that is filled, or IQ_NO_WORD. */
int iq_slot_find(const IqParse *parse, int cue, const char *slots);
/* That phrase, without its preposition and its clauses. Empty for IQ_NO_WORD. */
IqRange iq_slot_phrase(const IqParse *parse, int word);
bool iq_is_subjunctive(const IqParse *parse, int word);
