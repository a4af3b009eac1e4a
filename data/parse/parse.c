#include "data/parse/parse.h"

IqParse *iq_parse_new(const char *name, const char *origin)
{
    IqParse *parse = g_new(IqParse, 1);
    *parse = (IqParse){iq_document_new(name, origin), g_array_new(FALSE, FALSE, sizeof(IqWord)),
                       .rows = g_string_new(NULL)};
    return parse;
}

void iq_parse_free(IqParse *parse)
{
    if (!parse)
        return;
    iq_document_free(parse->document);
    g_array_unref(parse->words);
    g_clear_pointer(&parse->mentions, g_array_unref);
    g_string_free(parse->rows, TRUE);
    g_free(parse);
}

bool iq_among(const char *text, const char *list)
{
    size_t size = strlen(text);
    while (*list) {
        size_t length = strcspn(list, " ");
        bool any_start = length > 1 && list[0] == '*';
        bool any_end = length > 1 && list[length - 1] == '*';
        size_t fixed = length - any_start - any_end;
        const char *start = any_start && !any_end && size >= fixed ? text + size - fixed : text;
        if (any_start && any_end ? memmem(text, size, list + 1, fixed) != NULL
                                 : (any_start || any_end ? size >= fixed : size == fixed) &&
                                       memcmp(start, list + any_start, fixed) == 0)
            return true;
        list += length + (list[length] == ' ');
    }
    return false;
}

static bool exists(const IqParse *parse, int word)
{
    return word >= 0 && word < iq_len(parse->words);
}

bool iq_has_tag(const IqParse *parse, int word, const char *list)
{
    return exists(parse, word) && iq_among(iq_word(parse, word)->tag, list);
}

bool iq_has_lemma(const IqParse *parse, int word, const char *list)
{
    return exists(parse, word) && iq_among(iq_word(parse, word)->lemma, list);
}

bool iq_has_form(const IqParse *parse, int word, const char *list)
{
    return exists(parse, word) && iq_among(iq_word(parse, word)->lower, list);
}

int iq_child(const IqParse *parse, int word, IqRelation relation)
{
    IQ_EACH_CHILD (child, parse, word)
        if (iq_word(parse, child)->relation == relation)
            return child;
    return IQ_NO_WORD;
}

const char *iq_preposition(const IqParse *parse, int word)
{
    static const char *const fused[][2] = {{"am ans", "an"}, {"beim", "bei"},   {"im ins", "in"},
                                           {"vom", "von"},   {"zum zur", "zu"}, {"aufs", "auf"}};
    int child = iq_child(parse, word, IQ_PREPOSITION);
    for (size_t i = 0; i < G_N_ELEMENTS(fused); i++)
        if (iq_has_form(parse, child, fused[i][0]))
            return fused[i][1];
    return child == IQ_NO_WORD ? "" : iq_word(parse, child)->lower;
}

int iq_finite_verb(const IqParse *parse, int word)
{
    IQ_EACH_CHILD (child, parse, word)
        if (iq_word(parse, child)->relation == IQ_AUXILIARY && iq_has_tag(parse, child, "*FIN"))
            return child;
    return iq_has_tag(parse, word, "*FIN") ? word : IQ_NO_WORD;
}

/* The child of `ancestor` on the way down to `word`, or IQ_NO_WORD. */
static int branch(const IqParse *parse, int ancestor, int word)
{
    while (word != IQ_NO_WORD && iq_word(parse, word)->head != ancestor)
        word = iq_word(parse, word)->head;
    return word;
}

bool iq_dominates(const IqParse *parse, int ancestor, int word)
{
    return ancestor != IQ_NO_WORD &&
           (word == ancestor || branch(parse, ancestor, word) != IQ_NO_WORD);
}

/* Parsers attach punctuation as they please, so it never ends a phrase. */
static bool continues(const IqParse *parse, int head, int word, unsigned without)
{
    int child = branch(parse, head, word);
    return iq_is_punctuation(parse, word) ||
           (child != IQ_NO_WORD && !(IQ_BIT(iq_word(parse, child)->relation) & without));
}

IqRange iq_phrase(const IqParse *parse, int word, unsigned without)
{
    IqRange sentence = iq_sentence_of(parse, word), phrase = {word, word + 1};
    while (phrase.begin > sentence.begin && continues(parse, word, phrase.begin - 1, without))
        phrase.begin--;
    while (phrase.end < sentence.end && continues(parse, word, phrase.end, without))
        phrase.end++;
    return iq_trim(parse, phrase);
}

static int count_forms(const IqParse *parse, IqRange words, const char *list)
{
    int count = 0;
    for (int w = words.begin; w < words.end; w++)
        count += iq_has_form(parse, w, list);
    return count;
}

IqRange iq_trim(const IqParse *parse, IqRange words)
{
    static const char *const pairs[][2] = {{"„", "“"}, {"(", ")"}};
    IqRange kept = words;
    while (kept.begin < kept.end && iq_is_punctuation(parse, kept.begin))
        kept.begin++;
    while (kept.begin < kept.end && iq_is_punctuation(parse, kept.end - 1))
        kept.end--;
    for (size_t p = 0; p < G_N_ELEMENTS(pairs) && kept.begin < kept.end; p++) {
        int open = 0, unopened = 0;
        for (int w = kept.begin; w < kept.end; w++) {
            open += iq_has_form(parse, w, pairs[p][0]) - iq_has_form(parse, w, pairs[p][1]);
            unopened += open < 0;
            open = MAX(open, 0);
        }
        while (unopened && count_forms(parse, (IqRange){words.begin, kept.begin}, pairs[p][0]))
            unopened -= iq_has_form(parse, --kept.begin, pairs[p][0]);
        while (open && count_forms(parse, (IqRange){kept.end, words.end}, pairs[p][1]))
            open -= iq_has_form(parse, kept.end++, pairs[p][1]);
    }
    return kept;
}

int iq_head_of(const IqParse *parse, IqRange words)
{
    int head = words.begin;
    for (int w = words.end - 1; w >= words.begin; w--) {
        int above = iq_word(parse, w)->head;
        if ((above < words.begin || above >= words.end) && iq_has_tag(parse, w, "N* P*"))
            head = w;
    }
    return head;
}
