#include "data/names/variants.h"
#include "tests/support/test.h"

static const char *words(const char *name)
{
    g_auto(GStrv) found = iq_name_words(name);
    return test_keep(g_strjoinv(" ", found));
}

static bool shortens(const char *shorter, const char *fuller, IqKind kind)
{
    g_auto(GStrv) a = iq_name_words(shorter), b = iq_name_words(fuller);
    return iq_name_shortens(a, b, kind);
}

TEST(variants_are_compared_without_case_accents_and_signs)
{
    CHECK_TEXT(words("Annegret KRAMP-Karrenbauer"), "annegret kramp karrenbauer");
    CHECK_TEXT(words("J.K.\u00A0Rowling’s"), "j k rowling");
    CHECK_TEXT(words("O´Sullivan´s"), "osullivan");
    CHECK_TEXT(words("Erdoğan Wałęsa Yıldırım İnce Strauß"),
               "erdogan walesa yildirim ince strauss");
    CHECK_TEXT(words("Mu\u0308l\u00ADler"), "muller");
    CHECK_TEXT(words("मोदी"), "मोदी");
    CHECK_TEXT(words("„…“"), "");
}

TEST(variants_may_differ_in_an_ending)
{
    CHECK(iq_name_words_agree("merkel", "merkels", IQ_PERSON));
    CHECK(!iq_name_words_agree("lang", "lange", IQ_PERSON));
    CHECK(iq_name_words_agree("europaischer", "europaischen", IQ_ORGANISATION));
    CHECK(!iq_name_words_agree("un", "uns", IQ_ORGANISATION));
}

TEST(variants_of_a_person_keep_the_first_word_or_the_last)
{
    for (const char *const *name = (const char *[]){"Merkel", "Merkels", "Angela", "A. Merkel",
                                                    "Angela M.", "Angela D. Merkel", NULL};
         *name; name++)
        CHECK(shortens(*name, "Angela Dorothea Merkel", IQ_PERSON));
    for (const char *const *name =
             (const char *[]){"Dorothea", "Merkel Angela", "Anna Merkel", "A.", "M", "", NULL};
         *name; name++)
        CHECK(!shortens(*name, "Angela Dorothea Merkel", IQ_PERSON));
    CHECK(shortens("Merkel", "Angela Merkels", IQ_PERSON));
    CHECK(shortens("Xi", "Xi Jinping", IQ_PERSON) && shortens("Emmas", "Emma Roth", IQ_PERSON));
    CHECK(!shortens("Andrea Berg", "Andreas Berg", IQ_PERSON));
    CHECK(!shortens("Andrea", "Andreas Berg", IQ_PERSON));
}

TEST(variants_of_an_organisation_are_a_stretch_of_it_or_its_initials)
{
    CHECK(shortens("Bayern", "FC Bayern München", IQ_ORGANISATION));
    CHECK(shortens("Europäischen Union", "Europäische Union", IQ_ORGANISATION));
    CHECK(shortens("AfD", "Alternative für Deutschland", IQ_ORGANISATION));
    CHECK(shortens("U.S.A.", "United States of America", IQ_OTHER_KIND));
    CHECK(shortens("BDKJ", "Bund der Deutschen Katholischen Jugend", IQ_ORGANISATION));
    CHECK(!shortens("FC München", "FC Bayern München", IQ_ORGANISATION));
    CHECK(!shortens("EU", "Europäische Zentralbank", IQ_ORGANISATION));
}
