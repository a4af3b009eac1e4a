#include "data/parse/chains.h"

static int compare_mentions(const void *a, const void *b)
{
    IqRange left = ((const IqMention *)a)->tokens, right = ((const IqMention *)b)->tokens;
    return left.begin != right.begin ? iq_compare(left.begin, right.begin)
                                     : iq_compare(right.end, left.end);
}

int iq_mentions_settle(GArray *mentions)
{
    g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
    g_array_sort(mentions, compare_mentions);
    int kept = 0;
    for (int m = 0; m < iq_len(mentions); m++) {
        IqMention mention = iq_mention_at(mentions, m);
        if (kept > 0 && !compare_mentions(&mention, &g_array_index(mentions, IqMention, kept - 1)))
            continue;
        void *old = GINT_TO_POINTER(mention.chain);
        if (!g_hash_table_contains(numbers, old))
            g_hash_table_insert(numbers, old, GUINT_TO_POINTER(g_hash_table_size(numbers)));
        mention.chain = GPOINTER_TO_INT(g_hash_table_lookup(numbers, old));
        g_array_index(mentions, IqMention, kept++) = mention;
    }
    g_array_set_size(mentions, kept);
    return (int)g_hash_table_size(numbers);
}

int iq_mentions_find(const GArray *mentions, IqRange tokens)
{
    const IqMention *found = mentions->len ? bsearch(&(IqMention){tokens}, mentions->data,
                                                     mentions->len, sizeof *found, compare_mentions)
                                           : NULL;
    return found ? found->chain : -1;
}

/* `open` has, for each chain, the stack of its mentions that have not ended. */
static bool read_cell(const char *cell, int token, GArray *mentions, GHashTable *open,
                      GError **error)
{
    for (const char *c = cell; *(c += strspn(c, "|-_"));) {
        bool opens = *c == '(';
        char *end;
        guint64 chain = g_ascii_strtoull(c + opens, &end, 10);
        bool closes = *end == ')';
        if (!g_ascii_isdigit(c[opens]) || chain > G_MAXINT || (!opens && !closes))
            return iq_fail_input(error, "\"%s\" is no coreference such as (1, 1), (1) or -", cell);
        c = end + closes;
        GArray *stack = g_hash_table_lookup(open, GINT_TO_POINTER(chain));
        if (!stack)
            g_hash_table_insert(open, GINT_TO_POINTER(chain), stack = iq_ints_new());
        if (opens) {
            iq_ints_push(stack, iq_len(mentions));
            g_array_append_vals(mentions, &(IqMention){{token, token}, (int)chain}, 1);
        }
        if (closes && stack->len == 0)
            return iq_fail_input(error, "a mention of chain %d ends, but none has begun",
                                 (int)chain);
        if (closes) {
            g_array_index(mentions, IqMention, iq_ints(stack)[stack->len - 1]).tokens.end =
                token + 1;
            g_array_set_size(stack, stack->len - 1);
        }
    }
    return true;
}

GArray *iq_mentions_read(const GPtrArray *cells, int *bad, GError **error)
{
    g_autoptr(GArray) mentions = iq_mentions_new();
    g_autoptr(GHashTable) open =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    for (*bad = 0; *bad < iq_len(cells); ++*bad)
        if (!read_cell(cells->pdata[*bad], *bad, mentions, open, error))
            return NULL;
    for (int m = 0; m < iq_len(mentions); m++) {
        IqMention mention = iq_mention_at(mentions, m);
        if (iq_range_size(mention.tokens) == 0) {
            *bad = mention.tokens.begin;
            iq_fail_input(error, "a mention of chain %d begins, but never ends", mention.chain);
            return NULL;
        }
    }
    iq_mentions_settle(mentions);
    return g_steal_pointer(&mentions);
}

static void add_bracket(GPtrArray *cells, int token, const char *opening, int chain,
                        const char *closing)
{
    g_autofree char *old = cells->pdata[token];
    cells->pdata[token] =
        g_strdup_printf("%s%s%s%d%s", old ? old : "", old ? "|" : "", opening, chain, closing);
}

GPtrArray *iq_mentions_write(const GArray *mentions, int tokens)
{
    GPtrArray *cells = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_set_size(cells, tokens);
    for (int m = 0; m < iq_len(mentions); m++) {
        IqMention mention = iq_mention_at(mentions, m);
        bool is_word = iq_range_size(mention.tokens) == 1;
        add_bracket(cells, mention.tokens.begin, "(", mention.chain, is_word ? ")" : "");
        if (!is_word)
            add_bracket(cells, mention.tokens.end - 1, "", mention.chain, ")");
    }
    for (int t = 0; t < tokens; t++)
        if (!cells->pdata[t])
            cells->pdata[t] = g_strdup("-");
    return cells;
}
