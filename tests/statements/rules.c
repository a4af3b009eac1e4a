#include "statements/details.h"
#include "statements/statements.h"
#include "tests/support/parses.h"

static GPtrArray *extract(const IqParse *parse, const char *cues)
{
    g_autoptr(IqLexicon) lexicon = OK(iq_lexicon_load(cues, ERROR));
    g_autoptr(IqForest) forest =
        OK(iq_forest_load(TEST_SOURCE_FOLDER "/pretrained/de-statements/forest.json", ERROR));
    g_autoptr(IqTimeWords) words = iq_time_words_new();
    GDate today = iq_article_date(parse->document, NULL);
    GPtrArray *groups = iq_statements_find(parse, lexicon, forest);
    iq_statements_describe(groups, parse, lexicon, words, &today);
    return groups;
}

/* A line of "style|source|cue|content|target|timestamp" for each statement. */
static const char *spell(const IqParse *parse, const char *cues)
{
    g_autoptr(GPtrArray) groups = extract(parse, cues);
    GString *text = g_string_new(NULL);
    for (int g = 0; g < iq_len(groups); g++) {
        const IqGroup *group = groups->pdata[g];
        g_string_append_printf(text, "%s%s", g ? "\n" : "", group->details[IQ_STYLE]);
        for (const char *const *part = (const char *[]){"speaker", "cue", IQ_QUOTE, NULL}; *part;
             part++)
            g_string_append_printf(
                text, "|%s", test_keep(iq_part_text(parse->document, iq_group_find(group, *part))));
        g_string_append_printf(text, "|%s|%s", group->details[IQ_TARGET],
                               group->details[IQ_TIMESTAMP]);
    }
    return test_keep(g_string_free(text, FALSE));
}

static const char *statements_of(const char *name, const char *cues)
{
    g_autoptr(IqParse) parse = test_parsed_case(name);
    return spell(parse, cues);
}

#define EXPECT(name, lines) CHECK_TEXT(statements_of(name, NULL), lines)
#define UNDATED "2015-03-05"

TEST(direct_speech_is_told_from_a_title)
{
    EXPECT("direct", "direct|ein Sprecher der Stadt|sagte|„Die Brücke bleibt bis zum Sommer "
                     "gesperrt“||" UNDATED);
    EXPECT("colon", "direct|Bürgermeisterin Hanna Wolters||„Wir haben lange genug gewartet. Jetzt "
                    "wird gebaut.“||" UNDATED);
    EXPECT("title", "");
}

TEST(particles_modals_and_the_passive_are_understood)
{
    EXPECT("particle",
           "indirect|Die Werft|teilte mit|dass das Schiff am Freitag ausläuft||2015-03-02");
    EXPECT("no particle", "");
    EXPECT("modal", "indirect|Der Minister|wollte betonen|dass niemand entlassen wird||" UNDATED);
    EXPECT("passive",
           "indirect|Peter Lenz|wurde kritisiert|Hanna Wolters|Hanna Wolters|2015-03-04");
}

TEST(the_lexicon_says_where_the_source_stands)
{
    EXPECT("quoting", "indirect|den Kapitän|zitierte|das Schiff sei sicher||" UNDATED);
}

TEST(a_cue_need_not_be_a_verb)
{
    EXPECT("laut", "indirect|Polizei|Laut|wurde niemand verletzt||" UNDATED);
    EXPECT("zufolge", "indirect|der Feuerwehr|zufolge|Der Brand ist gelöscht||" UNDATED);
    EXPECT("nach", "indirect|Angaben von Peter Lenz|Nach|fehlen zwei Millionen Euro||" UNDATED);
    EXPECT("noun", "indirect|der Grünen|Forderung|den Hafen zu schließen||" UNDATED);
    EXPECT("so", "indirect|der Kämmerer|so|Der Plan sei gescheitert||" UNDATED);
}

TEST(the_subjunctive_continues_a_mixed_statement_and_the_indicative_ends_it)
{
    EXPECT(
        "mixed",
        "mixed|Hanna Wolters|bezeichnete|den Vertrag als „Zumutung“|den Vertrag|" UNDATED "\n"
        "indirect|Hanna Wolters||Die Stadt werde ihn nicht unterschreiben.|den Vertrag|" UNDATED);
}

TEST(only_the_time_of_the_cue_dates_a_statement)
{
    EXPECT("time of cue",
           "indirect|eine Sprecherin|Wie sagte|bleibt das Bad geschlossen||2015-03-02");
    EXPECT("time of content",
           "indirect|eine Sprecherin|Wie sagte|blieb das Bad am Montag geschlossen||" UNDATED);
}

TEST(ud_parses_give_the_same_statements)
{
    g_autoptr(IqParse) parse = test_parse(
        "id form lemma upos feats head deprel",
        "# fields = {\"date\": \"5. März 2015\"}\n"
        "1 Die der DET _ 2 det\n2 Werft Werft NOUN _ 3 nsubj\n3 teilte teilen VERB VerbForm=Fin 0 "
        "root\n"
        "4-5 am _ _ _ _ _\n4 an an ADP _ 6 case\n5 dem der DET _ 6 det\n6 Montag Montag NOUN _ 3 "
        "obl\n"
        "7 mit mit ADP _ 3 compound:prt\n8 , , PUNCT _ 12 punct\n9 dass dass SCONJ _ 12 mark\n"
        "10 das der DET _ 11 det\n11 Schiff Schiff NOUN _ 12 nsubj\n12 dicht dicht ADJ _ 3 ccomp\n"
        "13 ist sein AUX VerbForm=Fin 12 cop\n14 . . PUNCT _ 3 punct\n");
    CHECK_TEXT(spell(parse, NULL),
               "indirect|Die Werft|teilte mit|dass das Schiff dicht ist||2015-03-02");
}

TEST(users_add_cues_in_a_file_as_they_type_or_save_it)
{
    static const char *const files[] = {
        "granteln verb subj clause",
        "\tnote\tcontent\tsource\tkind\tcue\r\tsure\tclause\tsubj\tverb\tgranteln\r",
        "\uFEFFGranteln\tVerb\tsubj\tclause\t\t\r\n\r\n",
        "Our verbs;;;\ncue;kind;source;content\n;;;\n\"maulen|granteln\";verb;subj;clause\n",
        "# ours\nCue,Kind,Source,Content,Target\ngranteln, verb, subj, clause, über # dialect\n",
    };
    EXPECT("own verb", "");
    for (size_t f = 0; f < G_N_ELEMENTS(files); f++)
        CHECK_TEXT(statements_of("own verb", test_write("cues", files[f])),
                   "indirect|Der Trainer|grantelte|die Mannschaft sei zu langsam||" UNDATED);
    CHECK_CONTAINS(statements_of("quoting", test_write("cues", "zitieren verb subj clause")),
                   "|Die Zeitung|");
    FAILS(iq_lexicon_load(test_write("cues", "\ngranteln"), ERROR), "cues:2: the row has no kind");
    FAILS(iq_lexicon_load(test_write("cues", "kund tun;verb;subj;clause"), ERROR), "with +");
    FAILS(iq_lexicon_load(test_write("cues", "granteln wort subj clause"), ERROR), "not \"wort\"");
    FAILS(iq_lexicon_load(test_write("cues", "granteln verb wer clause"), ERROR),
          "\"wer\" is no slot");
}

TEST(any_tree_gives_well_formed_statements)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    int found = 0;
    for (int round = 0; round < 40; round++) {
        g_autoptr(IqParse) parse = test_random_parse(random);
        g_autoptr(GPtrArray) groups = extract(parse, NULL);
        for (int g = 0; g < iq_len(groups); g++, found++) {
            const IqGroup *group = groups->pdata[g];
            for (int p = 0; p < iq_len(group->parts); p++) {
                IqRange extent = iq_ranges_extent(iq_group_part(group, p)->tokens);
                CHECK(0 <= extent.begin && extent.begin < extent.end &&
                      extent.end <= iq_len(parse->words));
            }
        }
    }
    CHECK(found > 40);
}
