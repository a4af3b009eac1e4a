#include "coref/markables.h"

#include "data/marks.h"

static bool is_noun(const IqParse *parse, int word)
{
    return iq_has_tag(parse, word, "NN NE");
}

/* In "Kanzlerin Merkel", the two nouns are one phrase. */
static bool is_inner(const IqParse *parse, int word)
{
    const IqWord *own = iq_word(parse, word);
    return (own->relation == IQ_KERNEL || own->relation == IQ_NAME ||
            own->relation == IQ_APPOSITION) &&
           iq_has_tag(parse, own->head, "NN NE FM");
}

/* "Berliner" in "die Berliner Polizei" */
static bool is_place_adjective(const IqParse *parse, int word)
{
    const IqWord *own = iq_word(parse, word);
    return iq_has_tag(parse, word, "ADJA") && g_str_has_suffix(own->form, "er") &&
           g_unichar_isupper(g_utf8_get_char(own->form)) &&
           word > iq_sentence_of(parse, word).begin + 1;
}

static bool may_refer(const IqParse *parse, int word)
{
    if (is_noun(parse, word))
        return !is_inner(parse, word);
    return iq_has_tag(parse, word, "PPER PPOSAT PDS PROAV PAV") ||
           iq_has_form(parse, word, "wer beide") || is_place_adjective(parse, word);
}

IqRange iq_name_around(const IqParse *parse, int word)
{
    IqRange sentence = iq_sentence_of(parse, word), name = {word, word + 1};
    const char *entity = iq_word(parse, word)->entity;
    while (name.begin > sentence.begin && !iq_word(parse, name.begin)->opens_entity &&
           (*entity ? iq_word(parse, name.begin - 1)->entity == entity
                    : iq_has_tag(parse, name.begin - 1, "NE")))
        name.begin--;
    while (
        name.end < sentence.end && !iq_word(parse, name.end)->opens_entity &&
        (*entity ? iq_word(parse, name.end)->entity == entity : iq_has_tag(parse, name.end, "NE")))
        name.end++;
    return name;
}

/* A person's name wins over that of a party or place beside it. */
static void find_name(const IqParse *parse, int word, IqRange *name)
{
    bool is_person = g_str_equal(iq_word(parse, word)->entity, "PER");
    bool has_person =
        iq_range_size(*name) > 0 && g_str_equal(iq_word(parse, name->begin)->entity, "PER");
    if (is_person ? !has_person
                  : iq_has_tag(parse, word, "NE") && iq_range_size(*name) == 0 &&
                        !iq_has_form(parse, word - 1, "("))
        *name = iq_name_around(parse, word);
    IQ_EACH_CHILD (child, parse, word)
        if (iq_has_tag(parse, child, "NN NE FM") && is_inner(parse, child))
            find_name(parse, child, name);
}

static IqMarkableKind classify(const IqParse *parse, int head)
{
    if (iq_has_form(parse, head, "ich mir mich wir uns mein* unser* unsre*") &&
        !is_noun(parse, head))
        return IQ_SPEECH_ROLE;
    if (iq_has_form(parse, head, "es 's das dies") || iq_has_tag(parse, head, "PROAV PAV"))
        return IQ_NEUTRAL;
    if (iq_has_tag(parse, head, "P*"))
        return iq_has_tag(parse, head, "PPER")     ? IQ_PERSONAL
               : iq_has_tag(parse, head, "PPOSAT") ? IQ_POSSESSIVE
               : iq_has_form(parse, head, "wer")   ? IQ_INDEFINITE
                                                   : IQ_DEMONSTRATIVE;
    if (!iq_has_tag(parse, head, "NN"))
        return IQ_PROPER;
    IQ_EACH_CHILD (child, parse, head) {
        if (iq_has_tag(parse, child, "PDAT"))
            return IQ_POINTED;
        if (iq_has_tag(parse, child, "APPRART PPOSAT") ||
            (iq_has_tag(parse, child, "ART") && iq_has_form(parse, child, "d*")))
            return IQ_DEFINITE;
        if (iq_has_tag(parse, child, "ART PIAT PIDAT CARD") && child < head)
            return IQ_INDEFINITE;
    }
    return IQ_BARE;
}

/* A possessive's own morphology is that of the thing possessed, so a pronoun's form decides. */
static unsigned find_readings(const IqParse *parse, const IqMarkable *markable)
{
    int head = markable->head;
    unsigned morphology = iq_word(parse, head)->morphology;
    if (markable->is_coordination || iq_has_form(parse, head, "ihnen wir uns beide"))
        return IQ_PLURAL;
    if (markable->kind == IQ_SPEECH_ROLE)
        return iq_has_form(parse, head, "uns*") ? IQ_PLURAL : IQ_GENDER;
    if (markable->kind == IQ_POSSESSIVE || iq_has_form(parse, head, "ihm dessen deren"))
        return iq_has_form(parse, head, "ihr* deren") ? IQ_FEMININE | IQ_PLURAL
                                                      : IQ_MASCULINE | IQ_NEUTER;
    if (iq_has_form(parse, head, "er ihn wer"))
        return IQ_MASCULINE;
    if (iq_has_form(parse, head, "sie ihr")) {
        const IqWord *word = iq_word(parse, head);
        int verb = word->relation == IQ_SUBJECT && word->head != IQ_NO_WORD
                       ? iq_finite_verb(parse, word->head)
                       : IQ_NO_WORD;
        return verb != IQ_NO_WORD ? iq_has_form(parse, verb, "*n sind") ? IQ_PLURAL : IQ_FEMININE
               : iq_has_form(parse, head, "ihr") ? IQ_FEMININE
                                                 : IQ_FEMININE | IQ_PLURAL;
    }
    if (markable->kind == IQ_NEUTRAL)
        return IQ_NEUTER;
    /* Taggers guess the gender of a surname. */
    if (iq_has_tag(parse, head, "NE") && iq_among(iq_word(parse, head)->entity, "PER"))
        return IQ_MASCULINE | IQ_FEMININE;
    unsigned gender = morphology & IQ_GENDER ? morphology & IQ_GENDER : IQ_GENDER;
    return morphology & IQ_PLURAL     ? IQ_PLURAL
           : morphology & IQ_SINGULAR ? gender
                                      : gender | IQ_PLURAL;
}

/* Parsers hang adverbs and the verb's own phrases on a noun, and lose its article. */
static IqRange mend(const IqParse *parse, const IqMarkable *markable, IqRange phrase)
{
    int head = markable->head;
    IqRange sentence = iq_sentence_of(parse, head);
    if (iq_is_pronoun(markable) || iq_has_tag(parse, head, "ADJA"))
        return (IqRange){head - (phrase.begin < head && markable->kind != IQ_POSSESSIVE &&
                                 iq_has_tag(parse, head - 1, "APPR")),
                         head + 1};
    while (phrase.begin < head && iq_has_tag(parse, phrase.begin, "ADV ADJD PTKNEG KOKOM V*") &&
           !iq_has_tag(parse, phrase.begin + 1, "ADJA CARD"))
        phrase.begin++;
    if (phrase.begin > sentence.begin && iq_has_tag(parse, phrase.begin - 1, "ART") &&
        iq_has_tag(parse, phrase.begin, "ADJ* NN CARD"))
        phrase.begin--;
    for (int w = head + 1; w < phrase.end && !iq_has_tag(parse, w, "PREL*"); w++)
        if (iq_has_tag(parse, w, "ADV PTKNEG PROAV PAV KOKOM PWAV") &&
            !iq_has_tag(parse, w - 1, "ART APPR*"))
            phrase.end = w;
    return iq_trim(parse, phrase);
}

static void add(GArray *markables, const IqParse *parse, IqMarkable markable, unsigned without)
{
    markable.tokens = mend(
        parse, &markable,
        iq_phrase(parse, markable.head, without | IQ_BIT(IQ_COORDINATOR) | IQ_BIT(IQ_SUBJECT)));
    markable.readings = find_readings(parse, &markable);
    if (iq_range_size(markable.tokens) > 0)
        g_array_append_val(markables, markable);
}

static int compare_markables(const void *a, const void *b)
{
    IqRange left = ((const IqMarkable *)a)->tokens, right = ((const IqMarkable *)b)->tokens;
    return left.begin != right.begin ? iq_compare(left.begin, right.begin)
                                     : iq_compare(right.end, left.end);
}

GArray *iq_markables_find(const IqParse *parse, bool with_prepositions)
{
    GArray *markables = g_array_new(FALSE, FALSE, sizeof(IqMarkable));
    unsigned preposition = with_prepositions ? 0 : IQ_BIT(IQ_PREPOSITION);
    bool is_quoted = false;
    for (int w = 0; w < iq_len(parse->words); w++) {
        is_quoted &= iq_token_follows_breaks(parse->document, w) < 2;
        is_quoted = iq_has_form(parse, w, "„ “") ? iq_has_form(parse, w, "„") : is_quoted;
        if (!may_refer(parse, w))
            continue;
        IqMarkable markable = {.head = w, .kind = classify(parse, w), .is_quoted = is_quoted};
        if (is_noun(parse, w))
            find_name(parse, w, &markable.name);
        int conjunct = iq_child(parse, w, IQ_CONJUNCT);
        bool leads = is_noun(parse, conjunct) && iq_word(parse, w)->relation != IQ_CONJUNCT;
        add(markables, parse, markable, IQ_BIT(IQ_CONJUNCT) | preposition);
        markable.is_coordination = true;
        if (leads && iq_phrase(parse, w, 0).end > conjunct)
            add(markables, parse, markable, preposition);
    }
    g_array_sort(markables, compare_markables);
    return markables;
}
