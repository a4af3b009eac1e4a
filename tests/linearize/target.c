#include "linearize/target.h"
#include "linearize/grammar.h"
#include "tests/support/documents.h"
#include "tests/support/models.h"

typedef struct {
    IqTokenizer *tokenizer;
    IqLinearizer *linearizer;
} Tools;

static Tools tools_for(IqLinearization mode)
{
    g_autoptr(IqScheme) scheme = test_scheme();
    IqTokenizer *tokenizer = OK(iq_tokenizer_load(test_tiny_t5("tiny"), ERROR));
    return (Tools){tokenizer, iq_linearizer_new(mode, tokenizer, scheme)};
}

static void tools_clear(Tools *tools)
{
    iq_linearizer_free(tools->linearizer);
    iq_tokenizer_free(tools->tokenizer);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Tools, tools_clear)

static GArray *labels_of(const Tools *tools, const IqDocument *document, const IqWindow *window)
{
    g_autoptr(GArray) tokens = iq_ints_new();
    GArray *labels = iq_ints_new();
    iq_target_write(tools->linearizer, document, window, tokens, labels);
    return labels;
}

static const char *spell_target(IqLinearization mode, const char *words, const char *groups)
{
    g_auto(Tools) tools = tools_for(mode);
    g_autoptr(IqDocument) document = test_document("a", words, groups);
    g_autoptr(GPtrArray) windows = iq_windows_cut(tools.linearizer, document, 2048);
    g_autoptr(GArray) labels = labels_of(&tools, document, windows->pdata[0]);
    return test_keep(iq_linearizer_spell(tools.linearizer, labels));
}

TEST(targets_are_spelt_as_the_authors_spell_them)
{
    const char *groups = "Direct quote=2-3 speaker=0-1";
    CHECK_TEXT(
        spell_target(IQ_PARTIAL, "a b c", groups),
        "<sentence> <speaker> ▁a ▁| ▁0 </speaker> <direct> ▁c ▁| ▁0 </direct> </sentence> </s>");
    CHECK_TEXT(spell_target(IQ_COPY, "a b c", groups),
               "<speaker> <copy> ▁| ▁0 </speaker> <copy> <direct> <copy> ▁| ▁0 </direct> <copy>");
}

static void check_roundtrip(const Tools *tools, const IqDocument *document, int window)
{
    g_autoptr(GPtrArray) groups = iq_target_roundtrip(tools->linearizer, document, window);
    CHECK_TEXT(test_spell_sorted(groups), test_spell_sorted(document->groups));
}

TEST(random_nested_crossing_and_shared_spans_survive)
{
    for (IqLinearization mode = IQ_PARTIAL; mode <= IQ_COPY; mode++) {
        g_auto(Tools) tools = tools_for(mode);
        g_autoptr(GRand) random = g_rand_new_with_seed(4);
        for (int round = 0; round < 400; round++) {
            g_autoptr(IqDocument) document =
                test_random_document(random, 1 + round % 60, round % 7, 30);
            check_roundtrip(&tools, document, 2048);
        }
    }
}

TEST(windows_lose_and_double_no_group)
{
    for (IqLinearization mode = IQ_PARTIAL; mode <= IQ_COPY; mode++) {
        g_auto(Tools) tools = tools_for(mode);
        g_autoptr(GRand) random = g_rand_new_with_seed(5);
        for (int round = 0; round < 40; round++) {
            g_autoptr(IqDocument) document = test_random_document(random, 600, 40, 12);
            check_roundtrip(&tools, document, 128);
        }
        g_autoptr(IqDocument) document = test_random_document(random, 600, 0, 1);
        g_ptr_array_add(document->groups, iq_group_new("Direct", NULL));
        iq_group_add(document->groups->pdata[0], IQ_QUOTE, (IqRange){20, 590});
        check_roundtrip(&tools, document, 64);
    }
}

TEST(text_that_looks_like_markup_stays_text)
{
    for (IqLinearization mode = IQ_PARTIAL; mode <= IQ_COPY; mode++) {
        g_auto(Tools) tools = tools_for(mode);
        g_autoptr(IqDocument) document =
            test_document("a", "<direct> a | 0 </direct> </s> b", "Direct quote=1-6 cue=2-3");
        check_roundtrip(&tools, document, 2048);
    }
}

TEST(windows_fit_their_size_and_cover_the_document)
{
    g_auto(Tools) tools = tools_for(IQ_PARTIAL);
    g_autoptr(GRand) random = g_rand_new_with_seed(6);
    g_autoptr(IqDocument) document = test_random_document(random, 1000, 0, 1);
    g_autoptr(GPtrArray) windows = iq_windows_cut(tools.linearizer, document, 100);
    int covered = 0;
    for (int w = 0; w < iq_len(windows); w++) {
        const IqWindow *window = windows->pdata[w];
        CHECK(window->pieces->len <= 100 && window->tokens.end > covered);
        CHECK(w == 0 ? window->tokens.begin == 0 : window->tokens.begin < covered - 20);
        covered = window->tokens.end;
    }
    CHECK(covered == 1000);
}

static bool allows(const IqGrammar *grammar, const IqGrammarState *state, int label)
{
    g_autoptr(GArray) allowed = iq_ints_new();
    iq_grammar_allowed(grammar, state, allowed);
    iq_ints_sort_unique(allowed);
    return iq_ints_search(allowed, label) >= 0;
}

TEST(the_grammar_accepts_every_gold_target)
{
    for (IqLinearization mode = IQ_PARTIAL; mode <= IQ_COPY; mode++) {
        g_auto(Tools) tools = tools_for(mode);
        g_autoptr(GRand) random = g_rand_new_with_seed(7);
        for (int round = 0; round < 200; round++) {
            g_autoptr(IqDocument) document =
                test_random_document(random, 1 + round % 40, round % 6, 25);
            g_autoptr(GPtrArray) windows = iq_windows_cut(tools.linearizer, document, 2048);
            g_autoptr(GArray) labels = labels_of(&tools, document, windows->pdata[0]);
            IqGrammar grammar = {tools.linearizer, windows->pdata[0], G_MAXINT};
            IqGrammarState state = {0};
            for (int i = 0; i < iq_len(labels); i++) {
                REQUIRE(!state.finished && allows(&grammar, &state, iq_ints(labels)[i]));
                iq_grammar_accept(&grammar, &state, iq_ints(labels)[i]);
            }
            CHECK(state.finished);
        }
    }
}

/* Takes allowed labels at random, and checks that tags pair up. */
static void walk(const IqGrammar *grammar, GRand *random)
{
    const IqLinearizer *linearizer = grammar->linearizer;
    g_autoptr(GArray) allowed = iq_ints_new(), closings = iq_ints_new();
    IqGrammarState state = {0};
    int longest = grammar->limit + iq_len(grammar->window->pieces) +
                  IQ_MAX_DEPTH * (linearizer->longest_number + 2);
    while (!state.finished) {
        iq_grammar_allowed(grammar, &state, allowed);
        REQUIRE(allowed->len > 0 && state.length <= longest);
        int label = iq_ints(allowed)[g_rand_int_range(random, 0, iq_len(allowed))];
        iq_grammar_accept(grammar, &state, label);
        for (int t = 0; t < iq_len(linearizer->tags); t++) {
            const IqTag *tag = iq_linearizer_tag(linearizer, t);
            if (label == tag->open)
                iq_ints_push(closings, tag->close);
            if (label == tag->close) {
                REQUIRE(closings->len > 0 && iq_ints(closings)[closings->len - 1] == label);
                g_array_set_size(closings, closings->len - 1);
            }
        }
    }
    CHECK(closings->len == 0);
}

TEST(any_walk_through_the_grammar_ends_well_formed)
{
    for (IqLinearization mode = IQ_PARTIAL; mode <= IQ_COPY; mode++) {
        g_auto(Tools) tools = tools_for(mode);
        g_autoptr(GRand) random = g_rand_new_with_seed(8);
        for (int round = 0; round < 300; round++) {
            g_autoptr(IqDocument) document = test_random_document(random, 1 + round % 30, 0, 1);
            g_autoptr(GPtrArray) windows = iq_windows_cut(tools.linearizer, document, 2048);
            walk(&(IqGrammar){tools.linearizer, windows->pdata[0], round}, random);
        }
    }
}
