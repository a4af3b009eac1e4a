#include "statements/forest.h"

#include "base/array.h"
#include "base/file.h"

#include <math.h>

enum {
    FORMAT = 1,
    TREES = 100,
    FEATURES_PER_SPLIT = 4,
    SMALLEST_LEAF = 12,
    DEEPEST = 20,
    CATEGORY = 0,
    LEAF = -1,
    SEED = 42
};

/* A tree is stored in preorder, so a node's yes branch follows it. */
typedef struct {
    int feature;  /* or LEAF */
    double value; /* what the feature is compared with, or the leaf's share of yes */
    int no;
} Node;

struct IqForest {
    GArray *nodes, *roots;
};

static IqForest *forest_new(void)
{
    IqForest *forest = g_new(IqForest, 1);
    *forest = (IqForest){g_array_new(FALSE, FALSE, sizeof(Node)), iq_ints_new()};
    return forest;
}

void iq_forest_free(IqForest *forest)
{
    if (!forest)
        return;
    g_array_unref(forest->nodes);
    g_array_unref(forest->roots);
    g_free(forest);
}

static Node *node_at(const IqForest *forest, int index)
{
    return &g_array_index(forest->nodes, Node, index);
}

static bool passes(const Node *node, const IqSample *sample)
{
    double value = sample->features[node->feature];
    return node->feature == CATEGORY ? value == node->value : value <= node->value;
}

static int compare_feature(const void *a, const void *b, void *feature)
{
    return iq_compare((*(const IqSample *const *)a)->features[*(int *)feature],
                      (*(const IqSample *const *)b)->features[*(int *)feature]);
}

/* Gini's, times the count. */
static double impurity(double yes, double count)
{
    return yes * (count - yes) / count;
}

/* Replaces `best` if a split on this feature leaves less than `*least` impurity. */
static void try_feature(const IqSample **samples, int count, int yes, int feature, Node *best,
                        double *least)
{
    qsort_r(samples, count, sizeof *samples, compare_feature, &feature);
    for (int i = 0, passing = 0, passing_yes = 0; i < count; i++) {
        double value = samples[i]->features[feature];
        passing++;
        passing_yes += samples[i]->label;
        if (i + 1 < count && samples[i + 1]->features[feature] == value)
            continue;
        if (MIN(passing, count - passing) >= SMALLEST_LEAF) {
            double left =
                impurity(passing_yes, passing) + impurity(yes - passing_yes, count - passing);
            *best = left < *least ? (Node){feature, value} : *best;
            *least = MIN(*least, left);
        }
        if (feature == CATEGORY)
            passing = passing_yes = 0;
    }
}

static void grow(IqForest *forest, const IqSample **samples, int count, int depth, GRand *random)
{
    int yes = 0, index = iq_len(forest->nodes), order[IQ_FOREST_FEATURES];
    for (int i = 0; i < count; i++)
        yes += samples[i]->label;
    Node node = {LEAF, round(100.0 * yes / count) / 100};
    double least = impurity(yes, count);
    for (int f = 0; f < IQ_FOREST_FEATURES; f++)
        order[f] = f;
    for (int f = 0; f < FEATURES_PER_SPLIT && least > 0 && depth < DEEPEST; f++) {
        int drawn = g_rand_int_range(random, f, IQ_FOREST_FEATURES);
        try_feature(samples, count, yes, order[drawn], &node, &least);
        order[drawn] = order[f];
    }
    g_array_append_val(forest->nodes, node);
    if (node.feature == LEAF)
        return;
    int passing = 0;
    for (int i = 0; i < count; i++)
        if (passes(&node, samples[i])) {
            const IqSample *sample = samples[i];
            samples[i] = samples[passing];
            samples[passing++] = sample;
        }
    grow(forest, samples, passing, depth + 1, random);
    node_at(forest, index)->no = iq_len(forest->nodes);
    grow(forest, samples + passing, count - passing, depth + 1, random);
}

IqForest *iq_forest_grow(const GArray *samples)
{
    IqForest *forest = forest_new();
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    g_autofree const IqSample **drawn = g_new(const IqSample *, samples->len);
    for (int t = 0; t < TREES; t++) {
        for (int i = 0; i < iq_len(samples); i++)
            drawn[i] =
                &g_array_index(samples, IqSample, g_rand_int_range(random, 0, iq_len(samples)));
        iq_ints_push(forest->roots, iq_len(forest->nodes));
        grow(forest, drawn, iq_len(samples), 0, random);
    }
    return forest;
}

double iq_forest_vote(const IqForest *forest, const IqSample *sample)
{
    double sum = 0;
    for (int t = 0; t < iq_len(forest->roots); t++) {
        const Node *node = node_at(forest, iq_ints(forest->roots)[t]);
        while (node->feature != LEAF)
            node = passes(node, sample) ? node + 1 : node_at(forest, node->no);
        sum += node->value;
    }
    return sum / forest->roots->len;
}

/* A leaf is its share; any other node is [feature, value, yes, no]. */
static cJSON *node_to_json(const IqForest *forest, int index)
{
    const Node *node = node_at(forest, index);
    if (node->feature == LEAF)
        return cJSON_CreateNumber(node->value);
    cJSON *json = cJSON_CreateDoubleArray((double[]){node->feature, node->value}, 2);
    cJSON_AddItemToArray(json, node_to_json(forest, index + 1));
    cJSON_AddItemToArray(json, node_to_json(forest, node->no));
    return json;
}

bool iq_forest_save(const IqForest *forest, const char *path, GError **error)
{
    g_autoptr(cJSON) json = cJSON_CreateObject();
    cJSON_AddNumberToObject(json, "format", FORMAT);
    cJSON *trees = cJSON_AddArrayToObject(json, "trees");
    for (int t = 0; t < iq_len(forest->roots); t++)
        cJSON_AddItemToArray(trees, node_to_json(forest, iq_ints(forest->roots)[t]));
    g_autofree char *line = iq_json_line(json);
    return iq_write_file(path, line, strlen(line), error);
}

static bool read_node(IqForest *forest, const cJSON *json)
{
    int index = iq_len(forest->nodes);
    Node node = {LEAF, cJSON_GetNumberValue(json)};
    if (cJSON_IsArray(json) && cJSON_GetArraySize(json) == 4 &&
        iq_json_to_index(json->child, &node.feature))
        node.value = cJSON_GetNumberValue(json->child->next);
    g_array_append_val(forest->nodes, node);
    if (node.feature == LEAF)
        return node.value >= 0 && node.value <= 1;
    if (node.feature >= IQ_FOREST_FEATURES || !read_node(forest, cJSON_GetArrayItem(json, 2)))
        return false;
    node_at(forest, index)->no = iq_len(forest->nodes);
    return read_node(forest, cJSON_GetArrayItem(json, 3));
}

IqForest *iq_forest_load(const char *path, GError **error)
{
    g_autoptr(cJSON) json = iq_json_load_object(path, error);
    if (!json || !iq_json_check_format(json, FORMAT, path, error))
        return NULL;
    g_autoptr(IqForest) forest = forest_new();
    const cJSON *trees = iq_json_get(json, "trees"), *tree;
    bool ok = cJSON_GetArraySize(trees) > 0;
    cJSON_ArrayForEach (tree, trees) {
        iq_ints_push(forest->roots, iq_len(forest->nodes));
        ok = ok && read_node(forest, tree);
    }
    if (!ok)
        iq_fail_input(error, "%s: this is no forest from `inquit statements --train`", path);
    return ok ? g_steal_pointer(&forest) : NULL;
}
