#include "train/curriculum.h"

/* Of a corpus's tokens. Less than this may be a few documents whose language was mistaken. */
static const double least_language_share = 0.05;

typedef struct {
    const GPtrArray *datasets;
    const IqManifest *ancestor;
    GPtrArray *schemes; /* the labels that each dataset has */
    IqManifest *manifest;
} Curriculum;

static const char *blank(void)
{
    return g_intern_static_string("");
}

static void add_all(GPtrArray *labels, const GPtrArray *more)
{
    for (int i = 0; more && i < iq_len(more); i++)
        iq_labels_add(labels, more->pdata[i]);
}

static IqScheme *labels_of(const IqDataset *dataset)
{
    IqScheme *scheme = iq_scheme_derive(dataset->splits[IQ_TRAIN]);
    for (IqLabelKind kind = IQ_ROLES; dataset->teacher.scheme && kind < IQ_LABEL_KINDS; kind++)
        add_all(iq_scheme_labels(scheme, kind), iq_scheme_labels(dataset->teacher.scheme, kind));
    return scheme;
}

static bool has(const IqScheme *scheme, IqLabelKind kind, const char *label)
{
    return iq_label_index(iq_scheme_labels(scheme, kind), label) >= 0;
}

/* The labels that the outputs of dataset `c` learn elsewhere: from the corpora that share them, or
 * from the ancestor where the given scheme keeps one that no corpus has. */
static GPtrArray *taught_beside(const Curriculum *plan, int c, IqLabelKind kind)
{
    GPtrArray *taught = g_ptr_array_new();
    g_autoptr(GPtrArray) anywhere = g_ptr_array_new();
    for (int other = 0; other < iq_len(plan->datasets); other++) {
        const GPtrArray *labels = iq_scheme_labels(plan->schemes->pdata[other], kind);
        add_all(anywhere, labels);
        if (iq_dataset_at(plan->datasets, other)->config.outputs ==
            iq_dataset_at(plan->datasets, c)->config.outputs)
            add_all(taught, labels);
    }
    const IqScheme *given = plan->manifest->scheme;
    for (int i = 0; given && plan->ancestor && i < iq_len(iq_scheme_labels(given, kind)); i++) {
        const char *label = iq_scheme_labels(given, kind)->pdata[i];
        if (has(plan->ancestor->scheme, kind, label) && iq_label_index(anywhere, label) < 0)
            iq_labels_add(taught, label);
    }
    g_ptr_array_remove(taught, (void *)blank());
    return taught;
}

/* A medium that a corpus lacks is no gap in it, since no corpus picks its quotes by medium. */
static IqScheme *find_unknown(const Curriculum *plan, int c)
{
    const IqScheme *own = plan->schemes->pdata[c];
    IqScheme *unknown = iq_scheme_new();
    for (IqLabelKind kind = IQ_ROLES; kind < IQ_LABEL_KINDS; kind++) {
        g_autoptr(GPtrArray) taught = taught_beside(plan, c, kind);
        bool gives_none = iq_scheme_labels(own, kind)->len == 1 && has(own, kind, blank());
        if (gives_none && taught->len > 0)
            iq_labels_add(iq_scheme_labels(unknown, kind), blank());
        for (int i = 0; !gives_none && kind != IQ_MEDIA && i < iq_len(taught); i++)
            if (!has(own, kind, taught->pdata[i]))
                iq_labels_add(iq_scheme_labels(unknown, kind), taught->pdata[i]);
    }
    return unknown;
}

static bool announce_unknown(const IqDataset *dataset, const IqMethod *method, GError **error)
{
    const char *path = dataset->config.splits[IQ_TRAIN];
    for (IqLabelKind kind = IQ_ROLES; kind <= IQ_TYPES; kind++) {
        const GPtrArray *labels = iq_scheme_labels(dataset->supervision.unknown, kind);
        if (labels->len == 0)
            continue;
        g_autofree char *names =
            labels->pdata[0] == blank() ? g_strdup("of its quotes") : iq_labels_spell(labels);
        if (!method->heeds_supervision)
            return iq_fail_input(error,
                                 "%s does not annotate the %s %s, which only the method spans can "
                                 "leave unknown; give the corpora the same labels with a label map",
                                 path, iq_label_kind_names[kind], names);
        g_message("%s does not annotate the %s %s: unknown there, not negative", path,
                  iq_label_kind_names[kind], names);
    }
    return true;
}

static bool supervise(const Curriculum *plan, GError **error)
{
    IqManifest *manifest = plan->manifest;
    manifest->outputs = g_ptr_array_new();
    for (int c = 0; c < iq_len(plan->datasets); c++) {
        IqDataset *dataset = iq_dataset_at(plan->datasets, c);
        iq_labels_add(manifest->outputs, dataset->config.outputs);
        iq_scheme_free(dataset->supervision.unknown);
        dataset->supervision = (IqSupervision){
            iq_label_index(manifest->outputs, dataset->config.outputs), find_unknown(plan, c),
            dataset->config.teacher ? &dataset->teacher : NULL};
        if (!announce_unknown(dataset, manifest->method, error))
            return false;
    }
    return manifest->outputs->len == 1 || manifest->method->heeds_supervision ||
           iq_fail_input(error, "only the method spans can have several \"outputs\"");
}

/* The labels that a dataset teaches, which the model must have. */
static void add_known(GPtrArray *labels, const Curriculum *plan, int c, IqLabelKind kind)
{
    const GPtrArray *own = iq_scheme_labels(plan->schemes->pdata[c], kind);
    for (int i = 0; i < iq_len(own); i++)
        if (!iq_is_unknown(&iq_dataset_at(plan->datasets, c)->supervision, kind, own->pdata[i]))
            iq_labels_add(labels, own->pdata[i]);
}

static IqScheme *unite_schemes(const Curriculum *plan)
{
    IqScheme *scheme = iq_scheme_new();
    for (int c = 0; c < iq_len(plan->datasets); c++)
        for (IqLabelKind kind = IQ_ROLES; kind < IQ_LABEL_KINDS; kind++)
            add_known(iq_scheme_labels(scheme, kind), plan, c, kind);
    return scheme;
}

/* Names the very group where it can. */
static bool check_given_scheme(const Curriculum *plan, int c, GError **error)
{
    const IqDataset *dataset = iq_dataset_at(plan->datasets, c);
    const GPtrArray *train = dataset->splits[IQ_TRAIN];
    bool is_untyped = iq_is_unknown(&dataset->supervision, IQ_TYPES, blank());
    for (int d = 0; !is_untyped && d < iq_len(train); d++)
        if (!iq_scheme_check(plan->manifest->scheme, train->pdata[d], error))
            return false;
    for (IqLabelKind kind = IQ_ROLES; kind <= IQ_TYPES; kind++) {
        g_autoptr(GPtrArray) needed = g_ptr_array_new();
        add_known(needed, plan, c, kind);
        for (int i = 0; i < iq_len(needed); i++)
            if (!has(plan->manifest->scheme, kind, needed->pdata[i]))
                return iq_fail_input(error, "%s: the %s \"%s\" is not in the label scheme",
                                     dataset->config.teacher ? dataset->config.teacher
                                                             : dataset->config.splits[IQ_TRAIN],
                                     iq_label_kind_names[kind], (const char *)needed->pdata[i]);
    }
    return true;
}

static void add_languages(GPtrArray *languages, const GPtrArray *corpus)
{
    g_autoptr(GHashTable) tokens = g_hash_table_new(NULL, NULL);
    double least = least_language_share * (double)iq_corpus_tokens(corpus);
    for (int d = 0; d < iq_len(corpus); d++) {
        const IqDocument *document = corpus->pdata[d];
        void *language = (void *)document->language;
        gsize sum = GPOINTER_TO_SIZE(g_hash_table_lookup(tokens, language)) + document->tokens->len;
        g_hash_table_insert(tokens, language, GSIZE_TO_POINTER(sum));
        if (language && (double)sum >= least)
            iq_labels_add(languages, language);
    }
}

/* NULL if none is known. */
static GPtrArray *list_languages(const Curriculum *plan)
{
    g_autoptr(GPtrArray) languages = g_ptr_array_new();
    add_all(languages, plan->ancestor ? plan->ancestor->languages : NULL);
    for (int c = 0; c < iq_len(plan->datasets); c++)
        add_languages(languages, iq_dataset_at(plan->datasets, c)->splits[IQ_TRAIN]);
    g_ptr_array_sort(languages, iq_compare_strings);
    return languages->len > 0 ? g_steal_pointer(&languages) : NULL;
}

/* All `datasets` teach quotations. */
static bool plan_quotations(IqManifest *manifest, const IqConfig *config, const GPtrArray *datasets,
                            const IqManifest *ancestor, GError **error)
{
    g_autoptr(cJSON) given = cJSON_Parse(config->scheme);
    if (given && !(manifest->scheme = iq_scheme_from_json(given, error)))
        return iq_fail_at(error, "\"scheme\": ");
    g_autoptr(GPtrArray) schemes = g_ptr_array_new_with_free_func((GDestroyNotify)iq_scheme_free);
    for (int c = 0; c < iq_len(datasets); c++)
        g_ptr_array_add(schemes, labels_of(iq_dataset_at(datasets, c)));
    Curriculum plan = {datasets, ancestor, schemes, manifest};
    if (!supervise(&plan, error))
        return false;
    for (int c = 0; given && c < iq_len(datasets); c++)
        if (!check_given_scheme(&plan, c, error))
            return false;
    if (!given)
        manifest->scheme = unite_schemes(&plan);
    manifest->languages = list_languages(&plan);
    return true;
}

static GPtrArray *copy_labels(const GPtrArray *labels)
{
    GPtrArray *copy = labels ? g_ptr_array_new() : NULL;
    add_all(copy, labels);
    return copy;
}

/* The encoder must then stay as it is, too. */
static bool keep_quotations(IqManifest *manifest, const IqManifest *ancestor, GError **error)
{
    if (!ancestor)
        return iq_fail_input(error, "no corpus teaches quotations, so they must be inherited from "
                                    "a trained model, with --from or \"inherit\"");
    g_message("only names are trained; the model's quotations stay as they are");
    g_autoptr(cJSON) scheme = iq_scheme_to_json(ancestor->scheme);
    manifest->settings.encoder.frozen_layers = IQ_UNSET;
    manifest->settings.encoder.train_embeddings = false;
    manifest->outputs = copy_labels(ancestor->outputs);
    manifest->languages = copy_labels(ancestor->languages);
    return (manifest->scheme = iq_scheme_from_json(scheme, error)) != NULL;
}

static bool plan_names(IqManifest *manifest, const GPtrArray *datasets, const IqManifest *ancestor,
                       GError **error)
{
    const IqMethod *method = manifest->method;
    bool are_taught = iq_datasets_teach_names(datasets),
         are_known = ancestor && ancestor->has_names;
    manifest->has_names = method->learns_names && (are_taught || are_known);
    if (are_taught && !method->learns_names)
        g_warning("the method %s learns no names, and passes over the corpus's", method->name);
    if (are_known && !are_taught)
        g_message("no corpus has names, so the model's heads for them stay as they are");
    for (int c = 0; c < iq_len(datasets); c++) {
        IqDataset *dataset = iq_dataset_at(datasets, c);
        if (!iq_dataset_has_only_names(dataset))
            continue;
        if (!method->learns_names)
            return iq_fail_input(error, "%s teaches only names, which only the method spans learns",
                                 dataset->config.splits[IQ_TRAIN]);
        iq_scheme_free(dataset->supervision.unknown);
        dataset->supervision = (IqSupervision){.unknown = iq_scheme_new(), .has_only_names = true};
    }
    return true;
}

bool iq_curriculum_plan(IqManifest *manifest, const IqConfig *config, const GPtrArray *datasets,
                        const IqManifest *ancestor, GError **error)
{
    *manifest = (IqManifest){iq_methods[config->method], .settings = config->settings};
    g_autoptr(GPtrArray) quoting = g_ptr_array_new();
    for (int c = 0; c < iq_len(datasets); c++)
        if (!iq_dataset_has_only_names(iq_dataset_at(datasets, c)))
            g_ptr_array_add(quoting, datasets->pdata[c]);
    return plan_names(manifest, datasets, ancestor, error) &&
           (quoting->len > 0 ? plan_quotations(manifest, config, quoting, ancestor, error)
                             : keep_quotations(manifest, ancestor, error));
}

/* Those that teach these `outputs`, or for NULL all. */
static GPtrArray *list_documents(const GPtrArray *datasets, const char *outputs)
{
    GPtrArray *documents = g_ptr_array_new();
    for (int c = 0; c < iq_len(datasets); c++) {
        const IqDataset *dataset = iq_dataset_at(datasets, c);
        if (!iq_dataset_has_only_names(dataset) && (!outputs || dataset->config.outputs == outputs))
            g_ptr_array_extend(documents, dataset->splits[IQ_TRAIN], NULL, NULL);
    }
    return documents;
}

void iq_curriculum_take_inventory(IqManifest *manifest, const GPtrArray *datasets,
                                  const IqAncestry *ancestry)
{
    const IqMethod *method = manifest->method;
    if (ancestry && (ancestry->keeps_quotations || !method->widen_inventory)) {
        manifest->inventory = cJSON_Duplicate(ancestry->manifest->inventory, true);
        return;
    }
    if (!method->take_inventory)
        return;
    g_autoptr(GPtrArray) documents = list_documents(datasets, NULL);
    manifest->inventory = method->take_inventory(&manifest->settings, documents);
    for (int o = 0; method->note_outputs && o < iq_len(manifest->outputs); o++) {
        g_autoptr(GPtrArray) own = list_documents(datasets, manifest->outputs->pdata[o]);
        method->note_outputs(manifest, o, own, ancestry);
    }
    if (ancestry)
        method->widen_inventory(manifest->inventory, ancestry->manifest->inventory);
    for (int c = 0; c < iq_len(datasets); c++) {
        const IqDataset *dataset = iq_dataset_at(datasets, c);
        if (dataset->config.teacher)
            method->widen_inventory(manifest->inventory, dataset->teacher.inventory);
    }
}
