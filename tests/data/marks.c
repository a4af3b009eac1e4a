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

/* From raw text, with the spaces between tokens as they were. */
static const char *unified_as(const char *language, const char *text)
{
    g_autoptr(IqSegmenter) segmenter = iq_segmenter_new();
    g_autoptr(IqDocument) document = iq_document_new("a", "a");
    document->language = g_intern_string(language);
    OK(iq_document_set_text(document, text, ERROR));
    iq_segment_words(segmenter, document, NULL);
    g_autoptr(GPtrArray) words = iq_words_with_marks(document, "<>");
    GString *joined = g_string_new(NULL);
    for (int t = 0; t < iq_len(words); t++)
        g_string_append_printf(joined, "%s%s", t && iq_token_follows_space(document, t) ? " " : "",
                               (const char *)words->pdata[t]);
    return test_keep(g_string_free(joined, FALSE));
}

static const char *unified_text(const char *text)
{
    return unified_as(NULL, text);
}

TEST(typewriters_entities_and_single_marks_quote_too)
{
    static const char *const pairs[][2] = {{",,", "''"},
                                           {"``", "''"},
                                           {",,", "\""},
                                           {"'", "'"},
                                           {"‚", "‘"},
                                           {"‘", "’"},
                                           {"›", "‹"},
                                           {"&quot;", "&quot;"},
                                           {"&bdquo;", "&ldquo;"},
                                           {"&#8222;", "&#x201C;"},
                                           {"&#132;", "&#147;"},
                                           {"&#39;", "&#39;"}};
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++) {
        GString *text =
            g_string_new("<Geht's?>, fragt er. Sie: <Ich hab' Hans' Boot.> So <gut> ist");
        const char *expected = test_keep(g_strdup(text->str));
        g_string_replace(text, "<", pairs[i][0], 0);
        g_string_replace(text, ">", pairs[i][1], 0);
        CHECK_TEXT(unified_text(test_keep(g_string_free(text, FALSE))), expected);
    }
    CHECK_TEXT(unified_text("‘He said “no” twice,’ she said."), "<He said <no> twice,> she said.");
}

TEST(apostrophes_inner_marks_and_markup_stay)
{
    static const char *const texts[] = {"So 'ne Sache ist Hans' Boot", "in the '90s the boys' club",
                                        "geht’s? ’Nein’", "im ''Spiegel'' stand", "a,, b,,c"};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        CHECK_TEXT(unified_text(texts[i]), texts[i]);
    CHECK_TEXT(unified_text("„Er rief ‚Halt‘ und ''lief''“"), "<Er rief ‚Halt‘ und ''lief''>");
    CHECK_TEXT(unified_text("'Eins\n\nzwei'"), "'Eins zwei'");
}

TEST(curled_single_marks_quote_beside_double_ones_but_not_within_them)
{
    CHECK_TEXT(unified_as("en", "‘It’s the boys’ turn,’ he said. “A ‘turn’?” So 'it' is"),
               "<It’s the boys’ turn,> he said. <A ‘turn’?> So 'it' is");
    CHECK_TEXT(unified_as("en", "‘One.\n\n‘’Tis two.’"), "<One. <’Tis two.>");
}

TEST(a_dash_opens_speech_only_before_a_sentence_on_a_new_line)
{
    CHECK_TEXT(unified_text("Er rief:\n— Komm — schnell!\n— Nein.\n\n– Eins."),
               "Er rief: < Komm — schnell! < Nein. – Eins.");
    CHECK_TEXT(unified_as("fr", "– Viens !\n\n--Non."), "< Viens ! <Non.");
    CHECK_TEXT(unified_text("Er kam\n— und ging."), "Er kam — und ging.");
    CHECK_TEXT(unified_as("en", "“Go.”\n\n— Ann Lee"), "<Go.> — Ann Lee");
}

TEST(french_marks_keep_their_direction_across_paragraphs)
{
    CHECK_TEXT(unified_as("fr", "« Un.\n\n» Deux.\n\nTrois. » Voilà l'« ami »"),
               "< Un. < Deux. Trois. > Voilà l'< ami >");
}
