#include "base/escape.h"
#include "tests/data/reading.h"

TEST(tables_as_people_save_them_give_the_same_documents)
{
    const char *expected = "Er sagte: \"Ja, gut;\ndanke\" {\"id\":\"007\"}\nNein {\"id\":\"8\"}\n";
    CHECK_TEXT(read_file("a.csv", "id,text\n007,\"Er sagte: \"\"Ja, gut;\ndanke\"\"\"\n8,Nein\n"),
               expected);
    CHECK_TEXT(read_file("b.CSV", "\uFEFFMy export;\r\n\r\nid;Text\r\n007;\"Er sagte: \"\"Ja, "
                                  "gut;\ndanke\"\"\"\r\n;\r\n8;Nein"),
               test_keep(g_strconcat(expected, "2 empty, 1 above the header", NULL)));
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

TEST(the_header_is_told_from_titles_and_from_data)
{
    CHECK_TEXT(read_file("a.csv", "Text\n\nid;text\n1;a\n"),
               "a {\"id\":\"1\"}\n1 empty, 1 above the header");
    CHECK_TEXT(read_file("a.csv", "Feld;Text\nJahr;2024\n\nid;text\n1;a\n"),
               "a {\"id\":\"1\"}\n1 empty, 2 above the header");
    CHECK_TEXT(read_file("a.csv", "kind,text\n\ntext,a\n"), "a {\"kind\":\"text\"}\n1 empty");
    CHECK_TEXT(read_file("a.csv", "id,text\n1,a\n\n\uFEFFid,text\n2,b\n"),
               "a {\"id\":\"1\"}\nb {\"id\":\"2\"}\n1 empty, 1 the header again");
    CHECK_TEXT(read_file("a.csv", "text;\"Datum\r\n(ISO)\"\na;1\n"), "a {\"Datum (ISO)\":\"1\"}\n");
    CHECK_TEXT(read_file("a.csv", "Text,text,,text\na,b,c,d\n"),
               test_json("b {'Text':'a','column_3':'c','text_4':'d'}\n"));
    CHECK_TEXT(read_file("a.csv", "text\nJa, gut\nEin, Text, ist es\nc\n"),
               "Ja, gut {}\nEin, Text, ist es {}\nc {}\n");
}

TEST(a_number_names_the_column_of_a_table_without_a_header)
{
    IqReadOptions second = {.text_field = "2"};
    CHECK_TEXT(read_all(test_write("a.csv", "\uFEFF2;Ja, gut\n3;Nein\n"), second),
               "Ja, gut {\"column_1\":\"2\"}\nNein {\"column_1\":\"3\"}\n");
    CHECK_TEXT(read_all(test_write("pandas.csv", "0,1,2\na,b,c\n"), second),
               test_json("c {'0':'a','1':'b'}\n"));
    CHECK_TEXT(read_all(test_write("b.csv", "Ja, gut\nNein\nSo, so\n"),
                        (IqReadOptions){.text_field = "1"}),
               "Ja, gut {}\nNein {}\nSo, so {}\n");
}

TEST(options_name_the_separator_and_the_mark)
{
    CHECK_CONTAINS(read_file("a.csv", "id;text\n1;'a; b'\n"), "--quote-char");
    CHECK_TEXT(read_all("a.csv", (IqReadOptions){.quote_char = "'"}), "a; b {\"id\":\"1\"}\n");
    CHECK_TEXT(read_all(test_write("b.csv", "id#text\n1#\"a\"\n"),
                        (IqReadOptions){.separator = "#", .quote_char = "None"}),
               "\"a\" {\"id\":\"1\"}\n");
    FAILS(iq_reader_new((const char *[]){NULL}, (IqReadOptions){.separator = "§"}, ERROR),
          "one ASCII character");
}

TEST(quotation_marks_merge_no_rows)
{
    CHECK_TEXT(read_file("a.tsv", "text\tn\n\"Ja\", sagt er\t1\n\"Nein\"\t2\n"),
               "\"Ja\", sagt er {\"n\":\"1\"}\n\"Nein\" {\"n\":\"2\"}\n");
    CHECK_TEXT(read_file("a.tsv", "n\ttext\n1\t\"a\n2\tb\n"),
               "\"a {\"n\":\"1\"}\nb {\"n\":\"2\"}\n");
    CHECK_CONTAINS(read_file("a.tsv", "n\ttext\n1\t\"a\n2\tb\"\n"),
                   "a.tsv:2-3: the quotation marks make one row");
    CHECK_TEXT(read_all("a.tsv", (IqReadOptions){.quote_char = "\""}), "a\n2\tb {\"n\":\"1\"}\n");
    CHECK_CONTAINS(read_file("a.csv", "n,text\n1,\"a\n2,b\n3,\"c\"\n"),
                   "is quoted\nb {\"n\":\"2\"}\nc {\"n\":\"3\"}\n");
    CHECK_TEXT(test_warnings(), "");
    read_file("b.csv", "n;text\n1;\"a\n2;b\"\n");
    CHECK_CONTAINS(test_warnings(), "b.csv:2-3: the quotation marks make one row");
}

TEST(an_oversized_row_costs_only_itself)
{
    const char *text = test_keep(g_strnfill(IQ_DOCUMENT_MAX_BYTES, 'x'));
    CHECK_TEXT(
        read_file("a.csv", test_keep(g_strconcat("n,text\n1,\"", text, "\n,\"\n2,b\n", NULL))),
        "a.csv:2: the text is longer than the limit of 16 MiB for one document\nb {\"n\":\"2\"}\n");
}

TEST(random_cells_come_back_as_they_were_written)
{
    static const char *const pieces[] = {"ä", "x", "\"", ",", ";", "\n", "\r\n", " ", "text", "1"};
    g_autoptr(GRand) random = g_rand_new_with_seed(12);
    for (int round = 0; round < 100; round++) {
        char separator = ",;"[round % 2];
        g_autoptr(GString) table = g_string_new(NULL), expected = g_string_new(NULL);
        g_string_append_printf(table, "n%ctext\r\n", separator);
        for (int row = 0; row < 5; row++) {
            g_autoptr(GString) cell = g_string_new("y");
            for (int i = g_rand_int_range(random, 0, 8); i > 0; i--)
                g_string_prepend(cell, pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))]);
            g_strchug(cell->str); /* the writer guards a cell that opens with CR */
            g_string_append_printf(table, "%d%c%s\r\n", row, separator,
                                   test_keep(iq_csv_escape(cell->str, false)));
            g_string_append_printf(expected, "%s {\"n\":\"%d\"}\n", cell->str, row);
        }
        CHECK_TEXT(read_file("a.csv", table->str), expected->str);
    }
}
