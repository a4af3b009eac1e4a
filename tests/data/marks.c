#include "data/marks.h"
#include "tests/support/documents.h"

static const char *unified(const char *words)
{
    g_autoptr(IqDocument) document = test_document("a", words, "");
    g_autoptr(GPtrArray) spellings = iq_words_with_marks(document, "<>");
    g_ptr_array_add(spellings, NULL);
    return test_keep(g_strjoinv(" ", (char **)spellings->pdata));
}

TEST(every_convention_gives_the_same_marks)
{
    static const char *const pairs[][2] = {
        {"„", "“"}, {"»", "«"}, {"«", "»"}, {"\"", "\""}, {"“", "”"}};
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++) {
        GString *text =
            g_string_new("<Ja!>, sagt er:<nein>. (<So>) <eins <zwei> drei> < frei > Haus<x");
        const char *expected = test_keep(g_strdup(text->str));
        g_string_replace(text, "<", pairs[i][0], 0);
        g_string_replace(text, ">", pairs[i][1], 0);
        CHECK_TEXT(unified(test_keep(g_string_free(text, FALSE))), expected);
    }
}

TEST(apostrophes_stay)
{
    CHECK_TEXT(unified("geht’s ‚so‘ 'ja'"), "geht’s ‚so‘ 'ja'");
}
