/* How a candidate relates to a group: what a few thousand examples would not teach a network to
 * read from word states. Stored models depend on every value here. */
#include "data/names/gender.h"
#include "data/segment/language.h"
#include "infer/encoder/names/scene.h"

typedef enum {
    SORT, /* nobody, a mention by its kind, or a turn without and with a speaker */
    HAS_SPEAKER,
    WORDS_AWAY,
    SENTENCES_AWAY,
    PARAGRAPHS_AWAY, /* not set in a section that has only one */
    SPEAKERS_BETWEEN,
    RANK,        /* among the candidates of its sort on its side */
    GENDERS,     /* the group's and the candidate's */
    SHARES_WORD, /* "der Minister" and "Innenminister Meier" */
    IN_OWN_SPEAKER,
    IN_OWN_ROLE,
    IN_OWN_QUOTE,
    IN_EARLIER_QUOTE,
    IN_ANY_QUOTE,
    IN_ANY_SPEAKER,
    /* Of a mention's entity, in the whole section. */
    MENTION_COUNT,
    SPEAKER_COUNT,
    IS_FIRST_OF_KIND,
    IS_SPOKEN_OF,
    RELATIONS
} Relation;

/* A number is known by its sign and its binary length, up to so many bits. */
#define SIGNED(bits) (2 * (bits) + 1)

enum {
    TURN_SORT = IQ_KINDS,
    SORTS = TURN_SORT + 2,
    KNOWN_GENDERS = IQ_MALE + 1,
    CONTEXT_BEFORE = 4,
    CONTEXT_BEHIND = 8, /* words that may describe a name */
    TAG_REACH = 4,      /* "said the old man" */
    SHORTEST_STEM = 3,
    ENDING_BYTES = 6 /* compounds with the same head share so many */
};

static const int value_counts[RELATIONS] = {
    [SORT] = SORTS,
    [HAS_SPEAKER] = 2,
    [WORDS_AWAY] = SIGNED(10),
    [SENTENCES_AWAY] = SIGNED(5),
    [PARAGRAPHS_AWAY] = SIGNED(4),
    [SPEAKERS_BETWEEN] = SIGNED(3),
    [RANK] = SIGNED(4),
    [GENDERS] = KNOWN_GENDERS * KNOWN_GENDERS,
    [SHARES_WORD] = 2,
    [IN_OWN_SPEAKER] = 2,
    [IN_OWN_ROLE] = 2,
    [IN_OWN_QUOTE] = 2,
    [IN_EARLIER_QUOTE] = 2,
    [IN_ANY_QUOTE] = 2,
    [IN_ANY_SPEAKER] = 2,
    [MENTION_COUNT] = 5,
    [SPEAKER_COUNT] = 4,
    [IS_FIRST_OF_KIND] = 2,
    [IS_SPOKEN_OF] = 2,
};

static int first_column(Relation relation)
{
    int column = 0;
    for (Relation earlier = SORT; earlier < relation; earlier++)
        column += value_counts[earlier];
    return column;
}

int names_relation_width(void)
{
    return first_column(RELATIONS);
}

static void set(float *row, Relation relation, int value)
{
    row[first_column(relation) + value] = 1;
}

static int binary_length(int number, int most)
{
    return number == 0 ? 0 : MIN((int)g_bit_storage(abs(number)), most);
}

static void set_count(float *row, Relation relation, int count)
{
    set(row, relation, binary_length(count, value_counts[relation] - 1));
}

static void set_signed(float *row, Relation relation, int number)
{
    int bits = value_counts[relation] / 2;
    set(row, relation, bits + iq_compare(number, 0) * binary_length(number, bits));
}

/* Of a turn's speaker, or of an entity. */
typedef struct {
    IqGender gender;
    GArray *endings; /* sorted hashes, of the words that describe it */
    int speaker_count;
    bool is_first_of_kind;
} Profile;

typedef struct {
    const NamesScene *scene;
    int words;
    int *paragraphs, *speakers; /* for each word, how many have begun up to it */
    GArray *profiles;           /* of the turns, then of the entities */
} Survey;

static void profile_clear(void *profile)
{
    g_array_unref(((Profile *)profile)->endings);
}

static Profile *profile_at(const Survey *survey, int index)
{
    return &g_array_index(survey->profiles, Profile, index);
}

static Profile *entity_profile(const Survey *survey, int entity)
{
    return profile_at(survey, iq_len(survey->scene->turns) + entity);
}

static bool has_flag(const NamesScene *scene, int word, int flag)
{
    return iq_floats(scene->word_flags)[word * NAMES_WORD_FLAGS + flag] > 0;
}

static int sentence_of(const NamesScene *scene, int word)
{
    return iq_example_words(scene->section.example)[word].sentence;
}

static void add_endings(GArray *endings, const NamesScene *scene, int word)
{
    const IqDocument *document = scene->section.document;
    const IqToken *token = iq_document_token(document, names_first_token(scene) + word);
    g_autofree char *lower = g_utf8_strdown(token->spelling, -1);
    if (iq_language_lists(iq_language_rules(document->language), IQ_LIST_COMMON_WORDS, lower))
        return;
    g_auto(GStrv) stems = g_strsplit(lower, "-", -1);
    for (GStrv stem = stems; *stem; stem++) {
        size_t length = strlen(*stem);
        if (length >= SHORTEST_STEM)
            iq_ints_push(endings, (int)g_str_hash(*stem + length - MIN(length, ENDING_BYTES)));
    }
}

/* Of the words beside an `edge` of a quote, in its sentence; `step` leads away from it. */
static IqGender gender_beside(const Survey *survey, int edge, int step)
{
    const NamesScene *scene = survey->scene;
    IqGender gender = IQ_NO_GENDER;
    for (int w = edge + step; !gender && abs(w - edge) <= TAG_REACH; w += step) {
        if (w < 0 || w == survey->words || has_flag(scene, w, NAMES_IN_QUOTE) ||
            sentence_of(scene, w) != sentence_of(scene, edge))
            break;
        int token = names_first_token(scene) + w;
        gender = iq_phrase_gender(scene->section.document, (IqRange){token, token + 1}, true);
    }
    return gender;
}

/* Corpora of fiction seldom mark the "she" of "said she". */
static IqGender turn_gender(const Survey *survey, const NamesTurn *turn)
{
    const NamesScene *scene = survey->scene;
    if (turn->speaker.end > 0)
        return iq_phrase_gender(scene->section.document,
                                iq_range_shift(turn->speaker, names_first_token(scene)), true);
    IqGender behind = gender_beside(survey, turn->quote.end - 1, 1);
    return behind ? behind : gender_beside(survey, turn->quote.begin, -1);
}

static void profile_turn(const Survey *survey, int index)
{
    const NamesScene *scene = survey->scene;
    IqRange speaker = names_turn_at(scene, index)->speaker;
    Profile *profile = profile_at(survey, index);
    profile->gender = turn_gender(survey, names_turn_at(scene, index));
    for (int w = speaker.begin; w < speaker.end; w++)
        add_endings(profile->endings, scene, w);
}

static void profile_mention(const Survey *survey, int index, bool has_met[IQ_KINDS])
{
    const NamesScene *scene = survey->scene;
    const IqMention *mention = iq_mention_at(scene->mentions, index);
    IqRange name = names_mention_words(scene, index);
    Profile *profile = entity_profile(survey, mention->entity);
    profile->gender = ((const IqEntity *)scene->entities->pdata[mention->entity])->gender;
    profile->speaker_count += has_flag(scene, name.begin, NAMES_IN_SPEAKER);
    profile->is_first_of_kind |= !has_met[mention->kind];
    has_met[mention->kind] = true;
    for (int w = MAX(name.begin - CONTEXT_BEFORE, 0);
         w < MIN(name.end + CONTEXT_BEHIND, survey->words); w++)
        if (sentence_of(scene, w) == sentence_of(scene, name.begin))
            add_endings(profile->endings, scene, w);
}

static Survey survey_new(const NamesScene *scene)
{
    int words = iq_range_size(scene->section.rows);
    Survey survey = {scene, words, g_new0(int, words), g_new0(int, words),
                     g_array_new(FALSE, FALSE, sizeof(Profile))};
    for (int w = 1; w < words; w++) {
        survey.paragraphs[w] = survey.paragraphs[w - 1] + names_opens_paragraph(scene->section, w);
        survey.speakers[w] = survey.speakers[w - 1] + (has_flag(scene, w, NAMES_IN_SPEAKER) &&
                                                       !has_flag(scene, w - 1, NAMES_IN_SPEAKER));
    }
    g_array_set_clear_func(survey.profiles, profile_clear);
    while (survey.profiles->len < scene->turns->len + scene->entities->len)
        g_array_append_vals(survey.profiles, &(Profile){.endings = iq_ints_new()}, 1);
    for (int t = 0; t < iq_len(scene->turns); t++)
        profile_turn(&survey, t);
    bool has_met[IQ_KINDS] = {0};
    for (int m = 0; m < iq_len(scene->mentions); m++)
        profile_mention(&survey, m, has_met);
    for (int p = 0; p < iq_len(survey.profiles); p++)
        iq_ints_sort_unique(profile_at(&survey, p)->endings);
    return survey;
}

static void survey_clear(Survey *survey)
{
    g_free(survey->paragraphs);
    g_free(survey->speakers);
    g_array_unref(survey->profiles);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Survey, survey_clear)

static bool shares_word(const Profile *own, const Profile *other)
{
    for (int e = 0; other->endings->len > 0 && e < iq_len(own->endings); e++)
        if (iq_ints_search(other->endings, iq_ints(own->endings)[e]) >= 0)
            return true;
    return false;
}

/* Whether a part of the turn holds the first of these words. */
static bool part_holds(const NamesScene *scene, const NamesTurn *turn, int part, IqRange words)
{
    const GArray *tokens = iq_group_part(turn->group, part)->tokens;
    int token = names_first_token(scene) + words.begin;
    for (int r = 0; r < iq_len(tokens); r++)
        if (iq_range_meets(iq_range_at(tokens, r), (IqRange){token, token + 1}))
            return true;
    return false;
}

/* Between the nearest words of the two. Returns the side: -1, 0 or 1. */
static int set_distances(float *row, const Survey *survey, IqRange anchor, IqRange words)
{
    int side = words.end <= anchor.begin ? -1 : words.begin >= anchor.end;
    int from = side > 0 ? anchor.end - 1 : anchor.begin;
    int to = side < 0 ? words.end - 1 : side > 0 ? words.begin : from;
    set_signed(row, WORDS_AWAY, to - from);
    set_signed(row, SENTENCES_AWAY,
               sentence_of(survey->scene, to) - sentence_of(survey->scene, from));
    if (survey->paragraphs[survey->words - 1] > 0)
        set_signed(row, PARAGRAPHS_AWAY, survey->paragraphs[to] - survey->paragraphs[from]);
    set_signed(row, SPEAKERS_BETWEEN, survey->speakers[to] - survey->speakers[from]);
    return side;
}

static void set_place(float *row, const NamesScene *scene, int index, IqRange words)
{
    const NamesTurn *turn = names_turn_at(scene, index);
    bool is_in_role = false;
    for (int p = 1; p < iq_len(turn->group->parts); p++)
        is_in_role |= part_holds(scene, turn, p, words);
    set(row, IN_OWN_SPEAKER, iq_range_meets(turn->speaker, words));
    set(row, IN_OWN_ROLE, is_in_role);
    set(row, IN_OWN_QUOTE, part_holds(scene, turn, 0, words));
    set(row, IN_EARLIER_QUOTE, index > 0 && part_holds(scene, turn - 1, 0, words));
    set(row, IN_ANY_QUOTE, has_flag(scene, words.begin, NAMES_IN_QUOTE));
    set(row, IN_ANY_SPEAKER, has_flag(scene, words.begin, NAMES_IN_SPEAKER));
}

/* People seldom say their own name. */
static bool is_spoken_of(const NamesScene *scene, const NamesTurn *turn, int entity)
{
    for (int m = iq_mentions_search(scene->mentions, names_first_token(scene) + turn->quote.begin);
         m < iq_len(scene->mentions) && names_mention_words(scene, m).begin < turn->quote.end; m++)
        if (iq_mention_at(scene->mentions, m)->entity == entity &&
            part_holds(scene, turn, 0, names_mention_words(scene, m)))
            return true;
    return false;
}

static void set_entity(float *row, const Survey *survey, const NamesTurn *turn, int entity)
{
    const NamesScene *scene = survey->scene;
    set_count(row, MENTION_COUNT, iq_len(((IqEntity *)scene->entities->pdata[entity])->mentions));
    set_count(row, SPEAKER_COUNT, entity_profile(survey, entity)->speaker_count);
    set(row, IS_FIRST_OF_KIND, entity_profile(survey, entity)->is_first_of_kind);
    set(row, IS_SPOKEN_OF, is_spoken_of(scene, turn, entity));
}

/* `ranks` counts the candidates so far, by sort and side. */
static void relate(float *row, const Survey *survey, NamesPair pair, int ranks[SORTS][3])
{
    const NamesScene *scene = survey->scene;
    const NamesTurn *turn = names_turn_at(scene, pair.turn);
    int earlier = names_pair_turn(scene, pair), m = names_pair_mention(scene, pair);
    const IqMention *mention = m >= 0 ? iq_mention_at(scene->mentions, m) : NULL;
    const Profile *own = profile_at(survey, pair.turn),
                  *other = mention ? entity_profile(survey, mention->entity)
                                   : profile_at(survey, earlier);
    IqRange words =
        mention ? names_mention_words(scene, m) : names_turn_anchor(names_turn_at(scene, earlier));
    int side = set_distances(row, survey, names_turn_anchor(turn), words);
    if (mention) {
        set(row, SORT, (int)mention->kind);
        set_signed(row, RANK, side * ++ranks[mention->kind][1 + side]);
        set_entity(row, survey, turn, mention->entity);
    } else {
        set(row, SORT, TURN_SORT + (names_turn_at(scene, earlier)->speaker.end > 0));
        /* In a dialogue, the second and the third turn back are far from alike. */
        set(row, RANK, pair.turn - earlier);
    }
    set(row, GENDERS, (int)own->gender * KNOWN_GENDERS + (int)other->gender);
    set(row, SHARES_WORD, shares_word(own, other));
    set_place(row, scene, pair.turn, words);
}

GArray *names_relate(const NamesScene *scene)
{
    g_auto(Survey) survey = survey_new(scene);
    int width = names_relation_width();
    GArray *relations = iq_floats_new(iq_len(scene->pairs) * width);
    for (int t = 0; t < iq_len(scene->turns); t++) {
        const NamesTurn *turn = names_turn_at(scene, t);
        int ranks[SORTS][3] = {0};
        for (int p = turn->pairs.begin; p < turn->pairs.end; p++) {
            float *row = iq_floats(relations) + (ptrdiff_t)p * width;
            set(row, HAS_SPEAKER, turn->speaker.end > 0);
            if (names_pair_at(scene, p).candidate == 0)
                set(row, SORT, IQ_NO_KIND);
            else
                relate(row, &survey, names_pair_at(scene, p), ranks);
        }
    }
    return relations;
}
