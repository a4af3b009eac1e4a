#include "tests/data/reading.h"

TEST(a_page_gives_its_running_text)
{
    const char *page =
        "<!DOCTYPE html><title>Titel</title><style>p {}</style><header><a>Start</a></header>"
        "<script>x = '</p> sagte';</script><article><header><h1>Streik</h1></header>"
        "<p>&#132;Der <b>Kran</b>\n  steht&ldquo;, so Ott.<p hidden>nein<p>Er rief <q>Halt</q>.<br>"
        "Zeile<br> <br>Absatz<nav>Menü</nav></article><footer>Impressum</footer>";
    const char *expected = "Streik\n\n„Der Kran steht“, so Ott.\n\nEr rief "
                           "“Halt”.\nZeile\n\nAbsatz {\"title\":\"Titel\"}\n";
    CHECK_TEXT(read_file("a.HTML", page), expected);
    CHECK_TEXT(read_file("download", page), expected);
    CHECK_TEXT(read_file("b.html", "<p>Werbung<main>Text</main>"), "Text {}\n");
    CHECK_TEXT(read_file("empty.html", ""), " {}\n");
}

TEST(a_deep_page_loses_no_text)
{
    g_autoptr(GString) page = g_string_new(NULL);
    for (int i = 0; i < 2000; i++)
        g_string_append(page, "<span>");
    CHECK_TEXT(read_file("a.html", g_string_append(page, "tief")->str), "tief {}\n");
}

TEST(markdown_loses_its_signs)
{
    CHECK_TEXT(read_file("a.md", "---\r\ndate: 2024\r\n---\r\n# Kopf\r\n\r\n\"Der *Kran*\", so\r\n"
                                 "[Ott](https://example.org).\r\n"),
               "Kopf\n\n\"Der Kran\", so Ott. {\"front_matter\":\"date: 2024\"}\n");
    CHECK_TEXT(read_file("b.md", "---\nText\n\n---\n"), "Text {}\n");
}

TEST(tei_gives_its_reading_text)
{
    const char *tei =
        "<?xml version='1.0' encoding='ISO-8859-1'?><!DOCTYPE TEI [<!ENTITY o 'Ott'>]>\n"
        "<TEI "
        "xmlns='http://www.tei-c.org/ns/1.0'><teiHeader><titleStmt><title>T</title></titleStmt>"
        "</teiHeader><text><head>Eins</head><p>\xBBJa, "
        "<choice><sic>gutt</sic><corr>gut</corr></choice>"
        "\xAB,<note>so</note> sag\n<lb break='no'/>te<fw>12</fw> &o;.</p></text></TEI>";
    CHECK_TEXT(read_file("a.xml", tei), "Eins\n\n»Ja, gut«, sagte Ott. {\"title\":\"T\"}\n");
    CHECK_TEXT(read_file("download", tei), "Eins\n\n»Ja, gut«, sagte Ott. {\"title\":\"T\"}\n");
    CHECK_TEXT(
        read_file("b.xml",
                  "<teiCorpus><TEI><text>a</text></TEI><TEI><text>b</text></TEI></teiCorpus>"),
        "a {}\nb {}\n");
    CHECK_CONTAINS(read_file("c.xml", "<TEI>\n<text></TEI>"), "c.xml:2: broken XML");
}

TEST(tei_reads_no_other_file)
{
    test_write("secret", "hidden");
    CHECK_CONTAINS(
        read_file("a.xml",
                  "<!DOCTYPE TEI [<!ENTITY x SYSTEM 'secret'>]><TEI><text>&x;</text></TEI>"),
        "&x; is not defined as plain text");
}

TEST(other_xml_is_refused_or_in_a_folder_passed_over)
{
    CHECK_CONTAINS(read_file("in/a.xml", "<rss/>"), "in/a.xml is XML, but not TEI");
    CHECK_TEXT(read_all("in", (IqReadOptions){0}), "1 .xml");
}
