#include "linearize/align.h"
#include "linearize/merge.h"
#include "linearize/target.h"

typedef struct {
    const IqTag *tag;
    IqRange pieces; /* of the text */
    IqRange number; /* of the labels */
} Bracket;

/* A sequence taken apart into its text and its brackets. */
typedef struct {
    GArray *text;     /* pieces and markers */
    GArray *joined;   /* bool: whether a span runs from the previous piece into this one */
    GArray *brackets; /* Bracket, in closing order */
} Parse;

static void parse_clear(Parse *parse)
{
    g_array_unref(parse->text);
    g_array_unref(parse->joined);
    g_array_unref(parse->brackets);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Parse, parse_clear)

/* Reads the number and closing tag after the separator at `at`. Returns the last index used. */
static int close_bracket(Parse *parse, GArray *open, const GArray *labels, int at)
{
    Bracket bracket = g_array_index(open, Bracket, open->len - 1);
    g_array_set_size(open, open->len - 1);
    int end = at + 1;
    while (end < iq_len(labels) && iq_ints(labels)[end] != bracket.tag->close)
        end++;
    if (end == iq_len(labels))
        return at;
    bracket.pieces.end = iq_len(parse->text);
    bracket.number = (IqRange){at + 1, end};
    g_array_append_val(parse->brackets, bracket);
    return end;
}

static Parse parse_labels(const IqLinearizer *linearizer, const GArray *labels)
{
    Parse parse = {iq_ints_new(), g_array_new(TRUE, TRUE, sizeof(bool)),
                   g_array_new(FALSE, FALSE, sizeof(Bracket))};
    g_autoptr(GArray) open = g_array_new(FALSE, FALSE, sizeof(Bracket));
    bool joined = false;
    for (int i = 0; i < iq_len(labels); i++) {
        int label = iq_ints(labels)[i], tag = iq_linearizer_find_opening(linearizer, label);
        if (tag >= 0) {
            Bracket bracket = {iq_linearizer_tag(linearizer, tag),
                               .pieces.begin = iq_len(parse.text)};
            g_array_append_val(open, bracket);
        } else if (label != linearizer->separator) {
            iq_ints_push(parse.text, label);
            g_array_append_val(parse.joined, joined);
            joined = true;
        } else if (open->len > 0) {
            i = close_bracket(&parse, open, labels, i);
        }
        joined = joined && open->len > 0;
    }
    return parse;
}

static int next_marker(const IqLinearizer *linearizer, const GArray *pieces, int from)
{
    const int *ids = iq_ints(pieces);
    while (from < iq_len(pieces) && ids[from] != linearizer->sentence_open &&
           ids[from] != linearizer->sentence_close)
        from++;
    return from;
}

/* For each piece of the text, the document's token that it stands for, or -1. The markers pair up
 * in order, and the stretches between them are aligned. */
static int *locate(const IqLinearizer *linearizer, const IqWindow *window, const Parse *parse)
{
    int count = iq_len(parse->text), source_count = iq_len(window->pieces);
    int *words = g_new(int, count + 1);
    for (int j = 0; j < count; j++)
        words[j] = linearizer->mode == IQ_COPY && j < source_count ? iq_ints(window->words)[j] : -1;
    for (int i = 0, j = 0; linearizer->mode == IQ_PARTIAL && i < source_count && j < count;) {
        int source_end = next_marker(linearizer, window->pieces, i);
        int end = next_marker(linearizer, parse->text, j);
        iq_align(iq_ints(window->pieces) + i, source_end - i, iq_ints(parse->text) + j, end - j,
                 &g_array_index(parse->joined, bool, j), words + j);
        for (; j < end; j++)
            words[j] = words[j] < 0 ? -1 : iq_ints(window->words)[i + words[j]];
        i = source_end + 1;
        j = end + 1;
    }
    return words;
}

static IqRange tokens_of(const Bracket *bracket, const int *words)
{
    IqRange tokens = {G_MAXINT, 0};
    for (int j = bracket->pieces.begin; j < bracket->pieces.end; j++)
        if (words[j] >= 0)
            tokens = (IqRange){MIN(tokens.begin, words[j]), words[j] + 1};
    return tokens;
}

/* The groups under one number: one for each quotation type that it was used with. */
static GPtrArray *groups_under(GHashTable *by_number, const GArray *labels, IqRange number)
{
    g_autoptr(GBytes) key =
        g_bytes_new(iq_ints(labels) + number.begin, iq_range_size(number) * sizeof(int));
    if (!g_hash_table_contains(by_number, key))
        g_hash_table_insert(by_number, g_bytes_ref(key), g_ptr_array_new());
    return g_hash_table_lookup(by_number, key);
}

static IqGroup *group_of_type(GPtrArray *siblings, const char *type)
{
    for (int g = 0; g < iq_len(siblings); g++)
        if (((IqGroup *)siblings->pdata[g])->type == type)
            return siblings->pdata[g];
    return NULL;
}

GPtrArray *iq_target_read(const IqLinearizer *linearizer, const IqWindow *window,
                          const GArray *labels)
{
    g_auto(Parse) parse = parse_labels(linearizer, labels);
    g_autofree int *words = locate(linearizer, window, &parse);
    g_autoptr(GHashTable) by_number =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref,
                              (GDestroyNotify)g_ptr_array_unref);
    GPtrArray *groups = iq_groups_new();
    for (int b = 0; b < iq_len(parse.brackets); b++) {
        const Bracket *bracket = &g_array_index(parse.brackets, Bracket, b);
        IqRange tokens = tokens_of(bracket, words);
        if (!bracket->tag->is_type || iq_range_size(tokens) == 0)
            continue;
        GPtrArray *siblings = groups_under(by_number, labels, bracket->number);
        IqGroup *group = group_of_type(siblings, bracket->tag->label);
        if (!group) {
            group = iq_group_new(bracket->tag->label, linearizer->medium);
            g_ptr_array_add(siblings, group);
            g_ptr_array_add(groups, group);
        }
        iq_group_add(group, IQ_QUOTE, tokens);
    }
    for (int b = 0; b < iq_len(parse.brackets); b++) {
        const Bracket *bracket = &g_array_index(parse.brackets, Bracket, b);
        GPtrArray *siblings = groups_under(by_number, labels, bracket->number);
        for (int g = 0; !bracket->tag->is_type && g < iq_len(siblings); g++)
            iq_group_add(siblings->pdata[g], bracket->tag->label, tokens_of(bracket, words));
    }
    iq_groups_sort(groups);
    return groups;
}

GPtrArray *iq_target_roundtrip(const IqLinearizer *linearizer, const IqDocument *document, int size)
{
    g_autoptr(GPtrArray) windows = iq_windows_cut(linearizer, document, size);
    IqMerger *merger = iq_merger_new();
    for (int w = 0; w < iq_len(windows); w++) {
        const IqWindow *window = windows->pdata[w];
        g_autoptr(GArray) tokens = iq_ints_new();
        g_autoptr(GArray) labels = iq_ints_new();
        iq_target_write(linearizer, document, window, tokens, labels);
        iq_merger_take(merger, window->tokens, iq_target_read(linearizer, window, labels));
    }
    return iq_merger_finish(merger);
}
