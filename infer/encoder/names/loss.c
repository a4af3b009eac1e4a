/* A group may point to any candidate that leads to its speaker, so the loss is that of their sum.
 */
#include "infer/encoder/names/head.h"

static const double tag_weight = 0.5, link_weight = 1, kind_weight = 0.3;

enum {
    UNKNOWN = -1 /* a label that the cross-entropy passes over */
};

/* Each has the index of its gold entity. One of no kind is taken for a person. */
static GArray *gold_mentions(NamesSection section)
{
    const GPtrArray *entities = section.document->entities;
    IqRange window = section.example->tokens;
    GArray *mentions = iq_mentions_new();
    for (int e = 0; entities && e < iq_len(entities); e++) {
        const IqEntity *entity = entities->pdata[e];
        for (int m = 0; m < iq_len(entity->mentions); m++) {
            IqMention mention = {iq_range_at(entity->mentions, m),
                                 entity->kind ? entity->kind : IQ_PERSON, e};
            if (mention.tokens.begin >= window.begin && mention.tokens.end <= window.end)
                g_array_append_val(mentions, mention);
        }
    }
    iq_mentions_sort(mentions);
    return mentions;
}

static void add_tags(GArray *tags, NamesSection section, const GArray *mentions)
{
    while (iq_len(tags) < section.rows.end)
        iq_ints_push(tags, section.document->entities ? NAMES_OUTSIDE : UNKNOWN);
    for (int m = 0; m < iq_len(mentions); m++) {
        const IqMention *mention = iq_mention_at(mentions, m);
        IqRange words =
            iq_range_shift(mention->tokens, section.rows.begin - section.example->tokens.begin);
        for (int w = words.begin; w < words.end; w++)
            iq_ints(tags)[w] = names_tag(mention->kind, w > words.begin);
    }
}

/* Rows of one length with indices of pairs. The number of pairs stands for none. */
typedef struct {
    GArray *all, *right;
    int length;
    GArray *kinds; /* of each turn */
} Choices;

static void choices_clear(void *data)
{
    Choices *choices = data;
    g_array_unref(choices->all);
    g_array_unref(choices->right);
    g_array_unref(choices->kinds);
}

static const char *name_of(const NamesScene *scene, int turn)
{
    return names_turn_at(scene, turn)->group->details[IQ_SPEAKER_NAME];
}

/* Two speakers without a name need not be one: either way the result is none, and their kind. */
static bool is_right(const NamesScene *scene, const GArray *gold, NamesPair pair)
{
    const char *name = name_of(scene, pair.turn);
    int earlier = names_pair_turn(scene, pair), mention = names_pair_mention(scene, pair);
    if (mention >= 0) {
        const GPtrArray *entities = scene->section.document->entities;
        const IqEntity *entity = entities->pdata[iq_mention_at(gold, mention)->entity];
        return g_str_equal(name, entity->name);
    }
    if (earlier < 0)
        return !*name;
    return g_str_equal(name, name_of(scene, earlier)) &&
           (*name || iq_group_kind(names_turn_at(scene, pair.turn)->group) ==
                         iq_group_kind(names_turn_at(scene, earlier)->group));
}

/* A speaker who is out of reach had better get no name than another's. */
static void add_row(Choices *choices, const NamesScene *scene, const GArray *gold, int turn)
{
    IqRange pairs = names_turn_at(scene, turn)->pairs;
    int none = iq_len(scene->pairs), start = iq_len(choices->right);
    bool has_right = false;
    for (int p = pairs.begin; p < pairs.begin + choices->length; p++) {
        int earlier = p < pairs.end ? names_pair_turn(scene, names_pair_at(scene, p)) : -1;
        bool is_known = p < pairs.end && (earlier < 0 || name_of(scene, earlier));
        bool counts = is_known && is_right(scene, gold, names_pair_at(scene, p));
        iq_ints_push(choices->all, is_known ? p : none);
        iq_ints_push(choices->right, counts ? p : none);
        has_right |= counts;
    }
    if (!has_right)
        iq_ints(choices->right)[start] = pairs.begin;
}

static Choices list_choices(const NamesScene *scene, const GArray *gold)
{
    Choices choices = {iq_ints_new(), iq_ints_new(), 0, iq_ints_new()};
    for (int t = 0; t < iq_len(scene->turns); t++)
        choices.length = MAX(choices.length, iq_range_size(names_turn_at(scene, t)->pairs));
    for (int t = 0; t < iq_len(scene->turns); t++) {
        const IqGroup *group = names_turn_at(scene, t)->group;
        iq_ints_push(choices.kinds,
                     group->details[IQ_SPEAKER_KIND] ? (int)iq_group_kind(group) : UNKNOWN);
        if (name_of(scene, t) && scene->section.document->entities)
            add_row(&choices, scene, gold, t);
    }
    return choices;
}

/* [1]: the sum over the rows, of the logarithm of each one's summed odds. */
static Tensor log_odds(Scope *outer, Tensor logits, const GArray *rows, int length, int device)
{
    SCOPE(s);
    Tensor table = atg_reshape(s, iq_look_up(s, logits, rows, device), DIMS(-1, length));
    Tensor sums = atg_reshape(s, atg_logsumexp(s, table, 1), DIMS(-1));
    return atg_mul_scalar(outer, atg_mean(s, sums, 0), (double)at_count(sums));
}

static Tensor add_links(Scope *outer, Tensor sum, NamesLogits logits, const Choices *choices,
                        int device)
{
    SCOPE(s);
    Tensor kinds = atg_cross_entropy(s, logits.kinds, iq_ints_tensor(s, choices->kinds, device));
    Tensor none = atg_full(s, DIMS(1, 1), IQ_MASKED, AT_FLOAT32, device);
    Tensor pairs = atg_cat(s, TENSORS(logits.pairs, none), 0);
    Tensor links = atg_sub(s, log_odds(s, pairs, choices->all, choices->length, device),
                           log_odds(s, pairs, choices->right, choices->length, device));
    return iq_add_weighted(outer, iq_add_weighted(s, sum, kind_weight, kinds), link_weight, links);
}

/* What a batch asks of each head. */
typedef struct {
    GArray *tags;
    GPtrArray *groups; /* of each section, which its scene borrows */
    GArray *scenes, *choices;
} Targets;

static Targets targets_new(const NamesBatch *batch)
{
    Targets targets = {iq_ints_new(),
                       g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref),
                       names_scenes_new(), g_array_new(FALSE, FALSE, sizeof(Choices))};
    g_array_set_clear_func(targets.choices, choices_clear);
    for (int n = 0; n < iq_len(batch->examples); n++) {
        NamesSection section = names_section(batch, n);
        GPtrArray *groups = iq_groups_within(section.document->groups, section.example->tokens);
        iq_groups_sort(groups);
        g_ptr_array_add(targets.groups, groups);
        g_autoptr(GArray) gold = gold_mentions(section);
        add_tags(targets.tags, section, gold);
        names_scenes_add(targets.scenes, section, groups, gold);
        Choices choices = list_choices(names_scene_at(targets.scenes, n), gold);
        g_array_append_val(targets.choices, choices);
    }
    return targets;
}

static void targets_clear(Targets *targets)
{
    g_array_unref(targets->tags);
    g_array_unref(targets->scenes);
    g_array_unref(targets->choices);
    g_ptr_array_unref(targets->groups);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Targets, targets_clear)

static Tensor head_loss(Scope *outer, const NamesHead *head, const NamesBatch *batch,
                        const Targets *targets)
{
    SCOPE(s);
    int device = batch->pass->device;
    Tensor context = names_context(s, head, batch);
    Tensor discourse = names_discourse(s, head, batch, targets->scenes, context);
    Tensor sum = atg_mul_scalar(s,
                                atg_cross_entropy(s, iq_linear(s, head->tags, context),
                                                  iq_ints_tensor(s, targets->tags, device)),
                                tag_weight);
    for (int n = 0; n < iq_len(targets->scenes); n++) {
        const Choices *choices = &g_array_index(targets->choices, Choices, n);
        if (choices->all->len > 0)
            sum = add_links(
                s, sum, names_link(s, head, names_scene_at(targets->scenes, n), discourse, device),
                choices, device);
    }
    return at_keep(outer, sum);
}

static bool has_entities(const NamesBatch *batch)
{
    for (int n = 0; n < iq_len(batch->examples); n++)
        if (names_section(batch, n).document->entities)
            return true;
    return false;
}

Tensor names_add_loss(Scope *outer, Tensor sum, double weight, const Names *names,
                      const NamesBatch *batch)
{
    if (!names->learns || !has_entities(batch))
        return at_keep(outer, sum);
    SCOPE(s);
    g_auto(Targets) targets = targets_new(batch);
    for (int h = 0; h < names->count; h++)
        sum = iq_add_weighted(s, sum, weight / names->count,
                              head_loss(s, &names->heads[h], batch, &targets));
    return at_keep(outer, sum);
}
