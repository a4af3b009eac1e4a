/* Users' own files: text, and JSON with a text field. */
#include "base/gzip.h"
#include "tests/data/reading.h"

TEST(a_folder_is_read_in_order_with_its_subfolders)
{
    test_write("in/b/c.TXT", "zwei");
    test_write("in/a.txt", "eins");
    test_write("in/c.jsonl", test_json("{'text': 'drei', 'sentences': 4, 'tags': [1]}"));
    test_write("in/photo.jpg", "no");
    test_write("in/README.md", "no");
    CHECK_TEXT(read_all("in", (IqReadOptions){0}),
               "eins {}\nzwei {}\ndrei {\"input_sentences\":4,\"tags\":[1]}\n1 .jpg, 1 .md");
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

TEST(a_byte_order_mark_overrules_the_encoding_and_a_bad_byte_spoils_one_line)
{
    IqReadOptions options = {.encoding = "windows-1252"};
    CHECK_TEXT(read_all(test_write("a.txt", "\uFEFFfünf"), options), "\uFEFFfünf {}\n");
    CHECK_TEXT(read_all(test_write("a.csv", "text\n\x81\nf\xFCnf\n"), options),
               "a.csv:2: a byte in this line is not windows-1252, as --encoding says\nfünf {}\n");
    static const char wide[] = "\xFF\xFEt\0e\0x\0t\0\n\0\x3D\xD8\n\0\xFC\0";
    CHECK_CONTAINS(read_bytes("b.csv", wide, sizeof wide - 1, (IqReadOptions){0}),
                   "b.csv is UTF-16");
    CHECK_CONTAINS(read_all("b.csv", (IqReadOptions){.encoding = "utf-16"}), "says\nü {}\n");
}

TEST(carried_numbers_keep_their_digits)
{
    const char *fields =
        test_json("{'id':1750000000000000123,'n':[1.0,-0,1E+2,0.10000000000000001],"
                  "'s':'-1\\'2','x':{'y':5000000000000001}}");
    CHECK_TEXT(read_file("a.jsonl", test_keep(g_strconcat("{\"text\":\"7\",", fields + 1, NULL))),
               test_keep(g_strconcat("7 ", fields, "\n", NULL)));
}

TEST(what_python_writes_is_read)
{
    CHECK_TEXT(
        read_file("a.jsonl", test_json("{'a': NaN, 'b': -Infinity, 'c': 'NaN', 'd': 1.50, 'text': "
                                       "'\\ud83d \\ud83d\\ude00 \\ude00 \\\\ud83d'}")),
        test_json("\uFFFD 😀 \uFFFD \\ud83d {'a':null,'b':-1e999,'c':'NaN','d':1.50}\n"));
    CHECK_CONTAINS(read_file("b.jsonl", "{\"text\": NaN}"), "b.jsonl:1: \"text\" is null");
}

TEST(no_bad_line_takes_the_others_with_it)
{
    static const char lines[] = "// export\n{\"text\":\"a\"}\n\0\n\n{\"text\":\"b\"}\n";
    for (const char *const *path = (const char *[]){"a.jsonl", "a.json", "a", NULL}; *path;
         path++) {
        g_auto(GStrv) found =
            g_strsplit(read_bytes(*path, lines, sizeof lines - 1, (IqReadOptions){0}), "\n", -1);
        REQUIRE(g_strv_length(found) == 5);
        CHECK_CONTAINS(found[0], ":1:1: broken JSON");
        CHECK_CONTAINS(found[2], ":3: byte 23 is NUL");
        CHECK_TEXT(test_keep(g_strconcat(found[1], found[3], found[4], NULL)), "a {}b {}1 empty");
    }
}

TEST(the_named_field_is_the_text)
{
    const char *path = test_write("a.jsonl", test_json("{'originalText': 'a', 'body': 'b', 'data': "
                                                       "{'Text': ['c', 'd'], 'n': 1}}"));
    CHECK_CONTAINS(read_all(path, (IqReadOptions){.text_field = "body"}),
                   "b {\"input_originalText\":\"a\"");
    CHECK_TEXT(read_all(path, (IqReadOptions){.text_field = "data.text"}),
               test_json("c\n\nd {'input_originalText':'a','body':'b','data':{'n':1}}\n"));
    CHECK_CONTAINS(read_all(path, (IqReadOptions){.text_field = "bdy"}), "no field \"bdy\"");
    CHECK_CONTAINS(read_file("b.json", test_json("[{'id': 'x', 'data': {'text': 'lang'}}]")),
                   "--text-field, perhaps data.text");
}

static int count_tokens(const char *record)
{
    const char *path = test_write("a.jsonl", test_json(record));
    g_autoptr(IqReader) reader =
        OK(iq_reader_new((const char *[]){path, NULL}, (IqReadOptions){0}, ERROR));
    g_autoptr(IqDocument) document = NULL;
    OK(iq_reader_next(reader, &document, ERROR));
    return iq_len(document->tokens);
}

TEST(tokens_hide_no_text)
{
    CHECK(count_tokens("{'text': 'Er kam.', 'tokens': []}") == 3);
    CHECK(count_tokens("{'originalText': 'Er kam.', 'tokens': []}") == 3);
    CHECK(count_tokens("{'text': 'Er&nbsp;kam.', 'tokens': [{'start': 0, 'end': 2}, {'start': 8, "
                       "'end': 12}]}") == 2);
    CHECK_TEXT(test_warnings(), "");
    CHECK(count_tokens("{'text': 'Er kam.', 'tokens': ['Er']}") == 1);
    CHECK_CONTAINS(test_warnings(), "a.jsonl:1: the given tokens leave out 3 letters");
}

TEST(many_lost_characters_get_a_warning)
{
    read_file("a.txt", "Ein halbes Emoji: \uFFFD");
    CHECK_TEXT(test_warnings(), "");
    read_file("b.txt", "Gr\uFFFD\uFFFDe f\uFFFDr alle");
    CHECK_CONTAINS(test_warnings(), "b.txt: 3 characters are U+FFFD");
}

TEST(prediction_keeps_no_label_of_its_input)
{
    const char *path =
        test_write("a.jsonl", test_json("{'originalText': 'a', 'tokens': [{'charBegin': 0, "
                                        "'charEnd': 1}], 'annotations': [{'type': 'unheard of', "
                                        "'quote': {'tokenIds': [0]}}]}"));
    CHECK_TEXT(read_all(path, (IqReadOptions){.without_groups = true}), "a {}\n");
    CHECK(g_quark_try_string("unheard of") == 0);
}

TEST(binary_files_are_refused_by_name)
{
    CHECK_TEXT(read_file("a.txt", "%PDF-1.7"),
               "a.txt is a PDF file; convert it with `pdftotext`\n");
    CHECK_CONTAINS(read_file("a.DOCX", "PK"), "a.DOCX is a Word file; convert it with");
    CHECK_CONTAINS(read_file("a.xlsx", "\xD0\xCF\x11\xE0"), "old or encrypted");
}

TEST(a_packed_file_is_read_and_its_damage_is_named)
{
    g_autoptr(FILE) file = fopen("a.jsonl.gz", "w"), stream = iq_gzip_stream(file);
    for (int member = 0; member < 2; member++) {
        fprintf(stream, "{\"text\": \"%d\"}\n", member);
        fflush(stream);
    }
    CHECK_TEXT(read_all(".", (IqReadOptions){0}), "0 {}\n1 {}\n");
    gsize size = 0;
    g_autofree char *packed = NULL;
    OK(g_file_get_contents("a.jsonl.gz", &packed, &size, ERROR));
    CHECK_CONTAINS(read_bytes("b.jsonl.gz", packed, size - 1, (IqReadOptions){0}), "cut short");
    packed[size - 5] ^= 1; /* in the checksum */
    CHECK_CONTAINS(read_bytes("b.jsonl.gz", packed, size, (IqReadOptions){0}), "damaged");
}
