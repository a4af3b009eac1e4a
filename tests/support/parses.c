#include "tests/support/parses.h"

#include "data/parse/chains.h"

GPtrArray *test_parses(const char *columns, const char *text, GError **error)
{
    return iq_conll_load((const char *[]){test_write("in.conll", text), NULL},
                         (IqConllOptions){columns}, error);
}

IqParse *test_parse(const char *columns, const char *text)
{
    g_autoptr(GPtrArray) parses = OK(test_parses(columns, text, ERROR));
    REQUIRE(parses->len == 1);
    return g_ptr_array_steal_index(parses, 0);
}

static GPtrArray *load_cases(void)
{
    return OK(iq_conll_load((const char *[]){PARSED_CASES, NULL}, (IqConllOptions){0}, ERROR));
}

IqParse *test_parsed_case(const char *name)
{
    g_autoptr(GPtrArray) cases = load_cases();
    for (int c = 0; c < iq_len(cases); c++)
        if (g_str_equal(((IqParse *)cases->pdata[c])->document->name, name))
            return g_ptr_array_steal_index(cases, c);
    test_abandon(name, __FILE__, __LINE__);
}

IqParse *test_flat_parse(const char *words)
{
    g_auto(GStrv) list = g_strsplit(words, " ", -1);
    g_autoptr(GString) rows = g_string_new(NULL);
    for (int w = 0; list[w]; w++) {
        char *tag = list[w], *form = strsep(&tag, "/");
        g_string_append_printf(rows, "%d %s %s 0 root\n", w + 1, form, tag ? tag : "ADV");
    }
    return test_parse("id form pos head deprel", rows->str);
}

IqParse *test_random_parse(GRand *random)
{
    static const char *const labels[] = {"sb", "oa", "da",  "oc", "mo", "nk", "ag", "svp",
                                         "cj", "cd", "app", "rc", "cp", "pd", "pnc"};
    g_auto(GStrv) lines = g_strsplit(test_read(PARSED_CASES), "\n", -1);
    g_autoptr(GString) rows = g_string_new(NULL);
    for (int sentence = 0, count = (int)g_strv_length(lines), line = 0; sentence < 8; sentence++) {
        int words = g_rand_int_range(random, 1, 25), root = g_rand_int_range(random, 0, words) + 1;
        for (int id = 1; id <= words; id++) {
            /* Neighbours mostly stay together, so that the rules have something to find. */
            do
                line = g_rand_int_range(random, 0, 4) ? (line + 1) % count
                                                      : g_rand_int_range(random, 0, count);
            while (!g_ascii_isdigit(*lines[line]));
            g_auto(GStrv) cells = g_strsplit(lines[line], "\t", -1);
            int head = id == root  ? 0
                       : id < root ? g_rand_int_range(random, id, root) + 1
                                   : g_rand_int_range(random, root, id);
            g_string_append_printf(
                rows, "%d %s %s %s %s %d %s %s\n", id, cells[1], cells[2], cells[4], cells[5], head,
                labels[g_rand_int_range(random, 0, G_N_ELEMENTS(labels))], cells[9]);
        }
        g_string_append_c(rows, '\n');
    }
    return test_parse(SHORT_COLUMNS " misc", rows->str);
}

const char *test_spell_tree(const IqParse *parse)
{
    GString *text = g_string_new(NULL);
    for (int w = 0; w < iq_len(parse->words); w++) {
        const IqWord *word = iq_word(parse, w);
        g_string_append_printf(text, "%s%s", w ? " " : "", word->form);
        if (word->head != IQ_NO_WORD)
            g_string_append_printf(text, ">%s>%s", iq_relation_names[word->relation],
                                   iq_word(parse, word->head)->form);
    }
    return test_keep(g_string_free(text, FALSE));
}

const char *test_spell_chains(const IqParse *parse, const GArray *mentions)
{
    GString *text = g_string_new(NULL);
    for (int chain = 0; chain < iq_len(mentions); chain++)
        for (int m = 0, found = 0; m < iq_len(mentions); m++)
            if (iq_mention_at(mentions, m).chain == chain)
                g_string_append_printf(text, "%s%s",
                                       found++ ? " = "
                                       : chain ? "; "
                                               : "",
                                       test_keep(iq_document_substring(
                                           parse->document, iq_mention_at(mentions, m).tokens)));
    return test_keep(g_string_free(text, FALSE));
}
