#include "coref/train.h"

#include <math.h>

enum {
    EPOCHS = 8,
    SEED = 42,
    NO_CHAIN = -1
};

/* What each kind of wrong link costs. A missed anaphor costs most, or the many new phrases would
 * teach the resolver to link nothing. */
static const float FALSE_NEW = 2, FALSE_ANAPHOR = 1, WRONG_ANTECEDENT = 1;
/* The largest step of a passive-aggressive update. */
static const float CAUTION = 0.02f;

typedef struct {
    IqChoices choices;
    float *costs; /* for each link; 0 for those that the corpus allows */
} Example;

static void example_free(void *data)
{
    Example *example = data;
    iq_choices_clear(&example->choices);
    g_free(example->costs);
    g_free(example);
}

/* A markable whose ends the parser got wrong still teaches, if it has the mention's head. */
static int *assign_chains(const IqParse *parse, const GArray *markables)
{
    g_autoptr(GHashTable) by_head = g_hash_table_new(NULL, NULL);
    for (int m = 0; m < iq_len(parse->mentions); m++) {
        IqMention mention = iq_mention_at(parse->mentions, m);
        g_hash_table_insert(by_head, GINT_TO_POINTER(iq_head_of(parse, mention.tokens)),
                            GINT_TO_POINTER(mention.chain + 1));
    }
    int *chains = g_new0(int, markables->len + 1);
    for (int m = 0; m < iq_len(markables); m++)
        if ((chains[m] = iq_mentions_find(parse->mentions, iq_markable(markables, m)->tokens)) !=
            NO_CHAIN)
            g_hash_table_remove(by_head, GINT_TO_POINTER(iq_markable(markables, m)->head));
    for (int m = 0; m < iq_len(markables); m++)
        if (chains[m] == NO_CHAIN && !iq_markable(markables, m)->is_coordination)
            chains[m] = GPOINTER_TO_INT(g_hash_table_lookup(
                            by_head, GINT_TO_POINTER(iq_markable(markables, m)->head))) -
                        1;
    return chains;
}

static void add_examples(GPtrArray *examples, const IqParse *parse, IqCorefSettings settings)
{
    g_autoptr(IqDiscourse) discourse = iq_discourse_new(parse, settings);
    g_autofree int *chains = assign_chains(parse, iq_discourse_markables(discourse));
    for (int m = 0; m < iq_len(iq_discourse_markables(discourse)); m++) {
        Example *example = g_new(Example, 1);
        example->choices = iq_choices_new();
        iq_discourse_choices(discourse, m, &example->choices);
        int links = iq_len(example->choices.links);
        bool is_anaphor = false;
        for (int l = 1; l < links; l++)
            is_anaphor |= chains[m] != NO_CHAIN &&
                          chains[iq_link(&example->choices, l)->antecedent] == chains[m];
        example->costs = g_new(float, links);
        example->costs[0] = is_anaphor ? FALSE_NEW : 0;
        for (int l = 1; l < links; l++)
            example->costs[l] = !is_anaphor ? FALSE_ANAPHOR
                                : chains[iq_link(&example->choices, l)->antecedent] == chains[m]
                                    ? 0
                                    : WRONG_ANTECEDENT;
        g_ptr_array_add(examples, example);
    }
}

/* The mean of the weights over all steps is `weights - weighted / step`. */
typedef struct {
    float *weights, *weighted;
    float step;
} Perceptron;

static void update(Perceptron *perceptron, const IqChoices *choices, int link, float amount)
{
    IqRange features = iq_link(choices, link)->features;
    for (int f = features.begin; f < features.end; f++) {
        perceptron->weights[iq_ints(choices->features)[f]] += amount;
        perceptron->weighted[iq_ints(choices->features)[f]] += amount * perceptron->step;
    }
}

/* Links are scored alone, so the best tree is each markable's best link. */
static void learn(Perceptron *perceptron, const Example *example)
{
    const IqChoices *choices = &example->choices;
    int latent = 0, rival = 0;
    float latent_score = -INFINITY, rival_score = -INFINITY;
    for (int l = 0; l < iq_len(choices->links); l++) {
        float score = iq_link_score(perceptron->weights, choices, l) + example->costs[l];
        if (example->costs[l] == 0 && score > latent_score) {
            latent = l;
            latent_score = score;
        }
        if (score > rival_score) {
            rival = l;
            rival_score = score;
        }
    }
    perceptron->step++;
    if (rival_score == latent_score)
        return;
    int features = iq_range_size(iq_link(choices, latent)->features) +
                   iq_range_size(iq_link(choices, rival)->features);
    float amount = MIN((rival_score - latent_score) / (float)features, CAUTION);
    update(perceptron, choices, latent, amount);
    update(perceptron, choices, rival, -amount);
}

static int count_found(const GPtrArray *corpus, bool with_prepositions)
{
    int found = 0;
    for (int d = 0; d < iq_len(corpus); d++) {
        const IqParse *parse = corpus->pdata[d];
        g_autoptr(GArray) markables = iq_markables_find(parse, with_prepositions);
        for (int m = 0; m < iq_len(markables); m++)
            found +=
                iq_mentions_find(parse->mentions, iq_markable(markables, m)->tokens) != NO_CHAIN;
    }
    return found;
}

IqCorefModel *iq_coref_train(const GPtrArray *corpus, IqProsodyChoice prosody)
{
    IqCorefModel *model = iq_coref_model_new(
        (IqCorefSettings){count_found(corpus, true) > count_found(corpus, false), prosody});
    g_autoptr(GPtrArray) examples = g_ptr_array_new_with_free_func(example_free);
    for (int d = 0; d < iq_len(corpus); d++)
        add_examples(examples, corpus->pdata[d], model->settings);
    g_autofree float *weighted = g_new0(float, IQ_FEATURE_SLOTS);
    Perceptron perceptron = {model->weights, weighted, 1};
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    for (int epoch = 0; epoch < EPOCHS; epoch++) {
        iq_shuffle(examples, random);
        for (int e = 0; e < iq_len(examples); e++)
            learn(&perceptron, examples->pdata[e]);
    }
    for (int slot = 0; slot < IQ_FEATURE_SLOTS; slot++)
        model->weights[slot] -= weighted[slot] / perceptron.step;
    return model;
}

static GArray *without_singletons(const GArray *mentions)
{
    g_autofree int *sizes = g_new0(int, mentions->len + 1);
    for (int m = 0; m < iq_len(mentions); m++)
        sizes[iq_mention_at(mentions, m).chain]++;
    GArray *kept = iq_mentions_new();
    for (int m = 0; m < iq_len(mentions); m++)
        if (sizes[iq_mention_at(mentions, m).chain] > 1)
            g_array_append_vals(kept, &g_array_index(mentions, IqMention, m), 1);
    iq_mentions_settle(kept);
    return kept;
}

/* Scores documents `first`, `first + stride` and so on. */
static bool score_some(const IqCorefModel *model, const GPtrArray *corpus, int first, int stride,
                       GArray *scores, GError **error)
{
    g_array_set_size(scores, corpus->len);
    for (int d = first; d < iq_len(corpus); d += stride) {
        const IqParse *parse = corpus->pdata[d];
        g_autoptr(GArray) gold = without_singletons(parse->mentions),
                          predicted = iq_coref_resolve(model, parse);
        if (!iq_score_chains(gold, predicted, &g_array_index(scores, IqChainScores, d), error))
            return iq_fail_at(error, "%s: ", parse->document->origin);
    }
    return true;
}

GArray *iq_coref_evaluate(const IqCorefModel *model, const GPtrArray *corpus, GError **error)
{
    g_autoptr(GArray) scores = g_array_new(FALSE, TRUE, sizeof(IqChainScores));
    return score_some(model, corpus, 0, 1, scores, error) ? g_steal_pointer(&scores) : NULL;
}

GArray *iq_coref_cross_validate(const GPtrArray *corpus, IqProsodyChoice prosody, int folds,
                                GError **error)
{
    g_autoptr(GArray) scores = g_array_new(FALSE, TRUE, sizeof(IqChainScores));
    for (int fold = 0; fold < MIN(folds, iq_len(corpus)); fold++) {
        g_autoptr(GPtrArray) others = g_ptr_array_new();
        for (int d = 0; d < iq_len(corpus); d++)
            if (d % folds != fold)
                g_ptr_array_add(others, corpus->pdata[d]);
        g_autoptr(IqCorefModel) model = iq_coref_train(others, prosody);
        if (!score_some(model, corpus, fold, folds, scores, error))
            return NULL;
    }
    return g_steal_pointer(&scores);
}
