#include "coref/prosody.h"
#include "tests/support/parses.h"

#define COLUMNS "form pos parse accent boundary"

/* Each accented word with its prominence. */
static const char *spell_prominences(const IqParse *parse)
{
    g_autofree IqProminence *prominences = iq_prominences(parse);
    GString *text = g_string_new(NULL);
    for (int w = 0; w < iq_len(parse->words); w++)
        if (prominences[w])
            g_string_append_printf(text, "%s%s:%s", text->len ? " " : "", iq_word(parse, w)->form,
                                   test_keep(iq_prosody_value(IQ_NUCLEAR_TYPE, parse, prominences,
                                                              (IqRange){w, w + 1})));
    return test_keep(g_string_free(text, FALSE));
}

/* In the order of Table 3. */
static const char *spell_features(const IqParse *parse, int begin, int end)
{
    g_autofree IqProminence *prominences = iq_prominences(parse);
    GString *text = g_string_new(NULL);
    for (IqProsodicFeature f = 0; f < IQ_PROSODIC_FEATURES; f++)
        g_string_append_printf(
            text, "%s%s", f ? " " : "",
            test_keep(iq_prosody_value(f, parse, prominences, (IqRange){begin, end})));
    return test_keep(g_string_free(text, FALSE));
}

/* The given phrase has no n2, which falls on the verb. */
TEST(example_2_of_roesiger_and_riester)
{
    g_autoptr(IqParse) parse = test_parse(
        COLUMNS,
        "wollen VMFIN * _ _\nden ART * _ _\nText NN * L*H _\nüber APPR * _ _\ndie ART * _ _\n"
        "Ziele NN * L*H -\nund KON * _ _\nZukunft NN * H*L _\nder ART * _ _\nEU NE * H*L _\n"
        "unterzeichnen VVINF * H*L -%\n");
    CHECK_TEXT(spell_prominences(parse), "Text:pn Ziele:n1 Zukunft:pn EU:pn unterzeichnen:n2");
    CHECK_TEXT(spell_features(parse, 1, 10), "H*L true pn pn false true pn+n1 pn+pn");
    CHECK_TEXT(spell_features(parse, 1, 3), "L*H true pn pn false false pn pn+pn");
    CHECK_TEXT(spell_features(parse, 0, 2), "none false none none false false none none+none");
}

/* The new phrase ends on an n2. */
TEST(example_3_of_roesiger_and_riester)
{
    g_autoptr(IqParse) parse = test_parse(
        COLUMNS,
        "Wegen APPR * _ _\nKörperverletzung NN * H*L _\nmit APPR * _ _\nTodesfolge NN * L*H -\n"
        "und KON * _ _\nfahrlässiger ADJA * _ _\nTötung NN * H*L -%\nmüssen VMFIN * _ _\n");
    CHECK_TEXT(spell_prominences(parse), "Körperverletzung:pn Todesfolge:n1 Tötung:n2");
    CHECK_TEXT(spell_features(parse, 0, 7), "H*L true n2 n true true pn+n1+n2 pn+n2");
    CHECK_TEXT(spell_features(parse, 2, 4), "L*H true n1 n false true n1 n1+n1");
}

TEST(a_boundary_behind_unaccented_words_marks_the_last_accent)
{
    g_autoptr(IqParse) parse =
        test_parse(COLUMNS, "a NN * L*H|H*L _\nb NN * _ -\nc NN * _ H%\nd NN * _ -\ne NN * H* _\n");
    CHECK_TEXT(spell_prominences(parse), "a:n2 e:pn");
    CHECK_TEXT(spell_features(parse, 0, 1), "H*L true n2 n true true pn+n2 pn+n2");
}

TEST(features_are_chosen_by_name_and_scope)
{
    IqProsodyChoice choice = {0};
    OK(iq_prosody_choose(&choice, "Nuclear-Bag:short", ERROR));
    OK(iq_prosody_choose(&choice, "accent-type", ERROR));
    CHECK(choice.short_phrases == IQ_BIT(IQ_NUCLEAR_BAG) &&
          choice.all_phrases == IQ_BIT(IQ_PITCH_ACCENT_TYPE));
    FAILS(iq_prosody_choose(&choice, "accent-type:long", ERROR), "each with :short or :all");
}
