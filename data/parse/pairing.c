#include "data/parse/pairing.h"

#include "data/parse/chains.h"

struct IqPairing {
    char *path;
    IqConll *conll;
    GHashTable *waiting; /* the checksum of a text, to a GPtrArray of IqParse */
};

IqPairing *iq_pairing_open(const char *path, IqConllOptions options, GError **error)
{
    if (!g_str_equal(path, "-") && !g_file_test(path, G_FILE_TEST_EXISTS)) {
        iq_set_errno_error(error, "read", path);
        return NULL;
    }
    g_autoptr(IqPairing) pairing = g_new(IqPairing, 1);
    *pairing = (IqPairing){
        g_filename_display_name(path), iq_conll_open((const char *[]){path, NULL}, options, error),
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref)};
    return pairing->conll ? g_steal_pointer(&pairing) : NULL;
}

void iq_pairing_free(IqPairing *pairing)
{
    if (!pairing)
        return;
    g_free(pairing->path);
    iq_conll_free(pairing->conll);
    g_hash_table_unref(pairing->waiting);
    g_free(pairing);
}

/* Appends what two tokenizers agree on: the visible characters. */
static void append_ink(GString *ink, const IqDocument *document, int token)
{
    g_autofree char *visible = iq_visible(iq_document_token(document, token)->text);
    for (const char *c = visible; *c; c = g_utf8_next_char(c))
        if (!g_unichar_isspace(g_utf8_get_char(c)))
            g_string_append_len(ink, c, g_utf8_next_char(c) - c);
}

static char *checksum(const IqDocument *document)
{
    g_autoptr(GString) ink = g_string_new(NULL);
    for (int t = 0; t < iq_len(document->tokens); t++)
        append_ink(ink, document, t);
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, ink->str, (gssize)ink->len);
}

/* False at the end. */
static bool read_ahead(IqPairing *pairing)
{
    g_autoptr(GError) failure = NULL;
    IqParse *parse;
    if (!iq_conll_next(pairing->conll, &parse, &failure))
        g_warning("%s", failure->message);
    if (!parse)
        return failure != NULL;
    g_autofree char *key = checksum(parse->document);
    if (!g_hash_table_contains(pairing->waiting, key))
        g_hash_table_insert(pairing->waiting, g_strdup(key),
                            g_ptr_array_new_with_free_func((GDestroyNotify)iq_parse_free));
    g_ptr_array_add(g_hash_table_lookup(pairing->waiting, key), parse);
    return true;
}

IqParse *iq_pairing_take(IqPairing *pairing, const IqDocument *document, GError **error)
{
    g_autofree char *key = checksum(document);
    while (!g_hash_table_contains(pairing->waiting, key))
        if (!read_ahead(pairing)) {
            iq_fail_input(error, "%s: %s holds no parse of this text; make one with scripts/parse",
                          document->origin, pairing->path);
            return NULL;
        }
    GPtrArray *parses = g_hash_table_lookup(pairing->waiting, key);
    IqParse *parse = g_ptr_array_steal_index(parses, 0);
    if (parses->len == 0)
        g_hash_table_remove(pairing->waiting, key);
    return parse;
}

/* Where each token's visible characters end. */
static GArray *ink_ends(const IqDocument *document)
{
    g_autoptr(GString) ink = g_string_new(NULL);
    GArray *ends = iq_ints_new();
    for (int t = 0; t < iq_len(document->tokens); t++) {
        append_ink(ink, document, t);
        iq_ints_push(ends, (int)ink->len);
    }
    return ends;
}

/* For each token of `from`, the IqRange of tokens of `to` that hold its characters. */
static GArray *align(const IqDocument *from, const IqDocument *to)
{
    g_autoptr(GArray) own = ink_ends(from), other = ink_ends(to);
    GArray *ranges = iq_ranges_new();
    for (int t = 0, first = 0; t < iq_len(own); t++) {
        int begin = t > 0 ? iq_ints(own)[t - 1] : 0;
        while (first + 1 < iq_len(other) && iq_ints(other)[first] <= begin)
            first++;
        IqRange range = {first, MIN(first + 1, iq_len(other))};
        while (range.end < iq_len(other) && iq_ints(other)[range.end - 1] < iq_ints(own)[t])
            range.end++;
        g_array_append_val(ranges, range);
    }
    return ranges;
}

static IqRange translate(const GArray *alignment, IqRange tokens)
{
    return (IqRange){iq_range_at(alignment, tokens.begin).begin,
                     iq_range_at(alignment, tokens.end - 1).end};
}

void iq_pairing_carry(IqParse *from, IqParse *to)
{
    g_autoptr(GArray) words = align(from->document, to->document);
    g_clear_pointer(&to->mentions, g_array_unref);
    to->mentions = g_steal_pointer(&from->mentions);
    for (int m = 0; m < iq_len(to->mentions); m++)
        g_array_index(to->mentions, IqMention, m).tokens =
            translate(words, iq_mention_at(to->mentions, m).tokens);
    iq_mentions_settle(to->mentions);
    for (int w = 0; w < iq_len(words) && to->words->len > 0; w++) {
        IqWord *word = iq_word(to, iq_range_at(words, w).begin);
        word->accent = g_string_chunk_insert_const(to->document->strings, iq_word(from, w)->accent);
        word->boundary =
            g_string_chunk_insert_const(to->document->strings, iq_word(from, w)->boundary);
    }
}

GPtrArray *iq_pairing_groups(const IqDocument *document, const IqDocument *other)
{
    g_autoptr(GArray) words = align(document, other);
    GPtrArray *groups = iq_groups_new();
    for (int g = 0; g < iq_len(document->groups); g++) {
        const IqGroup *group = document->groups->pdata[g];
        IqGroup *copy = iq_group_new_like(group);
        for (int p = 0; p < iq_len(group->parts); p++) {
            const IqPart *part = iq_group_part(group, p);
            for (int r = 0; r < iq_len(part->tokens); r++)
                iq_group_add(copy, part->name, translate(words, iq_range_at(part->tokens, r)));
        }
        g_ptr_array_add(groups, copy);
    }
    return groups;
}
