/* The bundled model, through the program and through inquit.h. */
#include "include/inquit.h"
#include "tests/support/program.h"

#define ARTICLE TEST_SOURCE_FOLDER "/examples/article.txt"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(IqPredictor, iq_predictor_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(IqResult, iq_result_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(IqError, iq_error_free)

static const IqSpan *find_part(const IqResult *result, size_t index, const char *part)
{
    const IqQuotation *group = OK(iq_result_group(result, index));
    for (size_t s = 0; s < group->span_count; s++)
        if (g_str_equal(group->spans[s]->part, part))
            return group->spans[s];
    test_abandon(part, __FILE__, __LINE__);
}

static const char *spell_tokens(const IqPredictor *predictor, const char *text)
{
    g_autoptr(IqResult) result = OK(iq_predict_text(predictor, text, NULL));
    GString *spelled = g_string_new(NULL);
    for (size_t g = 0; g < iq_result_size(result); g++) {
        const IqQuotation *group = iq_result_group(result, g);
        g_string_append_printf(spelled, "%s %.4f", group->type, group->confidence);
        for (size_t s = 0; s < group->span_count; s++)
            g_string_append_printf(spelled, " %s=%zu-%zu", group->spans[s]->part,
                                   group->spans[s]->tokens.begin, group->spans[s]->tokens.end);
    }
    return test_keep(g_string_free(spelled, FALSE));
}

TEST(the_readme_shows_what_the_program_prints)
{
    const char *table = RUN("cd " TEST_SOURCE_FOLDER
                            " && inquit predict examples/article.txt --format csv | cut -d, -f2-5");
    CHECK(test_count(table, "\n") == 4);
    CHECK_CONTAINS(test_read(TEST_SOURCE_FOLDER "/README.md"), table);
}

TEST(the_library_answers_in_tokens_characters_and_bytes)
{
    g_autoptr(IqPredictor) predictor = OK(iq_predictor_load(NULL, "cpu", NULL));
    g_autoptr(IqResult) from_text =
        OK(iq_predict_text(predictor, "„Wir bauen früher“, sagte Lena Roth.", NULL));
    const IqQuotation *first = OK(iq_result_group(from_text, 0));
    CHECK(!*first->speaker_name || g_str_equal(first->speaker_name, "Lena Roth"));
    CHECK(first->speaker_kind && first->speaker_gender && first->name_confidence <= 1);
    const IqSpan *speaker = find_part(from_text, 0, "speaker");
    CHECK_TEXT(speaker->text, "Lena Roth");
    CHECK(speaker->tokens.begin == 7 && speaker->characters.begin == 26 &&
          speaker->bytes.begin == 31);
    CHECK(iq_result_size(from_text) == 1 && !iq_result_group(from_text, 1));

    const char *tokens[] = {"„", "Wir", "bauen", "früher", "“", ",", "sagte", "Lena Roth", "."};
    g_autoptr(IqResult) from_tokens =
        OK(iq_predict_tokens(predictor, tokens, 9, (size_t[]){9}, 1, NULL));
    CHECK(find_part(from_tokens, 0, "speaker")->tokens.end == 8);

    g_autoptr(IqError) short_sentences = NULL, bad_text = NULL, no_model = NULL;
    CHECK(!iq_predict_tokens(predictor, tokens, 9, (size_t[]){4}, 1, &short_sentences));
    CHECK(!iq_predict_text(predictor, "f\xFCr", &bad_text) &&
          !iq_predictor_load("./absent", NULL, &no_model));
    CHECK_CONTAINS(iq_error_message(short_sentences), "sentence_ends[0] is 4");
    CHECK_CONTAINS(iq_error_message(bad_text), "byte 1");
    CHECK_CONTAINS(iq_error_message(no_model), "./absent");
}

TEST(the_way_a_text_is_typed_does_not_change_the_analysis)
{
    static const char *const changes[][2] = {{"\n", "\r\n"},
                                             {"ä", "a\u0308"},
                                             {"Neue", "\uFEFFNeue"},
                                             {"meister", "\u00ADmeis\u00ADter"},
                                             {"Hanna ", "Hanna\u00A0"},
                                             {"„", "»"},
                                             {"“", "«"},
                                             {"»", "\""},
                                             {"«", "\""}};
    g_autoptr(IqPredictor) predictor = OK(iq_predictor_load(NULL, "cpu", NULL));
    g_autoptr(GString) text = g_string_new(test_read(ARTICLE));
    const char *expected = spell_tokens(predictor, text->str);
    CHECK_CONTAINS(expected, "speaker=");
    for (size_t i = 0; i < G_N_ELEMENTS(changes); i++) {
        CHECK(g_string_replace(text, changes[i][0], changes[i][1], 0) > 0);
        CHECK_TEXT(spell_tokens(predictor, text->str), expected);
    }
}
