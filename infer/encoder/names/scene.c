#include "infer/encoder/names/scene.h"

#include "data/marks.h"

/* The most candidates of a group, and how far they are sought, in mentions. */
enum {
    EARLIER_TURNS = 6,
    MENTIONS_BEFORE = 24,
    MENTIONS_INSIDE = 6,
    MENTIONS_BEHIND = 10,
    SEARCH_REACH = 256,
    EACH_ENTITY = 2, /* on one side */
    PLACES = 3       /* likewise: they are many, and seldom speak */
};

bool names_opens_paragraph(NamesSection section, int word)
{
    const IqWord *words = iq_example_words(section.example);
    if (iq_token_starts_paragraph(section.document, words[word].token))
        return true;
    return word > 0 && words[word].sentence != words[word - 1].sentence &&
           iq_token_starts_line(section.document, words[word].token);
}

static void raise_flag(NamesScene *scene, IqRange tokens, int flag)
{
    for (int t = tokens.begin; t < tokens.end; t++)
        iq_floats(scene->word_flags)[(t - names_first_token(scene)) * NAMES_WORD_FLAGS + flag] = 1;
}

static void add_turn(NamesScene *scene, const IqGroup *group)
{
    const GArray *speaker = iq_group_speaker(group);
    for (int p = 0; p < iq_len(group->parts); p++) {
        const GArray *tokens = iq_group_part(group, p)->tokens;
        int flag = p == 0 ? NAMES_IN_QUOTE : tokens == speaker ? NAMES_IN_SPEAKER : NAMES_IN_ROLE;
        for (int r = 0; r < iq_len(tokens); r++)
            raise_flag(scene, iq_range_at(tokens, r), flag);
    }
    IqRange quote = iq_ranges_extent(iq_group_quote(group));
    raise_flag(scene, (IqRange){quote.begin, quote.begin + 1}, NAMES_BEGINS_QUOTE);
    int shift = -names_first_token(scene);
    NamesTurn turn = {group, iq_range_shift(quote, shift),
                      speaker ? iq_range_shift(iq_range_at(speaker, 0), shift) : (IqRange){0}};
    g_array_append_val(scene->turns, turn);
}

static void add_pair(NamesScene *scene, int turn, int candidate)
{
    g_array_append_vals(scene->pairs, &(NamesPair){turn, candidate}, 1);
}

/* Goes from the mention `first` by `step`, up to but without `stop`. */
static void add_mentions(NamesScene *scene, int turn, int first, int stop, int step, int most)
{
    int begin = iq_len(scene->pairs), places = 0;
    for (int m = first; m != stop && abs(m - first) < SEARCH_REACH; m += step) {
        const IqMention *mention = iq_mention_at(scene->mentions, m);
        int alike = 0;
        for (int p = begin; p < iq_len(scene->pairs); p++) {
            int taken = names_pair_mention(scene, names_pair_at(scene, p));
            alike += iq_mention_at(scene->mentions, taken)->entity == mention->entity;
        }
        if (alike < EACH_ENTITY && (mention->kind != IQ_OTHER_KIND || places++ < PLACES))
            add_pair(scene, turn, 1 + iq_len(scene->turns) + m);
        if (iq_len(scene->pairs) - begin == most)
            break;
    }
}

/* Each sort of candidate comes with the nearest first. */
static void add_candidates(NamesScene *scene, int index)
{
    NamesTurn *turn = &g_array_index(scene->turns, NamesTurn, index);
    IqRange anchor = iq_range_shift(names_turn_anchor(turn), names_first_token(scene));
    int inside = iq_mentions_search(scene->mentions, anchor.begin),
        behind = iq_mentions_search(scene->mentions, anchor.end);
    turn->pairs.begin = iq_len(scene->pairs);
    add_pair(scene, index, 0);
    for (int earlier = index - 1; earlier >= MAX(index - EARLIER_TURNS, 0); earlier--)
        add_pair(scene, index, 1 + earlier);
    add_mentions(scene, index, inside - 1, -1, -1, MENTIONS_BEFORE);
    add_mentions(scene, index, inside, behind, 1, MENTIONS_INSIDE);
    add_mentions(scene, index, behind, iq_len(scene->mentions), 1, MENTIONS_BEHIND);
    turn->pairs.end = iq_len(scene->pairs);
}

void names_scenes_add(GArray *scenes, NamesSection section, const GPtrArray *groups,
                      const GArray *mentions)
{
    NamesScene scene = {
        .section = section,
        .turns = g_array_new(FALSE, FALSE, sizeof(NamesTurn)),
        .mentions = g_array_copy((GArray *)mentions),
        .pairs = g_array_new(FALSE, FALSE, sizeof(NamesPair)),
        .word_flags = iq_floats_new(iq_range_size(section.rows) * NAMES_WORD_FLAGS),
    };
    scene.entities = iq_entities_gather(section.document, scene.mentions);
    for (int m = 0; m < iq_len(scene.mentions); m++) {
        const IqMention *mention = iq_mention_at(scene.mentions, m);
        raise_flag(&scene, mention->tokens, NAMES_IN_NAME + (int)mention->kind - 1);
    }
    for (int g = 0; g < iq_len(groups); g++)
        add_turn(&scene, groups->pdata[g]);
    for (int g = 0; g < iq_len(groups); g++)
        add_candidates(&scene, g);
    scene.relations = names_relate(&scene);
    g_array_append_val(scenes, scene);
}

static void scene_clear(void *data)
{
    NamesScene *scene = data;
    g_array_unref(scene->turns);
    g_array_unref(scene->mentions);
    g_ptr_array_unref(scene->entities);
    g_array_unref(scene->pairs);
    g_array_unref(scene->word_flags);
    g_array_unref(scene->relations);
}

GArray *names_scenes_new(void)
{
    GArray *scenes = g_array_new(FALSE, FALSE, sizeof(NamesScene));
    g_array_set_clear_func(scenes, scene_clear);
    return scenes;
}
