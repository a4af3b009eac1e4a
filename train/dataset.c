#include "train/dataset.h"

#include "data/augment.h"
#include "data/excerpts.h"

enum {
    DEALING_SEED = 42, /* not the run's, so that its seeds are scored on the same documents */
    MOST_HELD_OUT = 200
};

static const double held_out_share = 0.2;

static void clear_splits(GPtrArray *splits[IQ_SPLITS])
{
    for (IqSplit split = IQ_TRAIN; split < IQ_SPLITS; split++)
        g_clear_pointer(&splits[split], g_ptr_array_unref);
}

static void dataset_free(void *data)
{
    IqDataset *dataset = data;
    clear_splits(dataset->splits);
    clear_splits(dataset->read);
    g_clear_pointer(&dataset->variants, g_ptr_array_unref);
    iq_manifest_clear(&dataset->teacher);
    iq_scheme_free(dataset->supervision.unknown);
    g_free(dataset);
}

static GPtrArray *read_annotated(const char *path, IqImportOptions options, GError **error)
{
    const char *const paths[] = {path, NULL};
    if (!options.labels)
        return iq_corpus_read(paths, options, error);
    g_autoptr(GPtrArray) corpus = iq_corpus_new();
    bool ok = iq_import(corpus, paths, options, error) && iq_corpus_check(corpus, error);
    return ok ? g_steal_pointer(&corpus) : NULL;
}

static void forget_names(IqDocument *document)
{
    g_clear_pointer(&document->entities, g_ptr_array_unref);
    for (int g = 0; g < iq_len(document->groups); g++) {
        IqGroup *group = document->groups->pdata[g];
        for (int i = 0; i < IQ_SPEAKER_DETAILS; i++)
            g_clear_pointer(&group->details[iq_speaker_details[i]], g_free);
        group->name_confidence = -1;
    }
}

static bool read_split(IqDataset *dataset, IqSplit split, IqImportOptions options, GError **error)
{
    const IqCorpusConfig *config = &dataset->config;
    const char *path = config->splits[split];
    if (!path)
        return true;
    bool is_plain = split == IQ_TRAIN && config->teacher;
    const GPtrArray *corpus = dataset->read[split] =
        is_plain ? iq_corpus_read_texts(path, options.language, error)
                 : read_annotated(path, options, error);
    if (!corpus)
        return false;
    for (int d = 0; d < iq_len(corpus); d++) {
        if (!iq_document_require_text(corpus->pdata[d], error))
            return false;
        if (config->teaches == IQ_TEACHES_QUOTATIONS)
            forget_names(corpus->pdata[d]);
    }
    return iq_corpus_tokens(corpus) > 0 ||
           iq_fail_input(error, "%s: there is no document with tokens", path);
}

static char *spell_labels(const GPtrArray *corpus)
{
    g_autoptr(IqScheme) scheme = iq_scheme_derive(corpus);
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    for (IqLabelKind kind = IQ_ROLES; kind < IQ_LABEL_KINDS; kind++)
        g_ptr_array_extend(all, iq_scheme_labels(scheme, kind), NULL, NULL);
    while (g_ptr_array_remove(all, (void *)g_intern_static_string("")))
        continue;
    return all->len > 0 ? iq_labels_spell(all) : g_strdup("none");
}

static bool check_label_map(const IqDataset *dataset, IqImportOptions options, GError **error)
{
    const char *path = dataset->config.splits[IQ_TRAIN];
    g_autoptr(GPtrArray) idle = g_ptr_array_new();
    const cJSON *entry;
    cJSON_ArrayForEach (entry, options.labels)
        if (!g_hash_table_contains(options.matched, entry->string))
            g_ptr_array_add(idle, entry->string);
    if (idle->len == 0)
        return true;
    g_autofree char *names = iq_labels_spell(idle);
    if (g_hash_table_size(options.matched) > 0) {
        g_warning("%s: in the label map, nothing matches %s", path, names);
        return true;
    }
    g_autofree char *found = spell_labels(dataset->read[IQ_TRAIN]);
    return iq_fail_input(error, "%s: the label map matches nothing; it has %s, and the corpus %s",
                         path, names, found);
}

static bool read_teacher(IqDataset *dataset, const IqConfig *config, GError **error)
{
    g_auto(IqSource) source = {0};
    if (!iq_trained_source_open(&source, dataset->config.teacher, error))
        return false;
    const IqMethod *method = source.manifest.method, *own = iq_methods[config->method];
    dataset->teacher = source.manifest;
    source.manifest = (IqManifest){0};
    return (method == own && method->teach) ||
           iq_fail_input(error, "teacher and student must have the method spans, not %s and %s",
                         method->name, own->name);
}

/* A document without the key "annotations" must not teach that it has no quotations. */
static bool settle_teaching(IqDataset *dataset, GError **error)
{
    const GPtrArray *train = dataset->read[IQ_TRAIN];
    const IqDocument *bare = NULL;
    bool has_annotated = false;
    for (int d = iq_len(train) - 1; d >= 0; d--) {
        const IqDocument *document = train->pdata[d];
        has_annotated |= document->annotated;
        bare = document->annotated ? bare : document;
    }
    if (dataset->config.teacher || !bare)
        return true;
    if (!has_annotated && dataset->config.teaches == IQ_TEACHES_ALL)
        dataset->config.teaches = IQ_TEACHES_NAMES;
    return iq_dataset_has_only_names(dataset) ||
           iq_fail_input(error, "%s: \"annotations\" is missing", bare->origin);
}

static bool read_dataset(IqDataset *dataset, const IqConfig *config, GError **error)
{
    if (dataset->config.teacher && !read_teacher(dataset, config, error))
        return iq_fail_at(error, "corpora.%s.teacher: ", dataset->config.name);
    g_autoptr(cJSON) labels = cJSON_Parse(dataset->config.labels);
    g_autoptr(GHashTable) matched = g_hash_table_new(g_str_hash, g_str_equal);
    IqImportOptions options = {
        .labels = labels, .language = dataset->config.language, .matched = matched};
    for (IqSplit split = IQ_TRAIN; split < IQ_SPLITS; split++)
        if (!read_split(dataset, split, options, error))
            return false;
    return check_label_map(dataset, options, error) && settle_teaching(dataset, error);
}

GPtrArray *iq_datasets_load(const IqConfig *config, GError **error)
{
    g_autoptr(GArray) corpora = iq_config_corpora(config);
    g_autoptr(GPtrArray) datasets = g_ptr_array_new_with_free_func(dataset_free);
    bool has_dev = false;
    for (int c = 0; c < iq_len(corpora); c++) {
        IqDataset *dataset = g_new0(IqDataset, 1);
        g_ptr_array_add(datasets, dataset);
        dataset->config = g_array_index(corpora, IqCorpusConfig, c);
        if (!read_dataset(dataset, config, error))
            return NULL;
        has_dev |= dataset->read[IQ_DEV] != NULL;
    }
    /* The user's own corpus always has a say in the choice of the model. */
    for (int c = 0; config->inherit && c < iq_len(datasets); c++) {
        IqDataset *dataset = iq_dataset_at(datasets, c);
        dataset->holds_out = !dataset->config.teacher && !dataset->read[IQ_DEV] &&
                             (!has_dev || !dataset->config.name);
    }
    return g_steal_pointer(&datasets);
}

/* Takes `corpus`. */
static void replace_split(IqDataset *dataset, IqSplit split, GPtrArray *corpus)
{
    g_clear_pointer(&dataset->splits[split], g_ptr_array_unref);
    dataset->splits[split] = corpus;
}

static bool set_fold_aside(IqDataset *dataset, int fold, int count, GError **error)
{
    const GPtrArray *all = dataset->read[IQ_TRAIN];
    g_autoptr(GArray) folds = iq_corpus_folds(all, count, DEALING_SEED, error);
    if (!folds)
        return false;
    replace_split(dataset, IQ_TRAIN, g_ptr_array_new());
    replace_split(dataset, IQ_TEST, g_ptr_array_new());
    for (int d = 0; d < iq_len(all); d++)
        g_ptr_array_add(dataset->splits[iq_ints(folds)[d] == fold ? IQ_TEST : IQ_TRAIN],
                        all->pdata[d]);
    return true;
}

static bool hold_out(IqDataset *dataset, GError **error)
{
    g_autoptr(GPtrArray) all = g_steal_pointer(&dataset->splits[IQ_TRAIN]);
    replace_split(dataset, IQ_TRAIN, g_ptr_array_new());
    replace_split(dataset, IQ_DEV, g_ptr_array_new());
    double share = MIN(held_out_share, (double)MOST_HELD_OUT / all->len);
    IqSplitOptions options = {{[IQ_TRAIN] = 1 - share, [IQ_DEV] = share}, .seed = DEALING_SEED};
    return iq_corpus_split(all, options, dataset->splits, NULL) ||
           iq_fail_input(error, "one text is too few to hold a part out; name a dev split, or "
                                "cut it with `inquit data convert --excerpts`");
}

/* After dev is held out, so that none of its sentences is borrowed. */
static void add_variants(IqDataset *dataset)
{
    GPtrArray *both = g_ptr_array_new();
    g_clear_pointer(&dataset->variants, g_ptr_array_unref);
    dataset->variants =
        iq_corpus_variants(dataset->splits[IQ_TRAIN], dataset->config.augment, DEALING_SEED);
    g_ptr_array_extend(both, dataset->splits[IQ_TRAIN], NULL, NULL);
    g_ptr_array_extend(both, dataset->variants, NULL, NULL);
    replace_split(dataset, IQ_TRAIN, both);
}

static void cut_excerpts(IqDataset *dataset)
{
    const GPtrArray *whole = dataset->splits[IQ_TRAIN];
    GPtrArray *excerpts = iq_corpus_new();
    for (int d = 0; d < iq_len(whole); d++)
        iq_document_cut(whole->pdata[d], dataset->config.excerpts, excerpts);
    replace_split(dataset, IQ_TRAIN, excerpts);
}

static bool has_names(const GPtrArray *corpus)
{
    for (int d = 0; d < iq_len(corpus); d++) {
        const GPtrArray *entities = ((const IqDocument *)corpus->pdata[d])->entities;
        if (entities && entities->len > 0)
            return true;
    }
    return false;
}

/* Fails if a split has nothing of what the dataset teaches. */
static bool check_split(const IqDataset *dataset, IqSplit split, GError **error)
{
    const GPtrArray *corpus = dataset->splits[split];
    bool wants_names = iq_dataset_has_only_names(dataset);
    if (wants_names ? has_names(corpus) : iq_corpus_groups(corpus) > 0)
        return true;
    const char *what = wants_names ? "name" : "group";
    if (split == IQ_DEV)
        return iq_fail_input(
            error, "the %u dev documents have no %s to compare models by; name another dev split",
            corpus->len, what);
    return iq_fail_input(error, "there is no %s to learn from in the %u training documents%s%s",
                         what, corpus->len, dataset->config.labels ? ", after the label map" : "",
                         has_names(corpus) ? "; for its names alone, set \"teaches\"" : "");
}

static bool check_groups(const IqDataset *dataset, GError **error)
{
    return dataset->config.teacher || check_split(dataset, IQ_TRAIN, error);
}

static bool deal(IqDataset *dataset, const IqConfig *config, int fold, GError **error)
{
    replace_split(dataset, IQ_TRAIN, g_ptr_array_ref(dataset->read[IQ_TRAIN]));
    for (IqSplit split = IQ_DEV; split < IQ_SPLITS; split++) {
        bool is_used = dataset->read[split] && (split != IQ_TEST || fold == IQ_NO_FOLD);
        replace_split(dataset, split, is_used ? g_ptr_array_ref(dataset->read[split]) : NULL);
    }
    bool is_folded = fold != IQ_NO_FOLD && !dataset->config.teacher;
    if (!check_groups(dataset, error) ||
        (is_folded && !set_fold_aside(dataset, fold, config->folds, error)) ||
        (dataset->holds_out && !hold_out(dataset, error)) || !check_groups(dataset, error))
        return false;
    if (config->inherit && dataset->splits[IQ_DEV] && !check_split(dataset, IQ_DEV, error))
        return false;
    if (dataset->config.augment > 0)
        add_variants(dataset);
    if (dataset->config.excerpts != IQ_UNSET)
        cut_excerpts(dataset);
    return true;
}

bool iq_datasets_deal(const GPtrArray *datasets, const IqConfig *config, int fold, GError **error)
{
    for (int c = 0; c < iq_len(datasets); c++) {
        IqDataset *dataset = iq_dataset_at(datasets, c);
        if (!deal(dataset, config, fold, error))
            return iq_fail_at(error, "%s: ", dataset->config.splits[IQ_TRAIN]);
    }
    return true;
}

bool iq_datasets_have(const GPtrArray *datasets, IqSplit split)
{
    for (int c = 0; c < iq_len(datasets); c++)
        if (iq_dataset_at(datasets, c)->splits[split])
            return true;
    return false;
}

bool iq_datasets_teach_quotations(const GPtrArray *datasets)
{
    for (int c = 0; c < iq_len(datasets); c++)
        if (!iq_dataset_has_only_names(iq_dataset_at(datasets, c)))
            return true;
    return false;
}

bool iq_datasets_teach_names(const GPtrArray *datasets)
{
    for (int c = 0; c < iq_len(datasets); c++)
        if (has_names(iq_dataset_at(datasets, c)->splits[IQ_TRAIN]))
            return true;
    return false;
}

double iq_dataset_merit(const IqDataset *dataset, const IqScores *scores, double f1)
{
    double names = iq_names_figure(&scores->names, IQ_NAMES_RIGHT);
    return iq_dataset_has_only_names(dataset)     ? names
           : has_names(dataset->splits[IQ_TRAIN]) ? (f1 + names) / 2
                                                  : f1;
}

static IqGroup *without_unknown_roles(const IqGroup *group, const IqSupervision *supervision)
{
    IqGroup *known = iq_group_new_like(group);
    for (int p = 0; p < iq_len(group->parts); p++) {
        const IqPart *part = iq_group_part(group, p);
        if (iq_is_unknown(supervision, IQ_ROLES, part->name))
            continue;
        for (int r = 0; r < iq_len(part->tokens); r++)
            iq_group_add(known, part->name, iq_range_at(part->tokens, r));
    }
    return known;
}

static void drop_unknown(IqDocument *document, const IqSupervision *supervision)
{
    GPtrArray *known = iq_groups_new();
    for (int g = 0; g < iq_len(document->groups); g++) {
        const IqGroup *group = document->groups->pdata[g];
        if (!iq_omits_type(supervision, group->type))
            g_ptr_array_add(known, without_unknown_roles(group, supervision));
    }
    iq_document_take_groups(document, known);
}

GPtrArray *iq_dataset_predict(const IqDataset *dataset, IqSplit split, const IqModel *model,
                              const GPtrArray *examples, AtGroup *group, GError **error)
{
    IqModel chosen = *model;
    if (iq_manifest_find_outputs(&model->manifest, dataset->config.outputs) >= 0)
        chosen.manifest.settings.decode.outputs = dataset->config.outputs;
    GPtrArray *predicted =
        iq_ranks_predict(group, &chosen, dataset->splits[split], examples, error);
    for (int d = 0; predicted && d < iq_len(predicted); d++)
        drop_unknown(predicted->pdata[d], &dataset->supervision);
    return predicted;
}

char *iq_dataset_name_split(const IqDataset *dataset, const char *split, const char *joint)
{
    const char *name = dataset->config.name;
    return name ? g_strconcat(name, joint, split, NULL) : g_strdup(split);
}

cJSON *iq_dataset_section(const IqDataset *dataset, cJSON *record)
{
    const char *name = dataset->config.name;
    return name ? iq_section(iq_section(record, "corpora"), name) : record;
}

void iq_dataset_promote(const IqDataset *dataset, cJSON *record, const char *split)
{
    const cJSON *scores = iq_json_get(iq_dataset_section(dataset, record), split);
    if (!iq_json_get(record, split))
        cJSON_AddItemToObject(record, split, cJSON_Duplicate(scores, true));
}
