#include "data/parse/chains.h"
#include "data/parse/pairing.h"
#include "tests/support/documents.h"
#include "tests/support/parses.h"

#define CLEAN                                                                                      \
    "# newdoc id = a\n"                                                                            \
    "1\tSie\tsie\tPRON\tPPER\tGender=Fem|Number=Sing\t2\tsb\t_\t_\n"                               \
    "2\tgrüßt\tgrüßen\tVERB\tVVFIN\t_\t0\tROOT\t_\tSpaceAfter=No\n"                            \
    "3\t.\t.\tPUNCT\t$.\t_\t2\tpunct\t_\tSpaceAfter=No\n\n"

static const char *replace(const char *text, const char *old, const char *new)
{
    GString *result = g_string_new(text);
    REQUIRE(g_string_replace(result, old, new, 0) > 0);
    return test_keep(g_string_free(result, FALSE));
}

TEST(conll_as_users_save_it_reads_like_a_clean_file)
{
    const char *const variants[] = {
        CLEAN,
        "\xEF\xBB\xBF" CLEAN,
        "\n\n# A title\n\n" CLEAN "\n \n",
        replace(CLEAN, "\n", "\r\n"),
        replace(CLEAN, "\t", "   "),
        replace(CLEAN, "No\n\n", "No"),
        replace(CLEAN, "\tsb", "\tSB"),
        replace(CLEAN, "PPER", "pper"),
        replace(CLEAN, "newdoc id = ", "NewDoc id="),
        replace(CLEAN, "\tPPER", "\t_"),
    };
    for (size_t v = 0; v < G_N_ELEMENTS(variants); v++) {
        g_autoptr(IqParse) parse = test_parse(NULL, variants[v]);
        CHECK_TEXT(parse->document->name, "a");
        CHECK_TEXT(parse->document->text, "Sie grüßt.");
        CHECK_TEXT(test_spell_tree(parse), "Sie>subject>grüßt grüßt .>other>grüßt");
        CHECK_TEXT(iq_word(parse, 0)->tag, "PPER");
        CHECK(iq_word(parse, 0)->morphology == (IQ_FEMININE | IQ_SINGULAR));
    }
}

TEST(bad_conll_is_refused_with_its_line)
{
    static const char *const faults[][3] = {
        {"\tpunct", "", "in.conll:4: expected 10 columns, not 9"},
        {"\tsb\t_\t_", "", "in.conll:2: CoNLL-U has 10 columns"},
        {"\t2\tsb", "\t7\tsb", "in.conll:2: the head is word 7, but the sentence has 3"},
        {"\t2\tsb", "\t_\tsb", "in.conll:2: the head must be a word's number"},
        {"\t0\tROOT", "\t1\tROOT", "the heads run in a circle"},
        {"3\t.", "1\t.", "in.conll:4: expected word 3"},
        {"ü", "\xFC", "in.conll:3"},
        {"= a\n", "= a\n# fields = [1]\n", "in.conll:2: the fields must be a JSON object"},
    };
    for (size_t f = 0; f < G_N_ELEMENTS(faults); f++)
        FAILS(test_parses(NULL, replace(CLEAN, faults[f][0], faults[f][1]), ERROR), faults[f][2]);
    FAILS(test_parses(NULL, "# nothing\n", ERROR), "no documents");
    FAILS(test_parses("id form pos head deprel", "1 a NN 0 oben\n", ERROR), "neither TIGER's");
    FAILS(test_parses("id form colour", CLEAN, ERROR), "no column \"colour\"");
    FAILS(test_parses("id form", CLEAN, ERROR), "the columns need");
    g_autoptr(GString) endless = g_string_new(NULL);
    for (int id = 1; id <= IQ_SENTENCE_MAX_WORDS + 1; id++)
        g_string_append_printf(endless, "%d a NN 0 root\n", id);
    FAILS(test_parses("id form pos head deprel", endless->str, ERROR),
          "in.conll:1001: the sentence is longer");
}

TEST(conll_goes_on_behind_a_bad_document)
{
    test_write("in.conllu", "# newdoc id = bad\n1\ta\n\n1\tb\n\n" CLEAN);
    g_autoptr(IqConll) conll =
        OK(iq_conll_open((const char *[]){"in.conllu", NULL}, (IqConllOptions){0}, ERROR));
    g_autoptr(IqParse) parse = NULL, end = NULL;
    FAILS(iq_conll_next(conll, &parse, ERROR), "in.conllu:2");
    REQUIRE(iq_conll_next(conll, &parse, ERROR) && parse);
    CHECK_TEXT(parse->document->name, "a");
    CHECK(iq_conll_next(conll, &end, ERROR) && !end);
}

/* The name of each document, or ! for one that fails. `text` has @ for a NUL byte. */
static const char *outcomes(const char *text)
{
    g_autofree char *bytes = g_strdelimit(g_strdup(text), "@", '\0');
    OK(iq_write_file("in.conllu", bytes, strlen(text), ERROR));
    g_autoptr(IqConll) conll =
        OK(iq_conll_open((const char *[]){"in.conllu", NULL}, (IqConllOptions){0}, ERROR));
    GString *names = g_string_new(NULL);
    for (IqParse *parse = NULL; !iq_conll_next(conll, &parse, NULL) || parse; iq_parse_free(parse))
        g_string_append(names, parse ? parse->document->name : "!");
    return test_keep(g_string_free(names, FALSE));
}

TEST(a_bad_byte_fails_its_own_document_and_no_other)
{
    static const char *const faults[][2] = {
        {"Sie", "S@e"}, {"ü", "\xFC"}, {"= a", "= \xFC"}, {"No\n\n", "No\n\n@@@\n"}};
    for (size_t f = 0; f < G_N_ELEMENTS(faults); f++)
        CHECK_TEXT(outcomes(test_keep(g_strconcat(CLEAN, replace(CLEAN, faults[f][0], faults[f][1]),
                                                  CLEAN CLEAN, NULL))),
                   "a!aa");
    CHECK_TEXT(outcomes("# @\n" CLEAN), "!a");
}

TEST(other_tags_than_stts_are_named_and_derived)
{
    g_autoptr(GPtrArray) parses = OK(test_parses(
        NULL,
        replace(replace(replace(CLEAN CLEAN, "PPER", "PRP"), "VVFIN\t_", "VBC\tMood=Ind"), "$.",
                "."),
        ERROR));
    CHECK_TEXT(iq_word(parses->pdata[1], 0)->tag, "PPER");
    CHECK_TEXT(iq_word(parses->pdata[1], 1)->tag, "VVFIN");
    CHECK(iq_is_punctuation(parses->pdata[1], 2));
    CHECK_CONTAINS(test_warnings(), "in.conll:1: tags such as \"PRP\" are not STTS");
    CHECK(!strstr(test_warnings(), "in.conll:6"));
}

TEST(escapes_in_misc_give_the_spaces)
{
    g_autoptr(IqParse) parse =
        test_parse(NULL, replace(CLEAN, "sb\t_\t_", "sb\t_\tSpacesAfter=\\u00A0\\n\\s"));
    CHECK_TEXT(parse->document->text, "Sie\u00A0\n grüßt.");
}

TEST(a_treebanks_marks_are_quotation_marks)
{
    g_autoptr(IqParse) parse = test_flat_parse("`` Ja '' und `` nein ''");
    CHECK(iq_has_form(parse, 0, "„") && iq_has_form(parse, 2, "“"));
    CHECK(iq_has_form(parse, 4, "„") && iq_has_form(parse, 6, "“"));
}

TEST(conll_2012_has_a_column_for_each_predicate)
{
    const char *text = "#begin document (a); part 000\n"
                       "a 0 0 Ann NNP (TOP(S(NP*) - - - - (PERSON) (ARG0*) * * (0)\n"
                       "a 0 1 left VBD (VP*))) leave 01 1 - * (V*) * * -\n\n"
                       "a 0 0 Her PRP$ (TOP(NP* - - - - * (0)\n"
                       "a 0 1 boats NNS *)) - - - - * -\n\n#end document\n";
    const char *const layouts[] = {NULL,
                                   "doc part index form pos parse lemma _ _ speaker ne _ coref"};
    for (size_t l = 0; l < G_N_ELEMENTS(layouts); l++) {
        g_autoptr(IqParse) parse = test_parse(layouts[l], text);
        CHECK_TEXT(test_spell_chains(parse, parse->mentions), "Ann = Her");
        CHECK_TEXT(test_spell_tree(parse), "Ann>modifier>left left Her>kernel>boats boats");
        CHECK_TEXT(iq_word(parse, 0)->entity, "PER");
    }
    FAILS(test_parses(NULL, replace(text, "(V*) ", ""), ERROR),
          "in.conll:3: expected 15 columns, not 14");
}

TEST(three_label_schemes_give_one_tree)
{
    static const char *const spellings[] = {
        "1 Er PPER 2 sb\n2 hat VAFIN 0 ROOT\n3 zum APPRART 7 mo\n4 Plan NN 3 nk\n"
        "5 und KON 4 cd\n6 Preis NN 5 cj\n7 geschwiegen VVPP 2 oc\n",
        "1 Er PPER 8 nsubj\n2 hat VAFIN 8 aux\n3-4 zum _ _ _\n3 zu APPR 5 case\n4 dem ART 5 det\n"
        "5 Plan NN 8 obl\n6 und KON 7 cc\n7 Preis NN 5 conj\n7.1 _ _ _ _\n8 geschwiegen VVPP 0 "
        "root\n",
        "1 Er PPER 2 subj\n2 hat VAFIN 0 root\n3 zum APPRART 7 pp\n4 Plan NN 3 pn\n"
        "5 und KON 4 kon\n6 Preis NN 5 cj\n7 geschwiegen VVPP 2 aux\n",
    };
    for (size_t s = 0; s < G_N_ELEMENTS(spellings); s++) {
        g_autoptr(IqParse) parse = test_parse("id form pos head deprel", spellings[s]);
        CHECK_TEXT(
            test_spell_tree(parse),
            "Er>subject>geschwiegen hat>auxiliary>geschwiegen zum>preposition>Plan "
            "Plan>modifier>geschwiegen und>coordinator>Preis Preis>conjunct>Plan geschwiegen");
        CHECK_TEXT(iq_preposition(parse, 3), "zu");
    }
}

TEST(dirndl_gives_phrases_prosody_and_chains)
{
    g_autoptr(IqParse) parse = test_parse(
        NULL, "#begin document (news); part 000\n"
              "news\t0\t0\tFrau\tNN\t(S(NP*\tFrau\tsg\tfem\t_\t*\tNONE\tNONE\t_\t(4\n"
              "news\t0\t1\tOtt\tNE\t*)\tOtt\tsg\tfem\t_\t(PER)\tL*H\t-\t_\t4)\n"
              "news\t0\t2\tlobt\tVVFIN\t*\tloben\t_\t_\t_\t*\t_\t_\t_\t-\n"
              "news\t0\t3\tihr\tPPOSAT\t(NP*\tihr\t_\t_\t_\t*\t_\t_\t_\t(4)\n"
              "news\t0\t4\tTeam\tNN\t*))\tTeam\tsg\tneut\t_\t*\tH*L\t%\t_\t_\n\n#end document\n");
    CHECK_TEXT(test_spell_chains(parse, parse->mentions), "Frau Ott = ihr");
    CHECK_CONTAINS(test_spell_tree(parse), "Ott>kernel>Frau lobt ihr>kernel>Team");
    const IqWord *name = iq_word(parse, 1);
    CHECK_TEXT(name->accent, "L*H");
    CHECK_TEXT(name->boundary, "-");
    CHECK_TEXT(name->entity, "PER");
    CHECK(name->morphology == (IQ_FEMININE | IQ_SINGULAR) && !*iq_word(parse, 0)->accent);
    FAILS(test_parses("form pos parse", "a NN (S*\n", ERROR), "leaves a phrase open");
    FAILS(test_parses("form pos parse", "a NN *)\n", ERROR), "not open");
    FAILS(test_parses("form pos parse coref", "a NN * -\nb NN * (3\n", ERROR),
          "in.conll:2: a mention of chain 3 begins, but never ends");
    FAILS(test_parses("form pos parse coref", "a NN * 3)\n", ERROR), "none has begun");
    FAILS(test_parses("form pos parse coref", "a NN * (x)\n", ERROR), "is no coreference");
}

TEST(written_chains_are_read_back)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 30; round++) {
        g_autoptr(IqParse) parse = test_random_parse(random);
        g_autoptr(GArray) mentions = iq_mentions_new();
        for (int w = 0; w < iq_len(parse->words); w++) {
            IqMention mention = {iq_phrase(parse, w, 0), g_rand_int_range(random, 0, 5)};
            if (iq_range_size(mention.tokens) > 0)
                g_array_append_val(mentions, mention);
        }
        iq_mentions_settle(mentions);
        FILE *stream = OK(fopen("out.conll", "w"));
        iq_conll_write(parse, mentions, stream);
        fclose(stream);
        g_autoptr(IqParse) again = test_parse(SHORT_COLUMNS " misc coref", test_read("out.conll"));
        CHECK_TEXT(again->document->text, parse->document->text);
        CHECK_TEXT(test_spell_chains(again, again->mentions), test_spell_chains(parse, mentions));
    }
}

TEST(a_document_finds_its_parse_in_any_order_and_with_other_tokens)
{
    test_write("in.conllu", "1\tJa\t_\tADV\t_\t_\t0\troot\t_\t_\n" CLEAN);
    g_autoptr(IqPairing) pairing = OK(iq_pairing_open("in.conllu", (IqConllOptions){0}, ERROR));
    g_autoptr(IqDocument) second =
                              test_document("x", "S ie grüßt.", "Direct quote=2-3 speaker=1-2"),
                          first = test_document("y", "Ja", "");
    g_autoptr(IqParse) parse = OK(iq_pairing_take(pairing, second, ERROR));
    g_autoptr(GPtrArray) groups = iq_pairing_groups(second, parse->document);
    CHECK_TEXT(test_spell_groups(groups), "Direct quote=1-3 speaker=0-1");
    iq_parse_free(OK(iq_pairing_take(pairing, first, ERROR)));
    FAILS(iq_pairing_take(pairing, first, ERROR), "y: in.conllu holds no parse of this text");
}
