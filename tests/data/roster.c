#include "data/names/roster.h"
#include "data/writer.h"
#include "tests/support/documents.h"

/* As in "f Angela Merkel/Merkel": f, m, p or o, then the name, then its variants. */
static void add_voice(IqRoster *roster, const char *text)
{
    g_autoptr(GPtrArray) voices = iq_voices_new();
    g_auto(GStrv) spellings = g_strsplit(text + 2, "/", -1);
    IqVoice *voice = iq_voices_add(voices, *spellings);
    voice->kind = *text == 'o' ? IQ_ORGANISATION : IQ_PERSON;
    voice->gender = *text == 'f' ? IQ_FEMALE : *text == 'm' ? IQ_MALE : IQ_NO_GENDER;
    for (char **variant = spellings + 1; *variant; variant++)
        g_ptr_array_add(voice->variants, g_strdup(*variant));
    iq_roster_add(roster, voice);
}

/* Both the voices and the speakers have commas between them. `people` is a table, or NULL. */
static const char *merge(const char *voices, const char *people)
{
    g_autoptr(IqCorrections) corrections =
        people ? OK(iq_corrections_load(test_write("p.csv", people), NULL, ERROR)) : NULL;
    g_autoptr(IqRoster) roster = iq_roster_new();
    g_auto(GStrv) list = g_strsplit(voices, ", ", -1);
    for (char **voice = list; *voice; voice++)
        add_voice(roster, *voice);
    iq_roster_close(roster, corrections);
    GString *text = g_string_new(NULL);
    for (int s = 0; s < iq_len(iq_roster_speakers(roster)); s++) {
        const IqSpeaker *speaker = iq_roster_speakers(roster)->pdata[s];
        const char *gender = iq_gender_names[speaker->gender];
        g_string_append_printf(text, "%s%c", s ? ", " : "",
                               *gender ? *gender : *iq_kind_names[speaker->kind]);
        for (int v = 0; v < iq_len(speaker->variants); v++)
            g_string_append_printf(text, "%c%s", v ? '/' : ' ',
                                   (char *)speaker->variants->pdata[v]);
    }
    return test_keep(g_string_free(text, FALSE));
}

#define CHECK_APART(voices) CHECK_TEXT(merge(voices, NULL), voices)

TEST(roster_joins_the_spellings_of_one_person)
{
    CHECK_TEXT(
        merge("p Merkel, p Merkel, p Angela Merkels, f Angela Dorothea Merkel, p A. Merkel, "
              "p Angela Merkel, p ANGELA MERKEL, p Angela Merkel",
              NULL),
        "f Angela Merkel/Merkel/A. Merkel/ANGELA MERKEL/Angela Dorothea Merkel/Angela Merkels");
    CHECK_TEXT(merge("p von der Leyen, p Ursula von der Leyen", NULL),
               "p Ursula von der Leyen/von der Leyen");
    CHECK_TEXT(merge("p Ban Ki Moon, p Ban Ki-moon", NULL), "p Ban Ki Moon/Ban Ki-moon");
    CHECK_TEXT(merge("p Xi, p Xi Jinping/Xi", NULL), "p Xi Jinping/Xi");
}

TEST(roster_keeps_apart_those_who_share_a_name)
{
    CHECK_APART("p Gerd Müller, p Müller, p Thomas Müller");
    CHECK_APART("p Hans Müller, p Hans-Peter Müller, p Peter Müller");
    CHECK_APART("p Anna Müller, p Anna Schmidt-Müller");
    CHECK_APART("p George Bush, p George H. W. Bush, p George W. Bush");
    CHECK_APART("p Donald Trump, p Donald Trump Jr., p Trump");
    CHECK_APART("p Andrea Berg, p Andreas Berg");
    CHECK_APART("p Anna Thomas, p Thomas, p Thomas Müller");
    CHECK_APART("p Anna, p Anna Roth");
    CHECK_APART("f Müller, m Thomas Müller");
    CHECK_APART("o Bosch, p Robert Bosch");
    CHECK_APART("p !, p ?");
    CHECK_TEXT(merge("p Gerd Müller/Müller/Gerd, p Thomas Müller/Müller", NULL),
               "p Gerd Müller/Gerd, p Thomas Müller");
}

TEST(roster_joins_an_acronym_only_where_a_document_shows_it)
{
    CHECK_APART("o BKA, o Bundeskriminalamt");
    CHECK_TEXT(merge("o BKA, o Bundeskriminalamt/BKA, o Bundeskriminalamtes", NULL),
               "o BKA/Bundeskriminalamt/Bundeskriminalamtes");
    CHECK_TEXT(merge("o DB, o Deutsche Bahn/DB, o Deutsche Bank/DB, o Deutschen Bank", NULL),
               "o DB, o Deutsche Bahn, o Deutsche Bank/Deutschen Bank");
    CHECK_TEXT(merge("o SPD, o SPD Bayern/SPD", NULL), "o SPD, o SPD Bayern");
    CHECK_TEXT(merge("o Grünen, o Die Grünen, o Siemens, o Siemens AG", NULL),
               "o Die Grünen/Grünen, o Siemens AG/Siemens");
    CHECK_APART("o Bayer, o Bayern, o Time, o Times, o Universität Wien, o Wien");
}

TEST(roster_leaves_a_gender_open_where_the_documents_disagree)
{
    CHECK_TEXT(merge("f Kim Roth, m Kim Roth", NULL), "p Kim Roth");
    CHECK_TEXT(merge("f Kim Roth, m Kim Roth, f Kim Roth", NULL), "f Kim Roth");
}

#define VOICES "f Angela Merkel, p Merkel, p Mutti"

TEST(roster_follows_corrections)
{
    CHECK_TEXT(merge(VOICES, "name,variants\nAngela Merkel,Mutti\n"),
               "f Angela Merkel/Merkel/Mutti");
    CHECK_TEXT(merge(VOICES, "name,variants\nMutti,Mutti\nAngela Merkel,Mutti\n"),
               "f Angela Merkel/Merkel/Mutti");
    CHECK_CONTAINS(test_messages(), "p.csv:2: \"Mutti\" counts as \"Angela Merkel\"");
    CHECK_TEXT(merge(VOICES, "name\nMerkel\n"), "f Angela Merkel, p Merkel, p Mutti");
    CHECK_TEXT(merge(VOICES, "\uFEFFName;Variants;Gender\r\nKanzlerin;Angela Merkel;unknown\r\n"),
               "p Kanzlerin/Angela Merkel/Merkel, p Mutti");
    CHECK_TEXT(
        merge(VOICES, "name,kind,gender\nMutti,,\nMutti,Organisation,\nHans Merkel,person,male"),
        "f Angela Merkel, m Hans Merkel, p Merkel, o Mutti");
    CHECK_TEXT(test_warnings(), "");
    merge(VOICES, "name,geschlecht\nMutti,female\n");
    CHECK_CONTAINS(test_warnings(), "the column \"geschlecht\" is not read");
}

TEST(roster_refuses_corrections_that_conflict)
{
    static const char *const cases[][2] = {
        {"name,variants\nA,X\nB,X\n",
         "p.csv:3: \"X\" belongs to \"B\" here, but to \"A\" at p.csv:2"},
        {"name,variants\nA,X\nB,X\nX,\n", "p.csv:3: \"X\" belongs to \"B\""},
        {"name,variants\nA,B\nB,C\nC,A\n",
         "p.csv:4: \"C\" and \"A\" at p.csv:2 are variants of each"},
        {"name,gender\nA,male\nA,female\n",
         "p.csv:3: this name is female here, but male at p.csv:2"},
        {"name,gender\nA,w\n", "p.csv:2: a gender is"},
        {"name,variants\n,A\n", "p.csv:2: the row has no name"},
        {"speaker\nA\n", "p.csv: no header names a column \"name\"; start from"},
    };
    for (size_t c = 0; c < G_N_ELEMENTS(cases); c++)
        FAILS(iq_corrections_load(test_write("p.csv", cases[c][0]), NULL, ERROR), cases[c][1]);
}

static void write_page(const char *path, int skipped, int count)
{
    static const char *const names[] = {"Ute Roth", "Udo Ott", "Roth"};
    g_autoptr(FILE) file = fopen(path, "a");
    g_autoptr(IqWriter) writer = iq_writer_new(&iq_format_html, NULL, file, path);
    for (int d = 0; d < count; d++) {
        g_autoptr(IqDocument) document = test_document("d", "ja", "Direct quote=0-1");
        if (d < skipped) {
            iq_writer_skip(writer, document);
            continue;
        }
        iq_group_take_detail(document->groups->pdata[0], IQ_SPEAKER_NAME, g_strdup(names[d]));
        iq_group_take_detail(document->groups->pdata[0], IQ_SPEAKER_KIND, g_strdup("person"));
        OK(iq_writer_add(writer, document, ERROR));
    }
    if (count == G_N_ELEMENTS(names))
        OK(iq_writer_finish(writer, ERROR));
}

TEST(roster_of_a_resumed_page_has_the_names_of_the_earlier_run)
{
    write_page("whole", 0, 3);
    write_page("resumed", 0, 2);
    write_page("resumed", 2, 3);
    CHECK(test_same_files("whole", "resumed"));
    CHECK_CONTAINS(test_read("resumed"), "[\"Ute Roth\",\"Roth\"]");
}
