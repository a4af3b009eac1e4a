#include "statements/details.h"

#include "statements/slots.h"

typedef struct {
    const IqParse *parse;
    const IqLexicon *lexicon;
    GArray *times;
    int *time_of; /* for each word, one more than the index of the expression that begins there */
} Article;

static bool holds(const GArray *tokens, int word)
{
    for (int r = 0; tokens && r < iq_len(tokens); r++)
        if (word >= iq_range_at(tokens, r).begin && word < iq_range_at(tokens, r).end)
            return true;
    return false;
}

/* The cue's full verb or noun; for "laut Polizei", the noun. A model gives a reported statement no
 * cue, but the speaker's verb is one if it lies in the quote. */
static int find_anchor(const Article *article, const IqGroup *group)
{
    const IqParse *parse = article->parse;
    const GArray *cue = iq_group_find(group, "cue"), *speaker = iq_group_speaker(group);
    if (!cue && !(speaker && iq_ranges_overlap(speaker, iq_group_quote(group)) > 0))
        return IQ_NO_WORD;
    int word = iq_range_at(cue ? cue : speaker, 0).begin;
    for (int r = 0; cue && r < iq_len(cue); r++)
        for (int w = iq_range_at(cue, r).begin; w < iq_range_at(cue, r).end; w++)
            word = iq_has_tag(parse, w, "V*") && !iq_has_tag(parse, word, "VV*") ? w : word;
    for (const IqWord *own; (own = iq_word(parse, word))->head != IQ_NO_WORD; word = own->head)
        if (cue ? own->relation != IQ_AUXILIARY && own->relation != IQ_PREPOSITION &&
                      !holds(cue, own->head)
                : iq_has_tag(parse, word, "V*"))
            break;
    return word;
}

/* "am Montag" dates a statement, but "seit Montag" and "die Wahl am Montag" do not. */
static bool modifies(const Article *article, const IqTime *time, int anchor, const IqGroup *group)
{
    const IqParse *parse = article->parse;
    int word = time->tokens.begin;
    while (iq_word(parse, word)->head >= time->tokens.begin &&
           iq_word(parse, word)->head < time->tokens.end)
        word = iq_word(parse, word)->head;
    int head = iq_word(parse, word)->head;
    const char *preposition = iq_preposition(parse, word);
    if (head == IQ_NO_WORD || !(!*preposition || iq_among(preposition, "an in vor von gegen um")))
        return false;
    if (head == anchor)
        return iq_word(parse, word)->relation != IQ_SUBJECT &&
               (iq_has_tag(parse, anchor, "NN NE") || !g_str_equal(preposition, "von"));
    /* Parsers hang it on the speaker, on a place, or on "in einem Interview". */
    for (; head != IQ_NO_WORD && head != anchor; head = iq_word(parse, head)->head) {
        bool is_speaker = holds(iq_group_speaker(group), head) && g_str_equal(preposition, "an");
        bool is_setting = iq_among(iq_preposition(parse, head), "in auf bei an gegenüber");
        if (!is_speaker && !is_setting && iq_word(parse, head)->relation != IQ_KERNEL)
            return false;
    }
    return head == anchor && (*preposition || iq_has_tag(parse, word, "ADV ADJA"));
}

/* The most exact one. */
static const IqTime *find_time(const Article *article, const IqGroup *group, int anchor)
{
    IqRange sentence = iq_sentence_of(article->parse, anchor);
    const GArray *content = holds(iq_group_quote(group), anchor) ? NULL : iq_group_quote(group);
    const IqTime *best = NULL;
    for (int w = sentence.begin; w < sentence.end; w++) {
        const IqTime *time = article->time_of[w]
                                 ? &g_array_index(article->times, IqTime, article->time_of[w] - 1)
                                 : NULL;
        if (time && !g_str_has_suffix(time->value, "_REF") && !holds(content, w) &&
            modifies(article, time, anchor, group) &&
            (!best || strlen(time->value) > strlen(best->value)))
            best = time;
    }
    return best;
}

static char *find_target(const Article *article, int anchor)
{
    const IqCueEntry *entry = iq_lexicon_find(article->lexicon, article->parse, anchor);
    int head = entry ? iq_slot_find(article->parse, anchor, entry->target) : IQ_NO_WORD;
    IqRange phrase = iq_slot_phrase(article->parse, head);
    if (iq_range_size(phrase) == 0 || iq_has_form(article->parse, head, "es dies das man") ||
        iq_has_tag(article->parse, head, "V*"))
        return NULL;
    /* "die Wahl als Farce" */
    for (int w = head + 1; w < phrase.end; w++)
        phrase.end = iq_has_form(article->parse, w, "als") ? w : phrase.end;
    return iq_document_substring(article->parse->document, phrase);
}

static const char *choose_style(const IqParse *parse, const GArray *quote)
{
    int inside = 0, outside = 0;
    for (int r = 0, depth = 0; r < iq_len(quote); r++)
        for (int w = iq_range_at(quote, r).begin; w < iq_range_at(quote, r).end; w++) {
            depth = MAX(depth + iq_has_form(parse, w, "„") - iq_has_form(parse, w, "“"), 0);
            *(depth > 0 ? &inside : &outside) += !iq_is_punctuation(parse, w);
        }
    return inside == 0 ? "indirect" : outside == 0 ? "direct" : "mixed";
}

static void describe(const Article *article, IqGroup *group, const IqGroup *previous,
                     const char *today)
{
    int anchor = find_anchor(article, group);
    bool continues = anchor == IQ_NO_WORD && previous && iq_group_speaker(group) &&
                     iq_ranges_overlap(iq_group_speaker(group), iq_group_speaker(previous)) > 0;
    bool is_direct = g_ascii_strcasecmp(group->type, "Direct") == 0;
    const char *style = choose_style(article->parse, iq_group_quote(group));
    iq_group_take_detail(group, IQ_STYLE, g_strdup(is_direct ? "direct" : style));
    for (IqDetail detail = IQ_TARGET; continues && detail <= IQ_TIMESTAMP_TEXT; detail++)
        iq_group_take_detail(group, detail, g_strdup(previous->details[detail]));
    if (continues)
        return;
    const IqTime *time = anchor == IQ_NO_WORD ? NULL : find_time(article, group, anchor);
    iq_group_take_detail(group, IQ_TARGET,
                         anchor == IQ_NO_WORD ? NULL : find_target(article, anchor));
    iq_group_take_detail(group, IQ_TIMESTAMP,
                         g_strdup(!time                 ? today
                                  : *time->value == 'X' ? NULL
                                                        : time->value));
    iq_group_take_detail(group, IQ_TIMESTAMP_TEXT,
                         time ? iq_document_substring(article->parse->document, time->tokens)
                              : NULL);
}

void iq_statements_describe(GPtrArray *groups, const IqParse *parse, const IqLexicon *lexicon,
                            const IqTimeWords *words, const GDate *today)
{
    g_autoptr(GArray) times = iq_times_find(parse, words, today, true);
    g_autofree int *time_of = g_new0(int, parse->words->len + 1);
    for (int t = 0; t < iq_len(times); t++)
        time_of[g_array_index(times, IqTime, t).tokens.begin] = t + 1;
    char date[sizeof "YYYY-MM-DD"] = "";
    if (g_date_valid(today))
        g_date_strftime(date, sizeof date, "%Y-%m-%d", today);
    Article article = {parse, lexicon, times, time_of};
    for (int g = 0; g < iq_len(groups); g++)
        describe(&article, groups->pdata[g], g > 0 ? groups->pdata[g - 1] : NULL, date);
}
