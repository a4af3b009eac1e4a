#include "statements/cues.h"

#include "statements/slots.h"

#define OTHER_CLAUSES (IQ_BIT(IQ_CLAUSE) | IQ_BIT(IQ_CONJUNCT) | IQ_BIT(IQ_PARENTHESIS))

typedef struct {
    const IqParse *parse;
    const IqCueEntry *entry;
    int word;
    IqRange sentence;
    IqGroup *group;
} Cue;

static IqRange one(int word)
{
    return (IqRange){word, word + 1};
}

static void add_phrase(const Cue *cue, const char *role, int head)
{
    if (!iq_has_form(cue->parse, head, "man es"))
        iq_group_add(cue->group, role, iq_slot_phrase(cue->parse, head));
}

/* The quote is what the frame leaves of `host`, and the frame takes the commas that set it off. */
static void frame_within(const Cue *cue, IqRange frame, IqRange host)
{
    const IqParse *parse = cue->parse;
    frame.begin -= frame.begin > host.begin && iq_has_form(parse, frame.begin - 1, ",");
    frame.end += frame.end < host.end && iq_has_form(parse, frame.end, ", :");
    iq_group_add(cue->group, "frame", frame);
    iq_group_add(cue->group, IQ_QUOTE, iq_trim(parse, (IqRange){host.begin, frame.begin}));
    iq_group_add(cue->group, IQ_QUOTE, iq_trim(parse, (IqRange){frame.end, host.end}));
}

/* The clause that holds a phrase: a subordinate one, a later main clause, or the whole sentence. */
static IqRange host_clause(const Cue *cue, int phrase)
{
    const IqParse *parse = cue->parse;
    int word = iq_word(parse, phrase)->head;
    while (word != IQ_NO_WORD && !iq_has_tag(parse, word, "V*"))
        word = iq_word(parse, word)->head;
    return word == IQ_NO_WORD || iq_word(parse, word)->head == IQ_NO_WORD ||
                   iq_finite_verb(parse, word) == IQ_NO_WORD
               ? cue->sentence
               : iq_phrase(parse, word, IQ_BIT(IQ_COORDINATOR));
}

/* Whether the words behind a comma are a clause that `governor` may report. */
static bool opens_content(const Cue *cue, int governor, int first)
{
    const IqParse *parse = cue->parse;
    if (iq_has_form(parse, first, "dass daß ob wonach „"))
        return true;
    if (iq_has_tag(parse, first, "PREL* KON KOUI") || iq_has_tag(parse, first + 1, "PREL*"))
        return false;
    for (int above = first; above != IQ_NO_WORD && above >= first;
         above = iq_word(parse, above)->head) {
        const IqWord *word = iq_word(parse, above);
        if (word->head < first && iq_has_tag(parse, above, "V*") &&
            iq_dominates(parse, governor, above) &&
            (word->relation == IQ_CLAUSE || word->relation == IQ_SUBJECT))
            return true;
    }
    for (int w = first; w < cue->sentence.end && !iq_has_form(parse, w, ","); w++)
        if (iq_is_subjunctive(parse, w))
            return !iq_has_tag(parse, first, "KOUS") || iq_has_form(parse, first, "wenn falls");
    return false;
}

/* "Sie sagte, es regne." The clause may lie behind an apposition, but not behind another verb. */
static bool read_following_clause(const Cue *cue, int after, int frame_begin)
{
    const IqParse *parse = cue->parse;
    for (int w = after; w < cue->sentence.end - 1; w++) {
        bool is_quoted =
            iq_has_form(parse, w, "“") && !iq_has_form(parse, w + 1, ", :") && w == after;
        if (is_quoted ||
            (iq_has_tag(parse, w, "*FIN") && iq_word(parse, w)->relation == IQ_CONJUNCT))
            return false;
        if (iq_has_form(parse, w, ":") ||
            (iq_has_form(parse, w, ",") && opens_content(cue, cue->word, w + 1))) {
            iq_group_add(cue->group, "frame", (IqRange){frame_begin, w + 1});
            iq_group_add(cue->group, IQ_QUOTE, iq_trim(parse, (IqRange){w + 1, cue->sentence.end}));
            return true;
        }
    }
    return false;
}

/* "Es regne, sagte sie." and "Wie sie sagte, regnet es." */
static bool read_parenthesis(const Cue *cue, IqRange own)
{
    const IqParse *parse = cue->parse;
    int finite = iq_finite_verb(parse, cue->word);
    if (iq_has_form(parse, own.begin, "wie")) {
        iq_group_add(cue->group, "cue", one(own.begin));
        own.end = MIN(own.end, iq_ranges_extent(iq_group_find(cue->group, "cue")).end);
        frame_within(cue, own, cue->sentence);
        return true;
    }
    int first = finite - iq_has_form(parse, finite - 1, "so");
    if (finite == IQ_NO_WORD || first <= cue->sentence.begin ||
        !iq_has_form(parse, first - 1, ", “"))
        return false;
    int subject = iq_child(parse, cue->word, IQ_SUBJECT);
    if (subject != IQ_NO_WORD && subject < first && !iq_has_tag(parse, subject, "V*") &&
        !iq_has_form(parse, first - 2, "“"))
        return false;
    /* After a fronted adverbial clause or a long phrase, the content is still to come. */
    if (iq_has_tag(parse, cue->sentence.begin, "KOUS KOUI") &&
        !iq_has_form(parse, cue->sentence.begin, "dass") &&
        read_following_clause(cue, own.end, own.begin))
        return true;
    IqRange frame = {first, MAX(own.end, cue->word + 1)}, host = cue->sentence;
    if (iq_has_tag(parse, frame.end, "KON") || !iq_has_form(parse, frame.end, ", : –"))
        host.end = frame.end;
    frame_within(cue, frame, host);
    return true;
}

/* "Sie bezeichnete die Wahl als Farce." and "Sie kritisierte die Wahl." */
static void read_nominal_content(const Cue *cue, IqRange own)
{
    const IqParse *parse = cue->parse;
    int head = iq_slot_find(parse, cue->word, cue->entry->content);
    if (head == IQ_NO_WORD || iq_has_tag(parse, head, "PDS PPER PWS PRELS PROAV"))
        return;
    iq_group_add(cue->group, IQ_QUOTE, iq_phrase(parse, head, 0));
    if (!iq_among(iq_preposition(parse, head), "als für") ||
        iq_slot_find(parse, cue->word, "acc") == IQ_NO_WORD) {
        cue->group->type = g_intern_static_string(IQ_REPORTED);
        return;
    }
    iq_group_add(cue->group, IQ_QUOTE, iq_phrase(parse, iq_slot_find(parse, cue->word, "acc"), 0));
    const GArray *quote = iq_group_quote(cue->group);
    for (int r = 0; r <= iq_len(quote); r++)
        iq_group_add(
            cue->group, "frame",
            iq_trim(parse, (IqRange){r > 0 ? iq_range_at(quote, r - 1).end : own.begin,
                                     r < iq_len(quote) ? iq_range_at(quote, r).begin : own.end}));
}

static bool belongs_to_verb(const Cue *cue, int child)
{
    IqRelation relation = iq_word(cue->parse, child)->relation;
    return relation == IQ_AUXILIARY || relation == IQ_PARTICLE ||
           iq_is_companion(cue->entry, cue->parse, child) ||
           iq_has_form(cue->parse, child, "sich darauf davon dazu dafür") ||
           (relation != IQ_OBJECT && iq_has_form(cue->parse, child, "es"));
}

static void read_verb(const Cue *cue)
{
    const IqParse *parse = cue->parse;
    iq_group_add(cue->group, "cue", one(cue->word));
    IQ_EACH_CHILD (child, parse, cue->word)
        if (belongs_to_verb(cue, child))
            iq_group_add(cue->group, "cue", one(child));
    add_phrase(cue, "speaker", iq_slot_find(parse, cue->word, cue->entry->source));
    add_phrase(cue, "addressee", iq_slot_find(parse, cue->word, cue->entry->addressee));
    IqRange own = iq_phrase(parse, cue->word, OTHER_CLAUSES);
    int after = iq_ranges_extent(iq_group_find(cue->group, "cue")).end;
    bool takes_clause = iq_among("clause", cue->entry->content);
    if (takes_clause &&
        (read_parenthesis(cue, own) || read_following_clause(cue, after, own.begin)))
        return;
    if (!iq_has_form(parse, cue->sentence.end - 1, ":"))
        read_nominal_content(cue, own);
    if (iq_group_quote(cue->group)->len == 0)
        iq_group_add(cue->group, "frame",
                     (IqRange){own.begin, own.end + iq_has_form(parse, own.end, ":")});
}

/* "die Forderung der Grünen, das Gesetz zu ändern" */
static bool read_noun(const Cue *cue)
{
    const IqParse *parse = cue->parse;
    IqRange own =
        iq_phrase(parse, cue->word, OTHER_CLAUSES | IQ_BIT(IQ_RELATIVE) | IQ_BIT(IQ_APPOSITION));
    if (!iq_among("clause", cue->entry->content) || !iq_has_form(parse, own.end, ","))
        return false;
    IQ_EACH_CHILD (child, parse, cue->word) {
        bool is_relative = iq_has_form(parse, own.end + 1, "wonach");
        if (child < own.end || !(is_relative || iq_word(parse, child)->relation == IQ_CLAUSE))
            continue;
        IqRange clause = iq_phrase(parse, child, 0);
        if (clause.begin != own.end + 1)
            continue;
        iq_group_add(cue->group, "cue", one(is_relative ? clause.begin : cue->word));
        iq_group_add(cue->group, "frame", (IqRange){own.begin, clause.begin + is_relative});
        iq_group_add(cue->group, IQ_QUOTE, (IqRange){clause.begin + is_relative, clause.end});
        int source = iq_slot_find(parse, cue->word, is_relative ? "self" : cue->entry->source);
        add_phrase(cue, "speaker", source);
        return true;
    }
    return false;
}

/* "laut Polizei", "der Polizei zufolge" and "nach Angaben der Polizei" */
static bool read_preposition(const Cue *cue, const IqLexicon *lexicon)
{
    int noun = iq_word(cue->parse, cue->word)->head;
    if (noun == IQ_NO_WORD)
        return false;
    const IqCueEntry *entry = iq_lexicon_find(lexicon, cue->parse, noun);
    if (g_str_equal(cue->entry->source, "cue") && !(entry && iq_among("rest", entry->content)))
        return false;
    iq_group_add(cue->group, "cue", one(cue->word));
    add_phrase(cue, "speaker", noun);
    frame_within(cue, iq_phrase(cue->parse, noun, IQ_BIT(IQ_MODIFIER)), host_clause(cue, noun));
    return true;
}

/* "…, so die Ministerin." The phrase has no verb, and parsers make little sense of it. */
static bool read_verbless_frame(const Cue *cue)
{
    const IqParse *parse = cue->parse;
    int head = IQ_NO_WORD, end = cue->word + 1;
    for (; end < cue->sentence.end && !iq_has_form(parse, end, ", . : ;"); end++) {
        if (iq_has_tag(parse, end, "V* KOUS KOKOM"))
            return false;
        if (head == IQ_NO_WORD && iq_has_tag(parse, end, "NN NE PPER"))
            head = end;
    }
    if (head == IQ_NO_WORD || !iq_has_form(parse, cue->word - 1, ", “ –") ||
        iq_has_tag(parse, cue->word + 1, "AP* ADV"))
        return false;
    while (iq_word(parse, head)->head > cue->word && iq_word(parse, head)->head < end)
        head = iq_word(parse, head)->head;
    IqRange speaker = iq_range_intersect(iq_slot_phrase(parse, head),
                                         (IqRange){cue->word + 1, cue->sentence.end});
    iq_group_add(cue->group, "cue", one(cue->word));
    iq_group_add(cue->group, "speaker", speaker);
    frame_within(cue, (IqRange){cue->word, MAX(end, iq_phrase(parse, head, OTHER_CLAUSES).end)},
                 cue->sentence);
    return true;
}

static bool read_adverb(const Cue *cue, const GArray *last_speaker)
{
    if (g_str_equal(cue->entry->source, "next"))
        return read_verbless_frame(cue);
    iq_group_add(cue->group, "cue", one(cue->word));
    for (int r = 0; last_speaker && r < iq_len(last_speaker); r++)
        iq_group_add(cue->group, "speaker", iq_range_at(last_speaker, r));
    frame_within(cue, one(cue->word), cue->sentence);
    return true;
}

IqGroup *iq_cue_read(const IqParse *parse, const IqLexicon *lexicon, int word,
                     const GArray *last_speaker)
{
    const IqCueEntry *entry = iq_lexicon_find(lexicon, parse, word);
    if (!entry)
        return NULL;
    g_autoptr(IqGroup) group = iq_group_new(IQ_INDIRECT, IQ_SPEECH);
    Cue cue = {parse, entry, word, iq_sentence_of(parse, word), group};
    if (entry->kind == IQ_CUE_VERB)
        read_verb(&cue);
    bool found = entry->kind == IQ_CUE_NOUN          ? read_noun(&cue)
                 : entry->kind == IQ_CUE_PREPOSITION ? read_preposition(&cue, lexicon)
                 : entry->kind == IQ_CUE_ADVERB      ? read_adverb(&cue, last_speaker)
                                                     : true;
    return found ? g_steal_pointer(&group) : NULL;
}
