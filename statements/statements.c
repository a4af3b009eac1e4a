#include "statements/statements.h"

#include "data/marks.h"
#include "statements/cues.h"
#include "statements/passages.h"
#include "statements/slots.h"

/* The document is read a unit at a time: a sentence, or those that one direct passage spans. */
typedef struct {
    const IqParse *parse;
    const IqLexicon *lexicon;
    GPtrArray *found;
    const IqGroup *last; /* the latest statement with a speaker */
    int last_end;        /* of the unit that held it */
    IqGroup *announced;  /* a frame whose colon ended the unit before */
} Reading;

IqScheme *iq_statements_scheme(void)
{
    g_autoptr(cJSON) json = cJSON_Parse(
        "{\"roles\": [\"speaker\", \"cue\", \"addressee\", \"frame\"], \"media\": [\"" IQ_SPEECH
        "\"],"
        " \"types\": [\"" IQ_DIRECT "\", \"" IQ_INDIRECT "\", \"" IQ_CONTINUED "\", \"" IQ_REPORTED
        "\"]}");
    return iq_scheme_from_json(json, NULL);
}

static const GArray *speaker_of(const IqGroup *group)
{
    return group ? iq_group_find(group, "speaker") : NULL;
}

static bool has_content(const IqGroup *group)
{
    return iq_group_quote(group)->len > 0;
}

/* With the roles of `model`, which may be NULL, or only with its speaker. */
static IqGroup *new_statement(const char *type, IqRange quote, const IqGroup *model,
                              bool only_speaker)
{
    IqGroup *group = iq_group_new(type, IQ_SPEECH);
    iq_group_add(group, IQ_QUOTE, quote);
    for (int p = 1; model && p < iq_len(model->parts); p++) {
        const IqPart *part = iq_group_part(model, p);
        for (int r = 0;
             r < iq_len(part->tokens) && (!only_speaker || part->tokens == speaker_of(model));
             r++) {
            IqRange range = iq_range_at(part->tokens, r);
            iq_group_add(group, part->name, (IqRange){range.begin, MIN(range.end, quote.begin)});
            iq_group_add(group, part->name, (IqRange){MAX(range.begin, quote.end), range.end});
        }
    }
    return group;
}

static void keep(Reading *reading, IqGroup *group, IqRange unit)
{
    g_ptr_array_add(reading->found, group);
    reading->last = speaker_of(group) ? group : reading->last;
    reading->last_end = unit.end;
}

/* Without those inside `passages`, which are the quoted person's own, or inside another's frame. */
static GPtrArray *read_cues(const Reading *reading, IqRange unit, const GArray *passages)
{
    GPtrArray *cues = iq_groups_new();
    for (int w = unit.begin, p = 0; w < unit.end; w++) {
        if (p < iq_len(passages) && w == iq_range_at(passages, p).begin) {
            w = iq_range_at(passages, p++).end - 1;
            continue;
        }
        g_autoptr(IqGroup) group =
            iq_cue_read(reading->parse, reading->lexicon, w, speaker_of(reading->last));
        const IqGroup *before = cues->len > 0 ? cues->pdata[cues->len - 1] : NULL;
        bool repeats = group && before &&
                       iq_ranges_similarity(iq_group_quote(group), iq_group_quote(before)) > 0.8;
        if (group && !repeats)
            g_ptr_array_add(cues, g_steal_pointer(&group));
    }
    return cues;
}

/* For a reporting verb that the lexicon lacks: the subject of the sentence at `word`. */
static IqGroup *guess_frame(const IqParse *parse, int word)
{
    IqGroup *group = iq_group_new(IQ_INDIRECT, IQ_SPEECH);
    IqRange sentence = iq_sentence_of(parse, word);
    int root = iq_trim(parse, sentence).begin;
    while (root < sentence.end && iq_word(parse, root)->head != IQ_NO_WORD)
        root = iq_word(parse, root)->head;
    iq_group_add(group, "frame", sentence);
    if (root == sentence.end)
        return group;
    bool is_verb = iq_has_tag(parse, root, "V*");
    iq_group_add(group, "speaker",
                 iq_slot_phrase(parse, is_verb ? iq_slot_find(parse, root, "subj") : root));
    if (iq_has_tag(parse, root, "VV*"))
        iq_group_add(group, "cue", (IqRange){root, root + 1});
    return group;
}

/* The index of the cue whose content holds most of the passage; else of one without content; or -1.
 */
static int find_reporter(const GPtrArray *cues, const GArray *passage)
{
    int best = -1, most = 0;
    for (int c = 0; c < iq_len(cues); c++) {
        int merit = has_content(cues->pdata[c])
                        ? 2 * iq_ranges_overlap(passage, iq_group_quote(cues->pdata[c]))
                        : 1;
        best = merit > most ? c : best;
        most = MAX(most, merit);
    }
    return best;
}

/* A cue whose content is little more than direct speech is used up. That of a mixed statement
 * stays. */
static void read_passages(Reading *reading, IqRange unit, const GArray *passages, GPtrArray *cues)
{
    enum {
        MOST_UNQUOTED = 3
    };
    const IqParse *parse = reading->parse;
    IqGroup *previous = NULL;
    for (int p = 0, previous_reporter = -1; p < iq_len(passages); p++) {
        IqRange quote = iq_range_at(passages, p);
        g_autoptr(GArray) tokens = g_array_append_val(iq_ranges_new(), quote);
        int reporter = find_reporter(cues, tokens);
        if (reporter >= 0 && reporter == previous_reporter) {
            iq_group_add(previous, IQ_QUOTE, quote);
            continue;
        }
        IqRange before = iq_trim(parse, (IqRange){unit.begin, quote.begin});
        IqRange after = iq_trim(parse, (IqRange){quote.end, unit.end});
        g_autoptr(IqGroup) guessed =
            reporter < 0 && iq_range_size(before) + iq_range_size(after) > 0
                ? guess_frame(parse, iq_range_size(before) ? before.begin : after.begin)
                : NULL;
        const IqGroup *model = reporter >= 0 ? cues->pdata[reporter]
                               : guessed     ? guessed
                                             : reading->announced;
        previous = new_statement(IQ_DIRECT, quote, model ? model : reading->last, !model);
        previous_reporter = reporter;
        keep(reading, previous, unit);
    }
    for (int c = 0; c < iq_len(cues); c++) {
        GArray *content = iq_group_quote(cues->pdata[c]);
        int quoted = iq_ranges_overlap(content, passages);
        if (quoted > 0 && iq_ranges_size(content) - quoted <= MOST_UNQUOTED)
            g_array_set_size(content, 0);
    }
}

static bool is_in_subjunctive(const IqParse *parse, IqRange sentence)
{
    for (int w = sentence.begin; w < sentence.end; w++) {
        const IqWord *word = iq_word(parse, w);
        int verb = word->relation == IQ_AUXILIARY && word->head != IQ_NO_WORD ? word->head : w;
        if (iq_is_subjunctive(parse, w) && (iq_word(parse, verb)->head == IQ_NO_WORD ||
                                            iq_word(parse, verb)->relation == IQ_CONJUNCT))
            return true;
    }
    return false;
}

/* A sentence without a frame continues what was said or announced just before. */
static void read_continuation(Reading *reading, IqRange unit)
{
    const IqParse *parse = reading->parse;
    IqGroup *previous =
        reading->found->len > 0 ? reading->found->pdata[reading->found->len - 1] : NULL;
    if (reading->announced && iq_group_find(reading->announced, "cue") &&
        speaker_of(reading->announced)) {
        keep(reading, new_statement(IQ_INDIRECT, unit, reading->announced, false), unit);
    } else if (previous && reading->last_end == unit.begin &&
               g_str_equal(previous->type, IQ_CONTINUED) &&
               iq_token_follows_breaks(parse->document, unit.begin) < 2) {
        iq_group_add(previous, IQ_QUOTE, unit);
        reading->last_end = unit.end;
    } else if (reading->last_end == unit.begin && previous) {
        keep(reading, new_statement(IQ_CONTINUED, unit, reading->last, true), unit);
    } else if (unit.begin > 0) {
        g_autoptr(IqGroup) guessed = guess_frame(parse, unit.begin - 1);
        keep(reading, new_statement(IQ_CONTINUED, unit, guessed, true), unit);
    }
}

static void read_unit(Reading *reading, IqRange unit, const GArray *passages)
{
    const IqParse *parse = reading->parse;
    g_autoptr(GPtrArray) cues = read_cues(reading, unit, passages);
    bool is_framed = passages->len > 0;
    for (int c = 0; c < iq_len(cues); c++)
        is_framed |= has_content(cues->pdata[c]) &&
                     !g_str_equal(((IqGroup *)cues->pdata[c])->type, IQ_REPORTED);
    read_passages(reading, unit, passages, cues);
    bool continues = !is_framed && is_in_subjunctive(parse, unit);
    if (continues)
        read_continuation(reading, unit);
    g_clear_pointer(&reading->announced, iq_group_free);
    bool announces = iq_has_form(parse, unit.end - 1, ":");
    while (!continues && cues->len > 0) {
        g_autoptr(IqGroup) group = g_ptr_array_steal_index(cues, 0);
        if (has_content(group) && (speaker_of(group) || !g_str_equal(group->type, IQ_REPORTED)))
            keep(reading, g_steal_pointer(&group), unit);
        else if (announces && !reading->announced)
            reading->announced = g_steal_pointer(&group);
    }
    if (announces && !reading->announced)
        reading->announced = guess_frame(parse, unit.end - 1);
}

static GArray *find_direct(const IqParse *parse, const IqLexicon *lexicon, const IqForest *forest)
{
    g_autoptr(GArray) passages = iq_passages_find(parse, lexicon);
    GArray *direct = iq_ranges_new();
    for (int p = 0; p < iq_len(passages); p++) {
        const IqPassage *passage = &g_array_index(passages, IqPassage, p);
        if (iq_forest_vote(forest, &passage->sample) >= 0.5)
            g_array_append_val(direct, passage->tokens);
    }
    return direct;
}

GPtrArray *iq_statements_find(const IqParse *parse, const IqLexicon *lexicon,
                              const IqForest *forest)
{
    g_autoptr(GArray) direct = find_direct(parse, lexicon, forest), passages = iq_ranges_new();
    Reading reading = {parse, lexicon, iq_groups_new()};
    for (int begin = 0, next = 0; begin < iq_len(parse->words);) {
        IqRange unit = iq_sentence_of(parse, begin);
        for (g_array_set_size(passages, 0);
             next < iq_len(direct) && iq_range_at(direct, next).begin < unit.end; next++) {
            g_array_append_vals(passages, &g_array_index(direct, IqRange, next), 1);
            unit.end = iq_sentence_of(parse, iq_range_at(direct, next).end - 1).end;
        }
        read_unit(&reading, unit, passages);
        begin = unit.end;
    }
    iq_group_free(reading.announced);
    iq_groups_sort(reading.found);
    return reading.found;
}
