#include "coref/names.h"
#include "coref/table.h"
#include "coref/train.h"
#include "statements/statements.h"
#include "tests/support/parses.h"

static IqCorefModel *load_bundled(void)
{
    return OK(iq_coref_model_load(TEST_SOURCE_FOLDER "/pretrained/de-coref/coref.json", ERROR));
}

/* Each document has two nouns twice. A pair corefers just if its second noun has no accent. */
static GPtrArray *spoken_corpus(int adjectives)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (int d = 0; d < 40; d++) {
        g_string_append_printf(text, "#begin document %d\n", d);
        for (int s = 0; s < 4; s++) {
            bool is_chain = s / 2 == d / 2 % 2;
            g_string_append_printf(text, "Der ART (S(NP* _ _ %s\n", is_chain ? "(1" : "-");
            for (int a = 0; a < adjectives; a++)
                g_string_append(text, "alte ADJA * _ _ -\n");
            g_string_append_printf(text, "%s NN *) %s _ %s\nbrennt VVFIN *) H*L %% -\n\n",
                                   s < 2 ? "Hafen" : "Turm", is_chain && s % 2 ? "_" : "L*H",
                                   is_chain ? "1)" : "-");
        }
    }
    return OK(test_parses("form pos parse accent boundary coref", text->str, ERROR));
}

static double cross_validate(const GPtrArray *corpus, IqProsodyChoice choice)
{
    g_autoptr(GArray) scores = OK(iq_coref_cross_validate(corpus, choice, 2, ERROR));
    IqChainScores sum = iq_chain_scores_sum(scores);
    return iq_conll_score(&sum);
}

TEST(prosody_helps_the_phrases_that_it_is_chosen_for)
{
    const unsigned presence = IQ_BIT(IQ_PITCH_ACCENT_PRESENCE);
    g_autoptr(GPtrArray) four_words = spoken_corpus(2), five_words = spoken_corpus(3);
    CHECK_BETWEEN(cross_validate(four_words, (IqProsodyChoice){0}), 0, 0.67);
    CHECK(cross_validate(four_words, (IqProsodyChoice){.short_phrases = presence}) == 1);
    CHECK_BETWEEN(cross_validate(five_words, (IqProsodyChoice){.short_phrases = presence}), 0,
                  0.67);
    CHECK(cross_validate(five_words, (IqProsodyChoice){.all_phrases = presence}) == 1);
}

TEST(the_table_marks_only_significant_gains)
{
    g_autoptr(GPtrArray) corpus = spoken_corpus(3);
    g_autofree char *table = OK(iq_prosody_table(corpus, corpus, 0, ERROR));
    CHECK(g_regex_match_simple("PitchAccentPresence \\| [0-9.]+ \\| 1 \\| \\*\\*100.00\\*\\* \\|",
                               table, 0, 0));
    CHECK(g_regex_match_simple("NuclearPresence \\(n2\\) \\| [0-9.]+ \\| 1 \\| [0-9.]+ \\| 1 \\|",
                               table, 0, 0));
}

TEST(a_stored_model_keeps_its_prosody_and_its_answers)
{
    g_autoptr(GPtrArray) corpus = spoken_corpus(0);
    g_autoptr(IqCorefModel) model =
        iq_coref_train(corpus, (IqProsodyChoice){.short_phrases = IQ_BIT(IQ_NUCLEAR_BAG)});
    OK(iq_coref_model_save(model, "model.json", ERROR));
    g_autoptr(IqCorefModel) stored = OK(iq_coref_model_load("model.json", ERROR));
    for (int d = 0; d < 4; d++) {
        g_autoptr(GArray) mentions = iq_coref_resolve(stored, corpus->pdata[d]);
        CHECK_TEXT(test_spell_chains(corpus->pdata[d], mentions),
                   d < 2 ? "Der Hafen = Der Hafen" : "Der Turm = Der Turm");
    }
    test_write("model.json", test_json("{'format': 1, 'weights': [[99999999, 1]]}"));
    FAILS(iq_coref_model_load("model.json", ERROR), "model.json: this is no model");
    FAILS(iq_coref_model_load(test_write("new.json", test_json("{'format': 2}")), ERROR), "format");
}

TEST(the_bundled_resolver_follows_gender_and_names)
{
    g_autoptr(IqCorefModel) model = load_bundled();
    g_autoptr(IqParse) parse = test_parsed_case("names");
    g_autoptr(GArray) mentions = iq_coref_resolve(model, parse);
    const char *chains = test_spell_chains(parse, mentions);
    CHECK_CONTAINS(chains, "Bürgermeisterin Hanna Wolters = Sie;");
    CHECK_CONTAINS(chains, "Lenz = Er");
}

static GPtrArray *name_statements(const IqParse *parse, const IqCorefModel *model)
{
    g_autoptr(IqLexicon) lexicon = OK(iq_lexicon_load(NULL, ERROR));
    g_autoptr(IqForest) forest =
        OK(iq_forest_load(TEST_SOURCE_FOLDER "/pretrained/de-statements/forest.json", ERROR));
    GPtrArray *groups = iq_statements_find(parse, lexicon, forest);
    iq_name_speakers(groups, parse, model);
    return groups;
}

static const char *names_of(const char *name)
{
    g_autoptr(IqCorefModel) model = load_bundled();
    g_autoptr(IqParse) parse = test_parsed_case(name);
    g_autoptr(GPtrArray) groups = name_statements(parse, model);
    GString *text = g_string_new(NULL);
    for (int g = 0; g < iq_len(groups); g++) {
        const IqGroup *group = groups->pdata[g];
        g_string_append_printf(text, "%s%s=%s", g ? "; " : "",
                               test_keep(iq_part_text(parse->document, iq_group_speaker(group))),
                               group->details[IQ_SPEAKER_NAME]);
    }
    return test_keep(g_string_free(text, FALSE));
}

TEST(a_speaker_gets_the_full_name_or_none)
{
    CHECK_TEXT(names_of("names"), "Sie=Hanna Wolters; Er=Peter Lenz; Er=");
    CHECK_TEXT(names_of("colon"), "Bürgermeisterin Hanna Wolters=Hanna Wolters");
    CHECK_TEXT(names_of("nach"), "Angaben von Peter Lenz=Peter Lenz");
    CHECK_TEXT(names_of("direct"), "ein Sprecher der Stadt=");
}

TEST(any_tree_gives_chains_and_only_names_that_the_text_has)
{
    g_autoptr(IqCorefModel) model = load_bundled();
    g_autoptr(GRand) random = g_rand_new_with_seed(6);
    int names = 0;
    for (int round = 0; round < 60; round++) {
        g_autoptr(IqParse) parse = test_random_parse(random);
        g_autoptr(GArray) mentions = iq_coref_resolve(model, parse);
        CHECK(2 * iq_mentions_settle(mentions) <= iq_len(mentions));
        g_autoptr(GPtrArray) groups = name_statements(parse, model);
        for (int g = 0; g < iq_len(groups); g++) {
            const char *name = ((IqGroup *)groups->pdata[g])->details[IQ_SPEAKER_NAME];
            names += *name != '\0';
            if (!strstr(name, " und "))
                CHECK_CONTAINS(parse->document->text, name);
        }
    }
    CHECK(names > 0);
}
