#include "data/formats/record.h"
#include "data/reader.h"
#include "data/segment/language.h"
#include "data/writer.h"
#include "tests/support/documents.h"

#define ENGLISH "She said that they would come."

static const char *or_unknown(const char *language)
{
    return language ? language : "unknown";
}

static const char *detected(const char *text)
{
    g_autoptr(IqSegmenter) segmenter = iq_segmenter_new();
    g_autoptr(IqDocument) document = OK(iq_document_from_text(text, "test", segmenter, ERROR));
    return or_unknown(document->language);
}

TEST(common_words_tell_the_language)
{
    CHECK_TEXT(detected("Sie sagte, dass es nicht regne."), "de");
    CHECK_TEXT(detected("F&uuml;r u\u0308ber ei\u00ADnen"), "de");
    CHECK_TEXT(detected(ENGLISH), "en");
    CHECK_TEXT(detected("« Qu’il vienne », dit-elle."), "fr");
}

TEST(short_mixed_and_other_texts_have_no_language)
{
    static const char *const texts[] = {
        "", "The End", "„We will never give up on this“, sagte er.",
        "Hij zei dat er in die stad van den koning niet veel te zien was, en die er woonde ook.",
        "Non est, inquit, tu es et ille est qui hoc dixit."};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        CHECK_TEXT(detected(texts[i]), "unknown");
    CHECK_TEXT(detected("Elokuva The Lord of the Rings voitti eilen illalla useita palkintoja, "
                        "kertoi ohjaaja toimittajille juhlien jälkeen Kaliforniassa vasta varhain "
                        "maanantaina aamulla paikallista aikaa hyvin väsyneenä mutta onnellisena."),
               "unknown");
}

TEST(a_language_has_many_names_and_one_is_the_default)
{
    static const char *const names[][2] = {
        {"de-AT", "de"}, {"Deutsch", "de"},  {"en_US", "en"},       {"FRANÇAIS", "fr"},
        {"nl", "nl"},    {"und", "unknown"}, {"Python", "unknown"}, {"", "unknown"}};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        CHECK_TEXT(or_unknown(iq_language_code(names[i][0])), names[i][1]);
    int count, defaults = 0;
    const IqLanguage *languages = iq_languages(&count);
    for (int i = 0; i < count; i++)
        defaults += languages[i].is_default;
    CHECK(defaults == 1);
}

static IqDocument *read_record(const char *json, const char *language)
{
    const char *paths[] = {test_write("in.jsonl", json), NULL};
    g_autoptr(IqReader) reader =
        OK(iq_reader_new(paths, (IqReadOptions){.language = language}, ERROR));
    IqDocument *document;
    OK(iq_reader_next(reader, &document, ERROR));
    return OK(document);
}

static const char *language_of(const char *json, const char *given)
{
    g_autoptr(IqDocument) document = read_record(test_json(json), given);
    return or_unknown(document->language);
}

TEST(the_option_outranks_the_language_field_and_that_the_text)
{
    CHECK_TEXT(language_of("{'language':'fr','text':'" ENGLISH "'}", "German"), "de");
    CHECK_TEXT(language_of("{'Language':'fr-CA','text':'" ENGLISH "'}", NULL), "fr");
    CHECK_TEXT(language_of("{'language':'plain','text':'" ENGLISH "'}", NULL), "en");
    CHECK_TEXT(language_of("{'language':7,'tokens':['She','said','that']}", NULL), "en");
    FAILS(iq_reader_new((const char *[]){NULL}, (IqReadOptions){.language = "Klingon"}, ERROR),
          "--language takes a code");
}

/* With one group, so that a table has a row. */
static const char *rewritten(const char *json, const char *given, const IqOutputFormat *format)
{
    IqDocument *document = read_record(json, given);
    iq_document_take_groups(document, iq_groups_new());
    g_ptr_array_add(document->groups, iq_group_new(NULL, NULL));
    iq_group_add(document->groups->pdata[0], IQ_QUOTE, (IqRange){0, 1});
    g_autoptr(GPtrArray) corpus = test_corpus_of(document);
    g_autoptr(IqScheme) scheme = iq_scheme_derive(corpus);
    g_autoptr(FILE) stream = fopen("out", "w");
    g_autoptr(IqWriter) writer = iq_writer_new(format, scheme, stream, NULL);
    OK(iq_writer_add(writer, document, ERROR));
    fflush(stream);
    return test_read("out");
}

TEST(our_language_is_written_and_does_not_come_back_as_a_field)
{
    const char *record = test_json("{'documentName':'a','text':'" ENGLISH "'}");
    const char *line = rewritten(record, "nl", &iq_format_jsonl);
    CHECK_CONTAINS(line, test_json("'language':'nl'"));
    CHECK_TEXT(rewritten(line, NULL, &iq_format_jsonl), line);
    CHECK_CONTAINS(rewritten(line, "fr", &iq_format_jsonl), test_json("'language':'fr'"));
    const char *table = rewritten(record, "nl", &iq_format_csv);
    CHECK_CONTAINS(table, ",confidence,quote_id,nested_in,language");
    CHECK_TEXT(rewritten(line, NULL, &iq_format_csv), table);
}

TEST(a_users_language_field_comes_back_as_it_was)
{
    const char *record = test_json("{'documentName':'a','language':'EN-gb','text':'So'}");
    const char *line = rewritten(record, NULL, &iq_format_jsonl);
    CHECK_CONTAINS(line, test_json("{'documentName':'a','language':'EN-gb','originalText'"));
    CHECK(!strstr(strstr(line, "originalText"), "language"));
    const char *table = rewritten(line, NULL, &iq_format_csv);
    CHECK_CONTAINS(table, ",confidence,language,quote_id,nested_in,inquit_language");
    CHECK_CONTAINS(table, ",EN-gb,0,,en");
}
