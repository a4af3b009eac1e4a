#include "data/writer.h"
#include "data/excerpts.h"
#include "data/nesting.h"
#include "tests/data/reading.h"

static void write_corpus(const GPtrArray *corpus, const IqOutputFormat *format, const char *path)
{
    g_autoptr(IqScheme) scheme = iq_scheme_derive(corpus);
    g_autoptr(FILE) stream = format->is_folder ? NULL : fopen(path, "w");
    g_autoptr(IqWriter) writer = iq_writer_new(format, scheme, stream, path);
    for (int d = 0; d < iq_len(corpus); d++)
        OK(iq_writer_add(writer, corpus->pdata[d], ERROR));
    OK(iq_writer_finish(writer, ERROR));
}

/* Takes the document. */
static const char *written(IqDocument *document, const IqOutputFormat *format)
{
    g_autoptr(GPtrArray) corpus = test_corpus_of(document);
    write_corpus(corpus, format, "out");
    return test_read("out");
}

static IqDocument *sample(void)
{
    IqDocument *document = test_document("a.txt", "Ja , sagt sie , \"gut\" .",
                                         "Direct quote=0-1,5-6 cue=2-3 speaker=3-4");
    ((IqGroup *)document->groups->pdata[0])->confidence = 0.75;
    cJSON_AddStringToObject(document->extra, "date", "2020-03-04");
    return document;
}

TEST(a_table_has_the_authors_columns_and_the_inputs_fields)
{
    CHECK_TEXT(written(sample(), &iq_format_csv),
               "file,quote,type,speaker,cue,quote_offsets,speaker_offsets,cue_offsets,medium,"
               "confidence,date,quote_id,nested_in,language,"
               "speaker_name,speaker_kind,speaker_gender,name_confidence\r\n"
               "a.txt,\"Ja … "
               "\"\"gut\"\"\",Direct,sie,sagt,\"[[0,2],[16,21]]\",\"[[10,13]]\",\"[[5,9]]\",,0."
               "7500,2020-03-04,0,,,,,,\r\n");
    const char *excel = written(sample(), &iq_format_excel);
    CHECK(g_str_has_prefix(excel, "\uFEFFfile;quote;"));
    CHECK_CONTAINS(excel, ";0,7500;'2020-03-04;0;;;;;;\r\n");
}

TEST(no_cell_turns_into_a_formula_or_a_date)
{
    for (const char *const *text = (const char *[]){"=1+1", "-ja", "@x", "+49", "3.Mai", "1/2",
                                                    "007", "WAHR", "12:30", "1e5", NULL};
         *text; text++)
        CHECK_CONTAINS(written(test_document("a", *text, "Direct quote=0-1"), &iq_format_excel),
                       test_keep(g_strdup_printf(";'%s;", *text)));
    CHECK_CONTAINS(written(test_document("a", "=1+1", "Direct quote=0-1"), &iq_format_csv),
                   ",'=1+1,");
    CHECK_CONTAINS(written(test_document("a", "3 Brücken", "Direct quote=0-2"), &iq_format_excel),
                   ";3 Brücken;");
}

TEST(random_groups_survive_brat_and_no_name_leaves_the_folder)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(11);
    for (int round = 0; round < 20; round++) {
        g_autoptr(GPtrArray) corpus = test_corpus_of(test_random_document(random, 60, 6, 12));
        IqDocument *document = corpus->pdata[0];
        g_free(document->name);
        document->name = g_strdup("../up");
        write_corpus(corpus, &iq_format_brat, "brat");
        g_autoptr(GPtrArray) back = OK(iq_corpus_load("brat", ERROR));
        REQUIRE(back->len == 1);
        CHECK_TEXT(test_spell_sorted(((IqDocument *)back->pdata[0])->groups),
                   test_spell_sorted(document->groups));
    }
    CHECK(!iq_file_exists(".", "up.txt"));
}

TEST(a_nested_quote_names_the_smallest_that_holds_it)
{
    g_autoptr(IqDocument) document =
        test_document("a", "a b c d e f g h i j",
                      "Direct quote=0-6,8-10; Direct quote=1-5; Direct quote=2-3; "
                      "Direct quote=6-8; Direct quote=6-8");
    g_autofree int *holders = iq_groups_holders(document->groups);
    CHECK(memcmp(holders, (int[]){-1, 0, 1, -1, 3}, sizeof(int[5])) == 0);
    CHECK_CONTAINS(written(g_steal_pointer(&document), &iq_format_csv), ",2,1,,,,,\r\n");
}

static IqDocument *with_long_id(void)
{
    IqDocument *document = sample();
    cJSON_AddItemToObject(document->extra, "id", iq_json_number_new("1750000000000000123"));
    return document;
}

TEST(a_long_id_keeps_its_digits_in_every_format)
{
    for (const IqOutputFormat *const *format = iq_output_formats; *format; format++) {
        g_autoptr(GPtrArray) corpus = test_corpus_of(with_long_id());
        const char *path = (*format)->name;
        write_corpus(corpus, *format, path);
        g_autoptr(GPtrArray) back = (*format)->is_folder ? OK(iq_corpus_load(path, ERROR)) : NULL;
        CHECK_CONTAINS(back ? test_keep(iq_json_line(((IqDocument *)back->pdata[0])->extra))
                       : *format == &iq_format_xlsx
                           ? read_all(path, (IqReadOptions){"xlsx", .text_field = "quote"})
                           : test_read(path),
                       "1750000000000000123");
    }
}

TEST(no_control_character_reaches_a_line_of_json_or_brat)
{
    g_autoptr(GPtrArray) corpus = test_corpus_of(
        test_document("con.a:\x1B?", "a\vb c\xC2\x9B d-\ne\u2028", "Direct quote=0-3"));
    write_corpus(corpus, &iq_format_jsonl, "out");
    CHECK_CONTAINS(test_read("out"), "\"a\\u000bb c\\u009b d-\\ne\\u2028\"");
    write_corpus(corpus, &iq_format_brat, "brat");
    CHECK_CONTAINS(test_read("brat/_con.a_ _.ann"), "T1\tDirect 0 1;2 5;7 9;10 11\ta b c d- e\n");
}

TEST(excerpts_end_between_groups)
{
    g_autoptr(IqDocument) document =
        test_document("a", "a b . c d . e f . g .", "Direct quote=3-5 speaker=6-7");
    g_autoptr(GPtrArray) excerpts = iq_corpus_new();
    iq_document_cut(document, 1, excerpts);
    REQUIRE(excerpts->len == 3);
    const IqDocument *second = excerpts->pdata[1];
    CHECK_TEXT(second->name, "a#2");
    CHECK_TEXT(second->text, "c d . e f .");
    CHECK_TEXT(test_spell_groups(second->groups), "Direct quote=0-2 speaker=3-4");
}
