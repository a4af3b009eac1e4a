#include "statements/slots.h"

static bool is_passive(const IqParse *parse, int verb)
{
    IQ_EACH_CHILD (child, parse, verb)
        if (iq_word(parse, child)->relation == IQ_AUXILIARY &&
            iq_has_lemma(parse, child, "werden worden"))
            return iq_has_tag(parse, verb, "VVPP");
    return false;
}

/* A conjunct shares the subject of the clause before it. */
static int find_subject(const IqParse *parse, int verb)
{
    int subject = iq_child(parse, verb, IQ_SUBJECT);
    const IqWord *word = iq_word(parse, verb);
    if (subject == IQ_NO_WORD && word->relation == IQ_CONJUNCT && word->head != IQ_NO_WORD)
        return find_subject(parse, word->head);
    return iq_has_tag(parse, subject, "V*") ? IQ_NO_WORD : subject;
}

static int find_prepositional(const IqParse *parse, int cue, const char *prepositions)
{
    IQ_EACH_CHILD (child, parse, cue)
        if (iq_among(iq_preposition(parse, child), prepositions) &&
            iq_word(parse, child)->relation != IQ_CONJUNCT)
            return child;
    return IQ_NO_WORD;
}

static int find_bare(const IqParse *parse, int cue, IqRelation relation)
{
    IQ_EACH_CHILD (child, parse, cue)
        if (iq_word(parse, child)->relation == relation && !*iq_preposition(parse, child) &&
            !iq_has_tag(parse, child, "PRF"))
            return child;
    return IQ_NO_WORD;
}

/* Parsers often hang a verb's phrase on the noun before it. */
static int find_misplaced(const IqParse *parse, int cue, const char *preposition)
{
    IQ_EACH_CHILD (child, parse, cue) {
        int found = iq_has_tag(parse, child, "NN NE")
                        ? find_prepositional(parse, child, preposition)
                        : IQ_NO_WORD;
        if (found != IQ_NO_WORD)
            return found;
    }
    return IQ_NO_WORD;
}

static int find_slot(const IqParse *parse, int cue, const char *slot)
{
    bool passive = is_passive(parse, cue);
    if (g_str_equal(slot, "subj"))
        return passive ? find_prepositional(parse, cue, "von durch seitens")
                       : find_subject(parse, cue);
    if (g_str_equal(slot, "acc"))
        return passive ? find_subject(parse, cue) : find_bare(parse, cue, IQ_OBJECT);
    if (g_str_equal(slot, "dat"))
        return find_bare(parse, cue, IQ_DATIVE);
    if (g_str_equal(slot, "gen"))
        return find_bare(parse, cue, IQ_ATTRIBUTE);
    if (g_str_equal(slot, "self"))
        return cue;
    if (passive && g_str_equal(slot, "von"))
        return IQ_NO_WORD;
    int word = find_prepositional(parse, cue, slot);
    return word == IQ_NO_WORD && iq_among(slot, "gegenüber als") ? find_misplaced(parse, cue, slot)
                                                                 : word;
}

int iq_slot_find(const IqParse *parse, int cue, const char *slots)
{
    g_auto(GStrv) list = g_strsplit(slots, " ", -1);
    int word = IQ_NO_WORD;
    for (char **slot = list; *slot && word == IQ_NO_WORD; slot++)
        word = find_slot(parse, cue, *slot);
    return word;
}

IqRange iq_slot_phrase(const IqParse *parse, int word)
{
    if (word == IQ_NO_WORD)
        return (IqRange){0};
    return iq_phrase(parse, word,
                     IQ_BIT(IQ_PREPOSITION) | IQ_BIT(IQ_RELATIVE) | IQ_BIT(IQ_CLAUSE) |
                         IQ_BIT(IQ_MODIFIER) | IQ_BIT(IQ_COORDINATOR));
}

/* Taggers miss the mood of many verbs, so the forms that can have no other are listed. A present
 * form in -e has it too, unless its subject is "ich". */
bool iq_is_subjunctive(const IqParse *parse, int word)
{
    if (iq_has_form(parse, word,
                    "sei seien wäre wären hätte hätten würde würden könne müsse solle wolle dürfe "
                    "gebe gäbe"))
        return iq_has_tag(parse, word, "V*");
    if (!iq_has_tag(parse, word, "*FIN"))
        return false;
    const IqWord *own = iq_word(parse, word);
    int verb = own->relation == IQ_AUXILIARY && own->head != IQ_NO_WORD ? own->head : word;
    if (iq_has_form(parse, find_subject(parse, verb), "ich"))
        return false;
    return (own->morphology & IQ_SUBJUNCTIVE) ||
           (g_str_has_suffix(own->lower, "e") && g_str_has_prefix(own->lemma, own->lower) &&
            g_str_equal(own->lemma + strlen(own->lower), "n"));
}
