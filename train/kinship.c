#include "train/kinship.h"

#include "model/device.h"

enum {
    DOCUMENTS_FOR_A_LABEL = 8
};

/* A role that overlaps less with any old one starts anew. A type always has a nearest. */
static const double least_role_similarity = 0.1;

/* Those of a role, or of the quotes with a type or medium. */
static GArray *tokens_with(const IqDocument *document, IqLabelKind kind, const char *label)
{
    GArray *tokens = iq_ranges_new();
    for (int g = 0; g < iq_len(document->groups); g++) {
        const IqGroup *group = document->groups->pdata[g];
        const GArray *part = kind == IQ_ROLES ? iq_group_find(group, label) : iq_group_quote(group);
        if (part && (kind == IQ_ROLES || label == (kind == IQ_TYPES ? group->type : group->medium)))
            iq_ranges_add_within(tokens, part, (IqRange){0, iq_len(document->tokens)});
    }
    return tokens;
}

/* Adds the first few training documents that have the label. */
static void add_witnesses(GPtrArray *sample, const GPtrArray *datasets, IqLabelKind kind,
                          const char *label)
{
    int found = 0;
    for (int c = 0; c < iq_len(datasets); c++) {
        const GPtrArray *train = iq_dataset_at(datasets, c)->splits[IQ_TRAIN];
        for (int d = 0; d < iq_len(train) && found < DOCUMENTS_FOR_A_LABEL; d++) {
            g_autoptr(GArray) tokens = tokens_with(train->pdata[d], kind, label);
            found += tokens->len > 0;
            if (tokens->len > 0 && !g_ptr_array_find(sample, train->pdata[d], NULL))
                g_ptr_array_add(sample, train->pdata[d]);
        }
    }
}

/* Dice's coefficient, between the tokens of a gold label and those of a predicted one. */
static double similarity(const GPtrArray *gold, const GPtrArray *predicted, IqLabelKind kind,
                         const char *label, const char *old_label)
{
    double shared = 0, sizes = 0;
    for (int d = 0; d < iq_len(gold); d++) {
        g_autoptr(GArray) wanted = tokens_with(gold->pdata[d], kind, label);
        g_autoptr(GArray) found = tokens_with(predicted->pdata[d], kind, old_label);
        shared += iq_ranges_overlap(wanted, found);
        sizes += iq_ranges_size(wanted) + iq_ranges_size(found);
    }
    return shared > 0 ? 2 * shared / sizes : 0;
}

static int find_nearest(const GPtrArray *gold, const GPtrArray *predicted, IqLabelKind kind,
                        const char *label, const GPtrArray *old_labels)
{
    int nearest = -1;
    double most = kind == IQ_ROLES ? least_role_similarity : 0;
    for (int i = 0; i < iq_len(old_labels); i++) {
        if (g_ascii_strcasecmp(label, old_labels->pdata[i]) == 0)
            return i;
        double found = similarity(gold, predicted, kind, label, old_labels->pdata[i]);
        if (found > most) {
            most = found;
            nearest = i;
        }
    }
    return nearest;
}

static void match_new(GArray *kin, IqLabelKind kind, const GPtrArray *labels,
                      const GPtrArray *old_labels, const GPtrArray *gold,
                      const GPtrArray *predicted)
{
    for (int i = 0; i < iq_len(labels); i++) {
        const char *label = labels->pdata[i];
        if (iq_ints(kin)[i] >= 0)
            continue;
        int nearest = iq_ints(kin)[i] = find_nearest(gold, predicted, kind, label, old_labels);
        if (*label && nearest >= 0)
            g_message("the new %s \"%s\" starts from \"%s\"", iq_label_kind_names[kind], label,
                      (const char *)old_labels->pdata[nearest]);
        else if (*label)
            g_message("the new %s \"%s\" is like no old one", iq_label_kind_names[kind], label);
    }
}

static void announce_dropped(IqLabelKind kind, const GPtrArray *labels, const GPtrArray *old_labels)
{
    g_autoptr(GPtrArray) dropped = g_ptr_array_new();
    for (int i = 0; i < iq_len(old_labels); i++)
        if (*(const char *)old_labels->pdata[i] && iq_label_index(labels, old_labels->pdata[i]) < 0)
            g_ptr_array_add(dropped, old_labels->pdata[i]);
    g_autofree char *names = iq_labels_spell(dropped);
    if (dropped->len > 0)
        g_message("the new model will not have the %s %s; the key \"scheme\" can keep old labels",
                  iq_label_kind_names[kind], names);
}

static GPtrArray *predict(const char *name, int device, const GPtrArray *sample, GError **error)
{
    if (sample->len == 0)
        return iq_corpus_new();
    g_autoptr(IqModel) model = iq_model_load(name, iq_device_for_prediction(device), error);
    return model ? iq_model_predict(model, sample, NULL, error) : NULL;
}

bool iq_find_kin(IqCounterparts *kin, const IqScheme *scheme, const IqScheme *old, const char *name,
                 const GPtrArray *datasets, int device, GError **error)
{
    *kin = iq_counterparts_by_name(scheme, old);
    g_autoptr(GPtrArray) sample = g_ptr_array_new();
    for (IqLabelKind kind = IQ_ROLES; kind < IQ_LABEL_KINDS; kind++)
        for (int i = 0; i < iq_len(kin->indices[kind]); i++)
            if (iq_ints(kin->indices[kind])[i] < 0)
                add_witnesses(sample, datasets, kind, iq_scheme_labels(scheme, kind)->pdata[i]);
    g_autoptr(GPtrArray) predicted = predict(name, device, sample, error);
    for (IqLabelKind kind = IQ_ROLES; predicted && kind < IQ_LABEL_KINDS; kind++) {
        const GPtrArray *labels = iq_scheme_labels(scheme, kind);
        match_new(kin->indices[kind], kind, labels, iq_scheme_labels(old, kind), sample, predicted);
        announce_dropped(kind, labels, iq_scheme_labels(old, kind));
    }
    return predicted != NULL;
}
