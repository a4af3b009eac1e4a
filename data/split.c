#include "data/split.h"

const char *const iq_split_names[IQ_SPLITS] = {"train", "dev", "test"};

/* Each document links to another of its section, and the section's leader to itself. */
static int leader(int *links, int document)
{
    for (; links[document] != document; document = links[document])
        links[document] = links[links[document]];
    return document;
}

/* Puts documents with the same key into one section, which the least of their names leads. A key
 * may be NULL. */
static void join_equal(int *links, const GPtrArray *keys, const GPtrArray *names)
{
    g_autoptr(GHashTable) first = g_hash_table_new(g_str_hash, g_str_equal);
    for (int d = 0; d < iq_len(keys); d++) {
        void *other;
        if (!keys->pdata[d])
            continue;
        if (!g_hash_table_lookup_extended(first, keys->pdata[d], NULL, &other))
            g_hash_table_insert(first, keys->pdata[d], other = GINT_TO_POINTER(d));
        int a = leader(links, d), b = leader(links, GPOINTER_TO_INT(other));
        links[a] = links[b] = strcmp(names->pdata[a], names->pdata[b]) < 0 ? a : b;
    }
}

/* The versions of one text share a section. Where the user names no sections, so do all copies of a
 * text; else any "Yes." would tie two books together. */
static GPtrArray *join_versions(const GPtrArray *corpus, const GPtrArray *names, bool join_copies)
{
    g_autofree int *links = g_new0(int, corpus->len);
    g_autoptr(GPtrArray) versions = g_ptr_array_new(), texts = g_ptr_array_new();
    for (int d = 0; d < iq_len(corpus); d++) {
        const IqDocument *document = corpus->pdata[d];
        links[d] = d;
        g_ptr_array_add(versions, (char *)iq_json_string(document->extra, IQ_VERSION_KEY, NULL));
        g_ptr_array_add(texts, document->text);
    }
    join_equal(links, join_copies ? texts : names, names);
    join_equal(links, versions, names);
    GPtrArray *joined = g_ptr_array_new_with_free_func(g_free);
    for (int d = 0; d < iq_len(corpus); d++)
        g_ptr_array_add(joined, g_strdup(names->pdata[leader(links, d)]));
    return joined;
}

/* The section of each document. */
static GPtrArray *name_sections(const GPtrArray *corpus, const char *key, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (int d = 0; d < iq_len(corpus); d++) {
        const IqDocument *document = corpus->pdata[d];
        const cJSON *value = key ? iq_json_get(document->extra, key) : NULL;
        if (key && !value) {
            iq_fail_input(error, "%s: the document has no key \"%s\"", document->origin, key);
            return NULL;
        }
        g_ptr_array_add(names, value ? iq_json_line(value) : g_strdup(document->name));
    }
    return join_versions(corpus, names, !key);
}

/* Hands out one section at a time, to the split that is furthest below its share. */
static IqSplit neediest(const double *shares, const int *counts, int total)
{
    double sum = shares[IQ_TRAIN] + shares[IQ_DEV] + shares[IQ_TEST], greatest = -G_MAXDOUBLE;
    IqSplit chosen = IQ_TRAIN;
    for (IqSplit split = IQ_TRAIN; split < IQ_SPLITS; split++) {
        double need = counts[split] == 0 ? total : total * shares[split] / sum - counts[split];
        if (shares[split] > 0 && need > greatest) {
            greatest = need;
            chosen = split;
        }
    }
    return chosen;
}

/* The distinct names, lent, in a random order that does not depend on theirs. */
static GPtrArray *shuffle_sections(const GPtrArray *names, guint32 seed)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    GPtrArray *sections = g_ptr_array_new();
    for (int d = 0; d < iq_len(names); d++)
        if (g_hash_table_add(seen, names->pdata[d]))
            g_ptr_array_add(sections, names->pdata[d]);
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_ptr_array_sort(sections, iq_compare_strings);
    iq_shuffle(sections, random);
    return sections;
}

bool iq_corpus_split(const GPtrArray *corpus, IqSplitOptions options,
                     GPtrArray *const splits[IQ_SPLITS], GError **error)
{
    g_autoptr(GPtrArray) names = name_sections(corpus, options.section_key, error);
    if (!names)
        return false;
    g_autoptr(GPtrArray) sections = shuffle_sections(names, options.seed);
    int wanted = (options.shares[IQ_TRAIN] > 0) + (options.shares[IQ_DEV] > 0) +
                 (options.shares[IQ_TEST] > 0);
    if (iq_len(sections) < wanted)
        return iq_fail_input(error, "%u sections cannot fill %d splits", sections->len, wanted);
    g_autoptr(GHashTable) split_of = g_hash_table_new(g_str_hash, g_str_equal);
    int counts[IQ_SPLITS] = {0};
    for (int i = 0; i < iq_len(sections); i++) {
        IqSplit split = neediest(options.shares, counts, iq_len(sections));
        counts[split]++;
        g_hash_table_insert(split_of, sections->pdata[i], splits[split]);
    }
    for (int d = 0; d < iq_len(corpus); d++)
        g_ptr_array_add(g_hash_table_lookup(split_of, names->pdata[d]), corpus->pdata[d]);
    return true;
}

GArray *iq_corpus_folds(const GPtrArray *corpus, int count, guint32 seed, GError **error)
{
    g_autoptr(GPtrArray) names = name_sections(corpus, NULL, NULL);
    g_autoptr(GPtrArray) sections = shuffle_sections(names, seed);
    if (iq_len(sections) < count) {
        iq_fail_input(error, "%u distinct texts cannot fill %d folds", sections->len, count);
        return NULL;
    }
    g_autoptr(GHashTable) fold_of = g_hash_table_new(g_str_hash, g_str_equal);
    for (int i = 0; i < iq_len(sections); i++)
        g_hash_table_insert(fold_of, sections->pdata[i], GINT_TO_POINTER(i % count));
    GArray *folds = iq_ints_new();
    for (int d = 0; d < iq_len(corpus); d++)
        iq_ints_push(folds, GPOINTER_TO_INT(g_hash_table_lookup(fold_of, names->pdata[d])));
    return folds;
}
