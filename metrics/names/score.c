#include "metrics/names/score.h"

#include "metrics/names/overlap.h"
#include "metrics/names/referents.h"

static GArray *tallies_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(IqTally));
}

void iq_name_scores_init(IqNameScores *scores)
{
    *scores = (IqNameScores){0};
    for (IqNameFigure figure = 0; figure < IQ_NAME_FIGURES; figure++)
        scores->figures[figure] = tallies_new();
    for (IqNameFigure figure = 0; figure < IQ_NAME_FIGURES_BY_TYPE; figure++)
        scores->by_type[figure] = iq_labels_new((GDestroyNotify)g_array_unref);
}

void iq_name_scores_clear(IqNameScores *scores)
{
    for (IqNameFigure figure = 0; figure < IQ_NAME_FIGURES; figure++)
        g_clear_pointer(&scores->figures[figure], g_array_unref);
    for (IqNameFigure figure = 0; figure < IQ_NAME_FIGURES_BY_TYPE; figure++)
        g_clear_pointer(&scores->by_type[figure], g_tree_unref);
}

/* Of one document. */
typedef struct {
    IqNameScores *scores;
    IqReferents *referents;
    IqTally figures[IQ_NAME_FIGURES];
    GTree *by_type[IQ_NAME_FIGURES_BY_TYPE];
} Counts;

static void count(IqTally *share, bool is_hit)
{
    iq_tally_add(share, (IqTally){is_hit, 1, is_hit, 1}, 1);
}

static const char *name_of(const IqGroup *group)
{
    return group && group->details[IQ_SPEAKER_NAME] ? group->details[IQ_SPEAKER_NAME] : "";
}

static bool is_right(Counts *counts, const IqGroup *gold, const IqGroup *predicted)
{
    return *name_of(predicted) &&
           g_strcmp0(iq_referent(counts->referents, name_of(predicted)), name_of(gold)) == 0;
}

static void count_by_type(Counts *counts, IqNameFigure figure, const char *type, bool is_hit)
{
    count(&counts->figures[figure], is_hit);
    if (*type)
        count(iq_tally_of(counts->by_type[figure], type), is_hit);
}

static void count_gender(Counts *counts, const IqGroup *gold, IqGender given)
{
    IqGender wanted = iq_group_gender(gold);
    if (wanted)
        count(&counts->figures[IQ_NAMES_GENDER_GIVEN], given);
    if (wanted && given)
        count(&counts->figures[IQ_NAMES_GENDER_RIGHT], given == wanted);
    counts->scores->unfounded_genders += given && !wanted && gold->details[IQ_SPEAKER_GENDER];
}

/* `answer` is NULL for a quotation that was missed. */
static void count_gold(Counts *counts, const IqGroup *gold, const IqGroup *answer)
{
    IqKind kind = iq_group_kind(gold);
    if (*name_of(gold))
        count_by_type(counts, IQ_NAMES_SPEAKERS, gold->type, is_right(counts, gold, answer));
    if (*name_of(gold) && kind == IQ_PERSON)
        count_by_type(counts, IQ_NAMES_PERSONS, gold->type, is_right(counts, gold, answer));
    if (answer && (kind == IQ_PERSON || kind == IQ_ORGANISATION))
        count(&counts->figures[IQ_NAMES_KIND], iq_group_kind(answer) == kind);
    count_gender(counts, gold, answer ? iq_group_gender(answer) : IQ_NO_GENDER);
}

static void count_predicted(Counts *counts, const IqGroup *predicted, const IqGroup *judge)
{
    if (!*name_of(predicted))
        return;
    counts->scores->unmatched += !judge;
    if (judge && judge->details[IQ_SPEAKER_NAME])
        count(&counts->figures[IQ_NAMES_WRONG], !is_right(counts, judge, predicted));
}

static GPtrArray *quotes_of(const GPtrArray *groups)
{
    GPtrArray *quotes = g_ptr_array_sized_new(groups->len);
    for (int g = 0; g < iq_len(groups); g++)
        g_ptr_array_add(quotes, iq_group_quote(groups->pdata[g]));
    return quotes;
}

/* Calls `visit` with each group and the one of `others` that it overlaps best, or NULL. */
static void count_groups(Counts *counts, const GPtrArray *groups, const GPtrArray *others,
                         void (*visit)(Counts *, const IqGroup *, const IqGroup *))
{
    g_autoptr(GPtrArray) quotes = quotes_of(groups), other_quotes = quotes_of(others);
    g_autofree int *best = iq_best_overlaps(quotes, other_quotes);
    for (int g = 0; g < iq_len(groups); g++)
        visit(counts, groups->pdata[g], best[g] < 0 ? NULL : others->pdata[best[g]]);
}

static guint hash_range(const void *range)
{
    return (guint)((const IqRange *)range)->begin * 31 + (guint)((const IqRange *)range)->end;
}

static gboolean same_range(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(IqRange)) == 0;
}

/* Gold lists all names of the kinds that it has, and says nothing of the other kinds. */
static IqTally count_mentions(const GPtrArray *gold, const GPtrArray *predicted)
{
    g_autoptr(GHashTable) wanted = g_hash_table_new(hash_range, same_range);
    bool is_listed[IQ_KINDS] = {false};
    for (int e = 0; e < iq_len(gold); e++) {
        const IqEntity *entity = gold->pdata[e];
        is_listed[entity->kind] |= entity->mentions->len > 0;
        for (int m = 0; m < iq_len(entity->mentions); m++)
            g_hash_table_add(wanted, &g_array_index(entity->mentions, IqRange, m));
    }
    IqTally tally = {.gold = g_hash_table_size(wanted)};
    for (int e = 0; predicted && tally.gold > 0 && e < iq_len(predicted); e++) {
        const IqEntity *entity = predicted->pdata[e];
        bool is_judged = !entity->kind || is_listed[IQ_NO_KIND] || is_listed[entity->kind];
        for (int m = 0; m < iq_len(entity->mentions); m++) {
            bool is_hit = g_hash_table_remove(wanted, &g_array_index(entity->mentions, IqRange, m));
            iq_tally_add(&tally, (IqTally){is_hit, is_hit || is_judged, is_hit, 0}, 1);
        }
    }
    return tally;
}

static void count_document(Counts *counts, const IqDocument *gold, const IqDocument *predicted)
{
    count_groups(counts, gold->groups, predicted->groups, count_gold);
    if (gold->annotated)
        count_groups(counts, predicted->groups, gold->groups, count_predicted);
    IqTally wrong = counts->figures[IQ_NAMES_WRONG], named = counts->figures[IQ_NAMES_SPEAKERS];
    counts->figures[IQ_NAMES_RIGHT] =
        (IqTally){wrong.gold - wrong.found, wrong.gold, named.found, named.gold};
    if (gold->entities)
        counts->figures[IQ_NAMES_MENTIONS] = count_mentions(gold->entities, predicted->entities);
}

static gboolean keep_type(void *type, void *tally, void *by_type)
{
    if (!g_tree_lookup(by_type, type))
        g_tree_insert(by_type, type, tallies_new());
    g_array_append_vals(g_tree_lookup(by_type, type), tally, 1);
    return FALSE;
}

void iq_name_scores_add(IqNameScores *scores, const IqDocument *gold, const IqDocument *predicted)
{
    scores->in_prediction |= predicted && iq_document_has_names(predicted);
    if (!iq_document_has_names(gold))
        return;
    scores->in_gold = true;
    g_autoptr(IqDocument) empty = predicted ? NULL : iq_document_new(gold->name, gold->origin);
    g_autoptr(IqReferents) referents = iq_referents_new(gold, predicted ? predicted : empty);
    Counts counts = {scores, referents};
    for (IqNameFigure figure = 0; figure < IQ_NAME_FIGURES_BY_TYPE; figure++)
        counts.by_type[figure] = iq_labels_new(g_free);
    count_document(&counts, gold, predicted ? predicted : empty);
    for (IqNameFigure figure = 0; figure < IQ_NAME_FIGURES; figure++)
        if (counts.figures[figure].gold + counts.figures[figure].predicted > 0)
            g_array_append_val(scores->figures[figure], counts.figures[figure]);
    for (IqNameFigure figure = 0; figure < IQ_NAME_FIGURES_BY_TYPE; figure++) {
        g_tree_foreach(counts.by_type[figure], keep_type, scores->by_type[figure]);
        g_tree_unref(counts.by_type[figure]);
    }
}

double iq_names_figure(const IqNameScores *scores, IqNameFigure figure)
{
    return iq_f1(iq_tallies_sum(scores->figures[figure]));
}
