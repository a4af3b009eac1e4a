#include "data/segment/pieces.h"

enum {
    MOST_CLITICS = 3 /* as in shouldn't've and donne-le-moi */
};

static bool is_listed(const Letters *letters, IqList list, int begin, int end, guint *cuts)
{
    if (!iq_language_uses(letters->language, list))
        return false;
    Key key = iq_letters_plain_key(letters, begin, end);
    void *value = NULL;
    bool found =
        g_hash_table_lookup_extended(letters->language->lists[list], key.text, NULL, &value);
    if (cuts)
        *cuts = GPOINTER_TO_UINT(value);
    return found;
}

static bool is_mark(const Letters *letters, int index, gunichar mark)
{
    return iq_plain_mark(iq_letter(letters, index)) == mark;
}

static void add_cuts(GArray *cuts, int begin, guint bits)
{
    for (; bits; bits >>= 1, begin++)
        if (bits & 1)
            iq_ints_push(cuts, begin);
}

int iq_end_of_elision(const Letters *letters, int begin)
{
    int end = iq_letters_skip(letters, begin, iq_is_word_character) + 1;
    bool elides =
        is_mark(letters, end - 1, '\'') && is_listed(letters, IQ_LIST_ELISIONS, begin, end, NULL);
    return elides ? end : begin;
}

/* The start of the longest one that leaves some of the word before it; else `end`. */
static int find_clitic(const Letters *letters, int begin, int end, guint *cuts)
{
    for (int start = MAX(begin + 1, end - IQ_LONGEST_ENTRY); start < end; start++) {
        bool has_mark = !iq_is_word_character(iq_letter(letters, start)) ||
                        (start + 1 < end && is_mark(letters, start + 1, '\''));
        if (has_mark && is_listed(letters, IQ_LIST_CLITICS, start, end, cuts))
            return start;
    }
    return end;
}

/* A last hyphen stays, as the rest of its word is missing. So do those of an e-mail address. */
static void cut_hyphens(const Letters *letters, int begin, int end, GArray *cuts)
{
    for (int i = begin; i < end; i++)
        if (iq_letter(letters, i) == '@')
            return;
    for (int i = begin, piece = begin; i + 1 < end; i++) {
        if (!is_mark(letters, i, '-'))
            continue;
        if (!is_listed(letters, IQ_LIST_PREFIXES, piece, i + 1, NULL)) {
            if (i > begin)
                iq_ints_push(cuts, i);
            iq_ints_push(cuts, i + 1);
        }
        piece = i + 1;
    }
}

bool iq_cut_word(const Letters *letters, int begin, int end, GArray *cuts)
{
    guint bits = 0;
    if (is_listed(letters, IQ_LIST_EXCEPTIONS, begin, end, &bits)) {
        add_cuts(cuts, begin, bits);
        return false;
    }
    if (iq_letters_skip(letters, begin, iq_is_word_character) >= end)
        return false;
    int stem_end = end;
    for (int i = 0; i < MOST_CLITICS; i++) {
        int start = find_clitic(letters, begin, stem_end, &bits);
        if (start == stem_end)
            break;
        add_cuts(cuts, start, bits | 1);
        stem_end = start;
    }
    if (letters->language->cuts_hyphens)
        cut_hyphens(letters, begin, stem_end, cuts);
    if (stem_end < end)
        iq_ints_sort_unique(cuts);
    return stem_end < end;
}
