#include "statements/passages.h"

#include "data/marks.h"

#include <math.h>

/* In the order of Bögel and Gertz (2015), section 5.2. */
typedef enum {
    STRING,
    HAS_VERB,
    AFTER_COLON,
    TOKENS,
    CHARACTERS,
    TOKEN_SHARE,
    CHARACTER_SHARE,
    PASSAGE_BEFORE,
    PASSAGE_AFTER,
    CUE_BEFORE,
    CUE_AFTER,
    IS_WHOLE_SENTENCE,
} Feature;
G_STATIC_ASSERT(IS_WHOLE_SENTENCE + 1 == IQ_FOREST_FEATURES);

typedef struct {
    bool has_mark, has_cue;
} Neighbour;

/* With an empty one at either end. */
static Neighbour *describe_sentences(const IqParse *parse, const IqLexicon *lexicon)
{
    Neighbour *sentences = g_new0(Neighbour, parse->document->sentences->len + 2);
    for (int w = 0; w < iq_len(parse->words); w++) {
        Neighbour *sentence = &sentences[iq_word(parse, w)->sentence + 1];
        sentence->has_mark |= iq_has_form(parse, w, "„ “");
        sentence->has_cue |= iq_has_tag(parse, w, "V*") && iq_lexicon_find(lexicon, parse, w);
    }
    return sentences;
}

static double share(int part, int whole)
{
    return round(100.0 * part / MAX(whole, 1)) / 100;
}

static IqSample describe(const IqParse *parse, IqRange tokens, const Neighbour *sentences)
{
    const IqDocument *document = parse->document;
    IqRange around = {iq_sentence_of(parse, tokens.begin).begin,
                      iq_sentence_of(parse, tokens.end - 1).end};
    Neighbour before = sentences[iq_word(parse, tokens.begin)->sentence];
    Neighbour after = sentences[iq_word(parse, tokens.end - 1)->sentence + 2];
    int characters = iq_range_size(iq_document_characters(document, tokens));
    guint hash = 0;
    bool has_verb = false;
    for (int w = tokens.begin; w < tokens.end; w++) {
        hash = 31 * hash + g_str_hash(iq_word(parse, w)->lower);
        has_verb |= iq_has_tag(parse, w, "V*");
    }
    return (IqSample){{
        [STRING] = hash,
        [HAS_VERB] = has_verb,
        [AFTER_COLON] =
            iq_has_form(parse, tokens.begin - 1, ":") || iq_has_form(parse, around.begin - 1, ":"),
        [TOKENS] = iq_range_size(tokens) - 2,
        [CHARACTERS] = characters - 2,
        [TOKEN_SHARE] = share(iq_range_size(tokens), iq_range_size(around)),
        [CHARACTER_SHARE] =
            share(characters, iq_range_size(iq_document_characters(document, around))),
        [PASSAGE_BEFORE] = before.has_mark,
        [PASSAGE_AFTER] = after.has_mark,
        [CUE_BEFORE] = before.has_cue,
        [CUE_AFTER] = after.has_cue,
        [IS_WHOLE_SENTENCE] = around.begin == tokens.begin && around.end <= tokens.end + 1,
    }};
}

GArray *iq_passages_find(const IqParse *parse, const IqLexicon *lexicon)
{
    GArray *passages = g_array_new(FALSE, FALSE, sizeof(IqPassage));
    g_autoptr(GArray) open = iq_ints_new();
    for (int w = 0; w < iq_len(parse->words); w++) {
        if (iq_token_follows_breaks(parse->document, w) >= 2)
            g_array_set_size(open, 0);
        if (iq_has_form(parse, w, "„"))
            iq_ints_push(open, w);
        if (!iq_has_form(parse, w, "“") || open->len == 0)
            continue;
        IqPassage passage = {{iq_ints(open)[open->len - 1], w + 1}};
        g_array_set_size(open, open->len - 1);
        while (passages->len > 0 &&
               g_array_index(passages, IqPassage, passages->len - 1).tokens.begin >
                   passage.tokens.begin)
            g_array_set_size(passages, passages->len - 1);
        if (iq_range_size(passage.tokens) > 2)
            g_array_append_val(passages, passage);
    }
    g_autofree Neighbour *sentences = describe_sentences(parse, lexicon);
    for (int p = 0; p < iq_len(passages); p++) {
        IqPassage *passage = &g_array_index(passages, IqPassage, p);
        passage->sample = describe(parse, passage->tokens, sentences);
    }
    return passages;
}

GArray *iq_passages_label(const IqParse *parse, const IqLexicon *lexicon, const GPtrArray *groups)
{
    g_autoptr(GArray) passages = iq_passages_find(parse, lexicon);
    GArray *samples = g_array_new(FALSE, FALSE, sizeof(IqSample));
    for (int p = 0; p < iq_len(passages); p++) {
        IqPassage passage = g_array_index(passages, IqPassage, p);
        g_autoptr(GArray) tokens = g_array_append_val(iq_ranges_new(), passage.tokens);
        bool is_direct = false, is_mixed = false;
        for (int g = 0; g < iq_len(groups); g++) {
            const IqGroup *group = groups->pdata[g];
            if (2 * iq_ranges_overlap(tokens, iq_group_quote(group)) >
                iq_range_size(passage.tokens))
                *(g_ascii_strcasecmp(group->type, "Direct") == 0 ? &is_direct : &is_mixed) = true;
        }
        passage.sample.label = is_direct && !is_mixed;
        g_array_append_val(samples, passage.sample);
    }
    return samples;
}

IqForest *iq_passages_learn(const GPtrArray *documents, int folds, int left_out)
{
    g_autoptr(GArray) samples = g_array_new(FALSE, FALSE, sizeof(IqSample));
    for (int d = 0; d < iq_len(documents); d++) {
        const GArray *own = documents->pdata[d];
        if (d % folds != left_out)
            g_array_append_vals(samples, own->data, own->len);
    }
    return samples->len > 0 ? iq_forest_grow(samples) : NULL;
}

/* The paper's rule drops what has at most three tokens and no verb. */
static bool passes_baseline(const IqSample *sample)
{
    return sample->features[TOKENS] > 3 || sample->features[HAS_VERB] > 0;
}

static void count(IqTally *tally, bool guess, bool label)
{
    iq_tally_add(tally, (IqTally){guess && label, guess, guess && label, label}, 1);
}

IqPassageScores iq_passages_cross_validate(const GPtrArray *documents, int folds)
{
    IqPassageScores scores = {0};
    for (int fold = 0; fold < folds; fold++) {
        g_autoptr(IqForest) forest = iq_passages_learn(documents, folds, fold);
        for (int d = fold; d < iq_len(documents); d += folds) {
            const GArray *samples = documents->pdata[d];
            for (int s = 0; s < iq_len(samples); s++, scores.passages++) {
                const IqSample *sample = &g_array_index(samples, IqSample, s);
                count(&scores.baseline, passes_baseline(sample), sample->label);
                count(&scores.forest, forest && iq_forest_vote(forest, sample) >= 0.5,
                      sample->label);
            }
        }
    }
    return scores;
}
