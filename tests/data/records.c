/* Users' own files: text, tables and JSON with a text field. */
#include "data/reader.h"
#include "tests/support/documents.h"

/* A line for each document, with its text and fields, or for each failure. */
static const char *read_all(const char *path, IqReadOptions options)
{
    g_autoptr(IqReader) reader = OK(iq_reader_new((const char *[]){path, NULL}, options, ERROR));
    for (GString *lines = g_string_new(NULL);;) {
        g_autoptr(GError) error = NULL;
        g_autoptr(IqDocument) document = NULL;
        if (!iq_reader_next(reader, &document, &error))
            g_string_append_printf(lines, "%s\n", error->message);
        else if (document)
            g_string_append_printf(lines, "%s %s\n", document->text,
                                   test_keep(iq_json_line(document->extra)));
        else
            return test_keep(g_string_free(lines, FALSE));
    }
}

static const char *read_file(const char *path, const char *content)
{
    return read_all(test_write(path, content), (IqReadOptions){0});
}

TEST(tables_as_people_save_them_give_the_same_documents)
{
    const char *expected = "Er sagte: \"Ja, gut;\ndanke\" {\"id\":\"007\"}\nNein {\"id\":\"8\"}\n";
    CHECK_TEXT(read_file("a.csv", "id,text\n007,\"Er sagte: \"\"Ja, gut;\ndanke\"\"\"\n8,Nein\n"),
               expected);
    CHECK_TEXT(read_file("b.CSV", "\uFEFFMy export;\r\n\r\nid;Text\r\n007;\"Er sagte: \"\"Ja, "
                                  "gut;\ndanke\"\"\"\r\n;\r\n8;Nein"),
               expected);
    CHECK_TEXT(read_file("mac.csv", "id,text\r007,\"Er sagte: \"\"Ja, gut;\ndanke\"\"\"\r8,Nein\r"),
               expected);
    CHECK_TEXT(
        read_file("c.tsv", "TEXT\tid\n\"Er sagte: \"\"Ja, gut;\ndanke\"\"\"\t007\nNein\t8\n"),
        expected);
}

TEST(a_bad_row_is_named_and_the_others_are_read)
{
    const char *found = read_file("a.csv", "id,text\n1,eins, zwei\n2,drei\n3,\"vier\n");
    CHECK_CONTAINS(found, "a.csv:2: 3 cells under 2 columns");
    CHECK_CONTAINS(found, "\ndrei {\"id\":\"2\"}\na.csv:4: a cell opens with");
    CHECK_CONTAINS(read_file("b.csv", "id,body\n1,eins\n"), "--text-field");
    CHECK_TEXT(read_all("b.csv", (IqReadOptions){.text_field = "body"}), "eins {\"id\":\"1\"}\n");
}

TEST(a_folder_is_read_in_order_with_its_subfolders)
{
    test_write("in/b/c.TXT", "zwei");
    test_write("in/a.txt", "eins");
    test_write("in/c.jsonl", test_json("{'text': 'drei', 'sentences': 4, 'tags': [1]}"));
    test_write("in/photo.jpg", "no");
    CHECK_TEXT(read_all("in", (IqReadOptions){0}),
               "eins {}\nzwei {}\ndrei {\"input_sentences\":4,\"tags\":[1]}\n");
}

TEST(a_list_may_be_saved_as_json_lines)
{
    CHECK_TEXT(read_file("a.jsonl", test_json("[\n {'text': 'eins'},\n {'text': 'zwei'}\n]")),
               "eins {}\nzwei {}\n");
}

TEST(another_encoding_is_named_with_its_byte_or_given)
{
    CHECK_CONTAINS(
        read_file("a.txt", "eins\nf\xFCnf"),
        "a.txt:2: byte 6 (0xFC) is not UTF-8 text; name the file's encoding with --encoding");
    CHECK_TEXT(read_all("a.txt", (IqReadOptions){.encoding = "windows-1252"}), "eins\nfünf {}\n");
    FAILS(iq_reader_new((const char *[]){NULL}, (IqReadOptions){.encoding = "runes"}, ERROR),
          "no encoding");
}

TEST(a_callers_tokens_and_sentences_are_kept)
{
    const char *path = test_write(
        "a.jsonl", test_json("{'text': 'Er  kam. Ja', 'sentences': [['Er'], ['kam.', 'Ja']]}"));
    g_autoptr(IqReader) reader =
        OK(iq_reader_new((const char *[]){path, NULL}, (IqReadOptions){0}, ERROR));
    g_autoptr(IqDocument) document = NULL;
    OK(iq_reader_next(reader, &document, ERROR));
    REQUIRE(document->tokens->len == 3 && document->sentences->len == 2);
    CHECK(iq_document_token(document, 1)->characters.begin == 4 &&
          iq_range_at(document->sentences, 0).end == 1);
    CHECK_CONTAINS(read_file("b.jsonl", test_json("{'text': 'a b', 'tokens': ['b', 'a']}")),
                   "b.jsonl:1: token 1");
}
