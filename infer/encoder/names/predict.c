#include "infer/encoder/names/head.h"

#include <math.h>

static IqKind kind_of_tag(int tag)
{
    return (tag + 1) / 2;
}

static bool may_follow(int tag, int previous)
{
    IqKind kind = kind_of_tag(tag);
    return tag == NAMES_OUTSIDE || tag == names_tag(kind, false) || kind_of_tag(previous) == kind;
}

/* The likeliest tags in which each name has a beginning and one kind, by Viterbi's algorithm. */
static int *choose_tags(NamesSection section, const float *logits, int words)
{
    g_autofree int *origins = g_new(int, (size_t)words *NAMES_TAGS);
    float best[NAMES_TAGS] = {0}, next[NAMES_TAGS];
    for (int w = 0; w < words; w++, logits += NAMES_TAGS) {
        bool is_apart = w == 0 || names_opens_paragraph(section, w);
        for (int tag = 0; tag < NAMES_TAGS; tag++) {
            int *origin = &origins[w * NAMES_TAGS + tag];
            next[tag] = -INFINITY;
            *origin = NAMES_OUTSIDE;
            for (int previous = 0; previous < NAMES_TAGS; previous++)
                if (may_follow(tag, is_apart ? NAMES_OUTSIDE : previous) &&
                    best[previous] + logits[tag] > next[tag]) {
                    next[tag] = best[previous] + logits[tag];
                    *origin = previous;
                }
        }
        memcpy(best, next, sizeof best);
    }
    int *tags = g_new(int, words);
    for (int w = words - 1, tag = iq_argmax(best, NAMES_TAGS); w >= 0; w--) {
        tags[w] = tag;
        tag = origins[w * NAMES_TAGS + tag];
    }
    return tags;
}

static bool is_word(const IqDocument *document, int token)
{
    return g_unichar_isalnum(g_utf8_get_char(iq_document_token(document, token)->spelling));
}

static void find_mentions(GArray *mentions, NamesSection section, const GArray *logits)
{
    int words = iq_range_size(section.rows);
    g_autofree int *tags =
        choose_tags(section, iq_floats(logits) + (ptrdiff_t)section.rows.begin * NAMES_TAGS, words);
    for (int w = 0, end = 1; w < words; w = end++) {
        IqKind kind = kind_of_tag(tags[w]);
        while (kind && end < words && tags[end] == names_tag(kind, true))
            end++;
        IqMention mention = {iq_range_shift((IqRange){w, end}, section.example->tokens.begin),
                             kind};
        while (iq_range_size(mention.tokens) > 0 &&
               !is_word(section.document, mention.tokens.begin))
            mention.tokens.begin++;
        if (kind && iq_range_size(mention.tokens) > 0)
            g_array_append_val(mentions, mention);
    }
}

static void add_softmax(GArray *sums, float share, const GArray *logits, IqRange choice)
{
    const float *own = iq_floats(logits) + choice.begin;
    float peak = own[iq_argmax(own, iq_range_size(choice))], total = 0;
    for (int i = 0; i < iq_range_size(choice); i++)
        total += expf(own[i] - peak);
    for (int i = 0; i < iq_range_size(choice); i++)
        iq_floats(sums)[choice.begin + i] += share * expf(own[i] - peak) / total;
}

static void add_scaled(float *sums, float factor, const float *values, int count)
{
    for (int i = 0; i < count; i++)
        sums[i] += factor * values[i];
}

/* Fills a turn's row of `beliefs`: the probability of each kind, and then of each entity. */
static void follow_pairs(const NamesScene *scene, int turn, const float *pairs, const float *kinds,
                         float *beliefs)
{
    ptrdiff_t width = IQ_KINDS + iq_len(scene->entities);
    IqRange own = names_turn_at(scene, turn)->pairs;
    float *belief = beliefs + turn * width;
    for (int p = own.begin; p < own.end; p++) {
        int earlier = names_pair_turn(scene, names_pair_at(scene, p)),
            m = names_pair_mention(scene, names_pair_at(scene, p));
        if (m >= 0) {
            belief[names_speaker_kind(iq_mention_at(scene->mentions, m)->kind)] += pairs[p];
            belief[IQ_KINDS + iq_mention_at(scene->mentions, m)->entity] += pairs[p];
        } else if (earlier >= 0) {
            add_scaled(belief, pairs[p], beliefs + earlier * width, (int)width);
        } else {
            add_scaled(belief, pairs[p], kinds, IQ_KINDS);
        }
    }
}

/* It is the least likely to be ambiguous in the whole document. */
static IqRange longest_mention(const IqEntity *entity)
{
    IqRange longest = {0};
    for (int m = 0; m < iq_len(entity->mentions); m++)
        if (iq_range_size(iq_range_at(entity->mentions, m)) > iq_range_size(longest))
            longest = iq_range_at(entity->mentions, m);
    return longest;
}

static void point(IqGroup *group, const NamesScene *scene, const float *belief)
{
    IqKind kind = iq_argmax(belief, IQ_KINDS);
    iq_group_take_detail(group, IQ_SPEAKER_KIND, g_strdup(iq_kind_names[kind]));
    if (scene->entities->len == 0)
        return;
    int entity = iq_argmax(belief + IQ_KINDS, iq_len(scene->entities));
    group->name_confidence = MIN(belief[IQ_KINDS + entity], 1);
    group->name_mention = longest_mention(scene->entities->pdata[entity]);
}

/* Heads may take different ways to one speaker, so it is their probabilities that are averaged. */
static void add_opinion(GArray *pairs, GArray *kinds, float share, const NamesScene *scene,
                        NamesLogits logits)
{
    g_autoptr(GArray) own_pairs = iq_outputs(logits.pairs);
    g_autoptr(GArray) own_kinds = iq_outputs(logits.kinds);
    for (int t = 0; t < iq_len(scene->turns) && !at_failed(); t++) {
        add_softmax(pairs, share, own_pairs, names_turn_at(scene, t)->pairs);
        add_softmax(kinds, share, own_kinds, (IqRange){t * IQ_KINDS, (t + 1) * IQ_KINDS});
    }
}

static void link_groups(const Names *names, const NamesScene *scene, const Tensor *discourses,
                        int device, GPtrArray *groups)
{
    SCOPE(s);
    g_autoptr(GArray) pairs = iq_floats_new(iq_len(scene->pairs));
    g_autoptr(GArray) kinds = iq_floats_new(iq_len(groups) * IQ_KINDS);
    for (int h = 0; h < names->count; h++)
        add_opinion(pairs, kinds, 1.0F / (float)names->count, scene,
                    names_link(s, &names->heads[h], scene, discourses[h], device));
    size_t width = IQ_KINDS + scene->entities->len;
    g_autofree float *beliefs = g_new0(float, groups->len *width);
    for (int g = 0; g < iq_len(groups) && !at_failed(); g++) {
        follow_pairs(scene, g, iq_floats(pairs), iq_floats(kinds) + (ptrdiff_t)g * IQ_KINDS,
                     beliefs);
        point(groups->pdata[g], scene, beliefs + g * width);
    }
}

void names_predict(const Names *names, const NamesBatch *batch, GPtrArray *const *groups,
                   GArray *const *mentions)
{
    SCOPE(s);
    g_autofree Tensor *states = g_new(Tensor, names->count);
    Tensor mean = NO_TENSOR;
    for (int h = 0; h < names->count; h++) {
        states[h] = names_context(s, &names->heads[h], batch);
        mean = iq_add_weighted(s, mean, 1.0 / names->count,
                               iq_linear(s, names->heads[h].tags, states[h]));
    }
    g_autoptr(GArray) logits = iq_outputs(mean);
    g_autoptr(GArray) scenes = names_scenes_new();
    for (int n = 0; n < iq_len(batch->examples) && !at_failed(); n++) {
        find_mentions(mentions[n], names_section(batch, n), logits);
        iq_groups_sort(groups[n]);
        names_scenes_add(scenes, names_section(batch, n), groups[n], mentions[n]);
    }
    for (int h = 0; h < names->count; h++)
        states[h] = names_discourse(s, &names->heads[h], batch, scenes, states[h]);
    for (int n = 0; n < iq_len(scenes); n++)
        if (groups[n]->len > 0)
            link_groups(names, names_scene_at(scenes, n), states, batch->pass->device, groups[n]);
}
