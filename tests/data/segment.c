#include "data/formats/record.h"
#include "tests/support/documents.h"

/* Spellings separated by spaces, with " | " between sentences. */
static const char *spell_sentences(const IqDocument *document)
{
    GString *spelled = g_string_new(NULL);
    for (int s = 0; s < iq_len(document->sentences); s++)
        for (int t = iq_range_at(document->sentences, s).begin;
             t < iq_range_at(document->sentences, s).end; t++)
            g_string_append_printf(spelled, "%s%s",
                                   t == 0                                           ? ""
                                   : t == iq_range_at(document->sentences, s).begin ? " | "
                                                                                    : " ",
                                   iq_document_token(document, t)->spelling);
    return test_keep(g_string_free(spelled, FALSE));
}

static const char *cut_with(const IqSegmenter *segmenter, const char *text)
{
    g_autoptr(IqDocument) document = OK(iq_document_from_text(text, "test", segmenter, ERROR));
    return spell_sentences(document);
}

static IqDocument *segment_as(const char *language, const char *text)
{
    g_autoptr(IqSegmenter) segmenter = iq_segmenter_new();
    IqDocument *document = iq_document_new("a", "a");
    document->language = g_intern_string(language);
    OK(iq_document_set_text(document, text, ERROR));
    iq_segment_words(segmenter, document, NULL);
    iq_segment_sentences(document);
    return document;
}

static const char *cut_as(const char *language, const char *text)
{
    g_autoptr(IqDocument) document = segment_as(language, text);
    return spell_sentences(document);
}

static const char *cut(const char *text)
{
    g_autoptr(IqSegmenter) segmenter = iq_segmenter_new();
    return cut_with(segmenter, text);
}

TEST(full_stops_end_sentences_but_not_abbreviations_or_ordinals)
{
    CHECK_TEXT(cut("Prof. Ott kam am 4. Juli, z.B. mit ca. 1.200,50 Euro. Gut."),
               "Prof. Ott kam am 4. Juli , z.B. mit ca. 1.200,50 Euro . | Gut .");
    CHECK_TEXT(cut("Es stand 2 zu 1. Dann kamen Obst usw. Das half."),
               "Es stand 2 zu 1 . | Dann kamen Obst usw. | Das half .");
    CHECK_TEXT(cut("Siehe https://example.org/a.b?c=1. US-Zoll, Ein- und Ausfuhr"),
               "Siehe https://example.org/a.b?c=1 . | US-Zoll , Ein- und Ausfuhr");
}

TEST(closing_marks_stay_with_their_sentence)
{
    CHECK_TEXT(cut("»Geh!«, rief er. „Warum?“ fragte sie. Er: \"So.\" \"Ach.\""),
               "» Geh ! « , rief er . | „ Warum ? “ fragte sie . | Er : \" So . \" | \" Ach . \"");
}

TEST(a_semicolon_ends_a_long_clause_whose_frame_does_not_count)
{
    CHECK_TEXT(cut("Der Rat hat lange über alles gestritten; nun ruht er."),
               "Der Rat hat lange über alles gestritten ; | nun ruht er .");
    CHECK_TEXT(cut("Die neue Wirtin rief allen zu: „Kommt; es eilt.“"),
               "Die neue Wirtin rief allen zu : „ Kommt ; es eilt . “");
}

TEST(headings_end_at_their_line_and_wrapped_lines_do_not)
{
    CHECK_TEXT(cut("Wetter\nAm Abend zieht von Westen her ein schweres\nGewitter auf\n\nund mehr"),
               "Wetter | Am Abend zieht von Westen her ein schweres Gewitter auf | und mehr");
}

TEST(invisible_differences_change_no_word)
{
    CHECK_TEXT(cut("\uFEFFDr.\u00A0Mu\u0308l\u00ADler kam.\r\n\r\nEr\u202Fging"),
               cut("Dr. Müller kam.\n\nEr ging"));
}

TEST(a_word_is_whole_across_a_line_end)
{
    CHECK_TEXT(cut("Sie er-\r\n klärte die US-\nArmee, Ein-\nund Aus\u00AD\nfuhr"),
               "Sie erklärte die US-Armee , Ein- und Ausfuhr");
    CHECK_TEXT(cut("Am Abend zog ein Ge-\nwitter über dem alten\nHafen auf und blieb"),
               "Am Abend zog ein Gewitter über dem alten Hafen auf und blieb");
}

TEST(gender_marks_entities_and_lost_letters_part_no_word)
{
    CHECK_TEXT(cut("Jede:r Bürger:in, Lehrer:innenzimmer. Motto:immer"),
               "Jede:r Bürger:in , Lehrer:innenzimmer . | Motto : immer");
    CHECK_TEXT(cut("F&uuml;r Dr.&nbsp;Ott &amp; AT&T; &nichts; &#0;"),
               "Für Dr. Ott & AT&T ; & nichts ; & # 0 ;");
    CHECK_TEXT(cut("\uFFFDber gr\uFFFD\uFFFDte Ma\uFFFD. Gut"),
               "\uFFFDber gr\uFFFD\uFFFDte Ma\uFFFD . | Gut");
}

TEST(sentences_end_behind_numbers_links_and_without_a_space)
{
    CHECK_TEXT(cut("Bis 1.2.2024. Ott kam auf Platz 3. Wirte feierten den 3. Platz."),
               "Bis 1.2.2024 . | Ott kam auf Platz 3 . | Wirte feierten den 3. Platz .");
    CHECK_TEXT(cut("Es war zu.Ott flog in die USA.Wirte kamen 2024.Gut, St.Pauli."),
               "Es war zu . | Ott flog in die USA . | Wirte kamen 2024 . | Gut , St. Pauli .");
    CHECK_TEXT(cut("Lies [das](https://a.org/B_(C)).Ott kam"),
               "Lies [ das ] ( https://a.org/B_(C) ) . | Ott kam");
}

TEST(english_words_lose_their_clitics_and_hyphens)
{
    CHECK_TEXT(
        cut("I can't, and Ann’s well-known co-author shouldn't've said that they cannot."),
        "I ca n't , and Ann ’s well - known co-author should n't 've said that they can not .");
    CHECK_TEXT(cut_as("en", "Mail a-b@c.org on 9/11, 1990–95, at six o'clock. It's Ann's. Go"),
               "Mail a-b@c.org on 9/11 , 1990 – 95 , at six o'clock . | It 's Ann 's . | Go");
}

TEST(english_sentences_hold_titles_notes_and_speech_tags)
{
    CHECK_TEXT(cut("Gen. Lee said that he was No. 1. Grant said no. Lee and I. Sherman too"),
               "Gen. Lee said that he was No. 1 . | Grant said no . | Lee and I . | Sherman too");
    CHECK_TEXT(cut_as("en", "“Why?” Ann asked. “Go!” I said. “No!” He said no more."),
               "“ Why ? ” Ann asked . | “ Go ! ” I said . | “ No ! ” | He said no more .");
    CHECK_TEXT(cut_as("en", "1. Rain fell.[2][3] Snow too."),
               "1 . Rain fell . [ 2 ] [ 3 ] | Snow too .");
}

TEST(french_words_lose_their_elisions_and_pronouns)
{
    CHECK_TEXT(
        cut("« Qu'il vienne ! » dit-il. M. Roy l’a-t-il vu aujourd'hui ? Il y en a. Bon"),
        "« Qu' il vienne ! » dit - il . | M. Roy l’ a -t- il vu aujourd'hui ? | Il y en a . | Bon");
    CHECK_TEXT(cut_as("fr", "-Qu'est-ce ? Donne-le-moi, peut-être au rendez-vous de l'« ami »"),
               "- Qu' est - ce ? | Donne - le - moi , peut-être au rendez-vous de l' « ami »");
}

TEST(an_unknown_language_is_cut_as_german_and_one_without_a_file_neutrally)
{
    CHECK_TEXT(cut_as(NULL, "Dr. Ott's 3. US-Tour"), "Dr. Ott's 3. US-Tour");
    CHECK_TEXT(cut_as("nl", "J. Ott's 3. US-tour bzw. Zo"), "J. Ott's 3 . | US-tour bzw . | Zo");
}

TEST(a_file_adds_abbreviations)
{
    g_autoptr(IqSegmenter) segmenter = iq_segmenter_new();
    CHECK_TEXT(cut_with(segmenter, "Hptm. Ott"), "Hptm . | Ott");
    OK(iq_segmenter_load(segmenter, test_write("list", "\uFEFF# ranks\r\nhptm\r\n"), ERROR));
    CHECK_TEXT(cut_with(segmenter, "Hptm. Ott"), "Hptm. Ott");
}

static const char *without_spaces(const char *text)
{
    g_auto(GStrv) words = g_strsplit_set(text, " \r\n", -1);
    return test_keep(g_strjoinv("", words));
}

TEST(tokens_point_into_any_text_and_leave_out_only_space)
{
    static const char *const bits[] = {
        "a",  "Die",  "ü",   "u\u0308", "7",       ".",      "-",   "„", "\"",     " ",
        "\n", "\r\n", "😀",   ":",       "http://", ",",      "'",   "`", "&quot;", "&",
        ")",  "l'",   "n't", "-t-il",   "co-",     "cannot", "[1]", "—", "‘",      "’"};
    static const char *const languages[] = {NULL, "en", "fr", "nl"};
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    for (int round = 0; round < 1200; round++) {
        g_autoptr(GString) text = g_string_new(NULL), joined = g_string_new(NULL);
        for (int i = g_rand_int_range(random, 1, 40); i > 0; i--)
            g_string_append(text, bits[g_rand_int_range(random, 0, G_N_ELEMENTS(bits))]);
        g_autoptr(IqDocument) document =
            segment_as(languages[round % G_N_ELEMENTS(languages)], text->str);
        for (int t = 0; t < iq_len(document->tokens); t++) {
            IqRange place = iq_document_token(document, t)->characters;
            CHECK(place.end > place.begin);
            g_string_append(joined, test_keep(g_utf8_substring(text->str, place.begin, place.end)));
        }
        CHECK_TEXT(without_spaces(joined->str), without_spaces(text->str));
        CHECK(iq_ranges_size(document->sentences) == iq_len(document->tokens));
    }
}
