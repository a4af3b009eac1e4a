#include "data/audit.h"

#include "base/checksum.h"
#include "data/census.h"

enum {
    RARE = 10
}; /* fewer examples than this */

/* How often a fault was found, and where first. */
typedef struct {
    int count;
    const char *origin, *other;
} Finding;

static void note(Finding *finding, int count, const char *origin, const char *other)
{
    if (finding->count == 0)
        *finding = (Finding){0, origin, other};
    finding->count += count;
}

/* The words alone, so that a copy with another name or other spacing is found too. */
static char *identify(const IqDocument *document)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    for (int t = 0; t < iq_len(document->tokens); t++)
        iq_checksum_string(checksum, iq_document_token(document, t)->spelling);
    return g_strdup(g_checksum_get_string(checksum));
}

static void audit_sharing(GPtrArray *const *splits, int count)
{
    g_autoptr(GHashTable) earlier = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Finding shared = {0};
    for (int s = 0; s < count; s++) {
        if (!splits[s])
            continue;
        g_autoptr(GPtrArray) keys = g_ptr_array_new();
        for (int d = 0; d < iq_len(splits[s]); d++) {
            const IqDocument *document = splits[s]->pdata[d];
            g_ptr_array_add(keys, identify(document));
            const IqDocument *twin = g_hash_table_lookup(earlier, keys->pdata[d]);
            if (twin && document->tokens->len > 0)
                note(&shared, 1, document->origin, twin->origin);
        }
        for (int d = 0; d < iq_len(keys); d++)
            g_hash_table_insert(earlier, keys->pdata[d], splits[s]->pdata[d]);
    }
    if (shared.count > 0)
        g_warning("%d documents are shared between splits, which flatters the scores; the first is "
                  "%s, as %s",
                  shared.count, shared.origin, shared.other);
}

/* Warns once of each label in `labels` that `train` has too seldom, and notes it there. */
static void audit_labels(cJSON *train, const cJSON *labels, const char *kind)
{
    const cJSON *label;
    cJSON_ArrayForEach (label, labels) {
        int count = iq_json_index(iq_json_get(train, label->string), "count", -1);
        if (labels == train && count < RARE)
            g_warning("the %s \"%s\" is rare: the training split has it %d times", kind,
                      label->string, count);
        if (count >= 0 || iq_json_get(train, label->string))
            continue;
        g_warning("the %s \"%s\" is not in the training split, and cannot be learnt", kind,
                  label->string);
        cJSON_AddObjectToObject(train, label->string);
    }
}

static int count_long_groups(const IqDocument *document, IqAuditOptions options)
{
    g_autoptr(GArray) pieces = iq_ints_new();
    g_autoptr(GArray) before = iq_ints_new();
    iq_ints_push(before, 0);
    for (int t = 0; t < iq_len(document->tokens); t++) {
        if (options.tokenizer)
            iq_tokenizer_encode(options.tokenizer, iq_document_token(document, t)->spelling,
                                pieces);
        iq_ints_push(before, options.tokenizer ? iq_len(pieces) : t + 1);
    }
    int count = 0;
    for (int g = 0; g < iq_len(document->groups); g++) {
        IqRange extent = iq_group_extent(document->groups->pdata[g]);
        count += iq_ints(before)[extent.end] - iq_ints(before)[extent.begin] > options.window;
    }
    return count;
}

static int count_unlisted_speakers(const IqDocument *document)
{
    g_autoptr(GHashTable) by_name = iq_entities_by_name(document->entities);
    int count = 0;
    for (int g = 0; g < iq_len(document->groups); g++) {
        const char *name = ((const IqGroup *)document->groups->pdata[g])->details[IQ_SPEAKER_NAME];
        count += name && *name && !g_hash_table_contains(by_name, name);
    }
    return count;
}

static int count_repeated_names(const IqDocument *document)
{
    g_autoptr(GHashTable) by_name = iq_entities_by_name(document->entities);
    return iq_len(document->entities) - (int)g_hash_table_size(by_name);
}

static int count_overlapping_mentions(const IqDocument *document)
{
    g_autoptr(GArray) mentions = iq_ranges_new();
    for (int e = 0; e < iq_len(document->entities); e++) {
        const GArray *own = ((const IqEntity *)document->entities->pdata[e])->mentions;
        g_array_append_vals(mentions, own->data, own->len);
    }
    g_array_sort(mentions, iq_compare_ints);
    int count = 0;
    for (int m = 0, end = 0; m < iq_len(mentions); m++) {
        count += iq_range_at(mentions, m).begin < end;
        end = MAX(end, iq_range_at(mentions, m).end);
    }
    return count;
}

/* In the documents that list their entities. */
static void audit_names(GPtrArray *const *splits, int count,
                        int (*count_faults)(const IqDocument *), const char *fault)
{
    Finding finding = {0};
    for (int s = 0; s < count; s++)
        for (int d = 0; splits[s] && d < iq_len(splits[s]); d++) {
            const IqDocument *document = splits[s]->pdata[d];
            if (document->entities)
                note(&finding, count_faults(document), document->origin, NULL);
        }
    if (finding.count > 0)
        g_warning("%d %s; the first is in %s", finding.count, fault, finding.origin);
}

static void audit_groups(GPtrArray *const *splits, int count, IqAuditOptions options)
{
    Finding misaligned = {0}, too_long = {0};
    g_autoptr(cJSON) train = iq_census(splits[0]);
    for (int s = 0; s < count; s++) {
        if (!splits[s])
            continue;
        g_autoptr(cJSON) other = s > 0 ? iq_census(splits[s]) : NULL;
        audit_labels(iq_json_get(train, "types"), iq_json_get(other ? other : train, "types"),
                     "type");
        audit_labels(iq_json_get(train, "roles"), iq_json_get(other ? other : train, "roles"),
                     "role");
        for (int d = 0; d < iq_len(splits[s]); d++) {
            const IqDocument *document = splits[s]->pdata[d];
            note(&misaligned, document->misaligned, document->origin, NULL);
            note(&too_long, count_long_groups(document, options), document->origin, NULL);
        }
    }
    if (misaligned.count > 0)
        g_warning("%d offsets miss the edges of tokens; the first is in %s", misaligned.count,
                  misaligned.origin);
    if (too_long.count > 0)
        g_warning("%d groups are longer than a window of %d %s, and are learnt in parts; the first "
                  "is in %s",
                  too_long.count, options.window, options.tokenizer ? "pieces" : "tokens",
                  too_long.origin);
}

void iq_audit(GPtrArray *const *splits, int count, IqAuditOptions options)
{
    if (!options.has_only_names)
        audit_groups(splits, count, options);
    audit_names(splits, count, count_unlisted_speakers,
                "groups have a speaker_name that no entity of their document has");
    audit_names(splits, count, count_repeated_names,
                "entities have the name of an earlier one, so no group can point to them");
    audit_names(splits, count, count_overlapping_mentions, "mentions of names overlap another");
    audit_sharing(splits, count);
}
