/* Entities and speakers, in and out of every format. */
#include "data/audit.h"
#include "data/augment.h"
#include "data/census.h"
#include "data/findings.h"
#include "data/writer.h"
#include "tests/support/documents.h"

/* With a namesake, a nameless speaker, none at all, an unknown one, and one without a mention. */
static IqDocument *sample(void)
{
    IqDocument *document =
        test_document("a", "Anna Berg : Ja . Herr Berg : Nein . So , sagt Berg der UNO . a b c d",
                      "A quote=3-4; A quote=8-9; A quote=10-11 speaker=13-14; A quote=17-18; "
                      "A quote=18-19; A quote=19-20; A quote=20-21");
    test_name_speakers(document, "Anna Berg/person/female;Herr Berg/person/male;Anna Berg/person/;"
                                 "/person/male;//;-;Ich/person/other");
    test_add_entity(document, "Anna Berg", IQ_PERSON, IQ_FEMALE, "0-2,13-14");
    test_add_entity(document, "Herr Berg", IQ_PERSON, IQ_MALE, "6-7");
    test_add_entity(document, "UNO", IQ_ORGANISATION, IQ_NO_GENDER, "15-16");
    test_add_entity(document, "Ich", IQ_PERSON, IQ_OTHER_GENDER, "");
    ((IqGroup *)document->groups->pdata[0])->name_confidence = 0.5;
    return document;
}

static void write_to(const char *path, const IqOutputFormat *format, IqDocument *document)
{
    g_autoptr(GPtrArray) corpus = test_corpus_of(document);
    g_autoptr(IqScheme) scheme = iq_scheme_derive(corpus);
    g_autoptr(FILE) stream = format->is_folder ? NULL : fopen(path, "w");
    g_autoptr(IqWriter) writer = iq_writer_new(format, scheme, stream, path);
    OK(iq_writer_add(writer, document, ERROR) && iq_writer_finish(writer, ERROR));
}

static void check_is_sample(const IqDocument *document)
{
    g_autoptr(IqDocument) expected = sample();
    CHECK_TEXT(test_spell_names(document), test_spell_names(expected));
    CHECK_TEXT(test_spell_groups(document->groups), test_spell_groups(expected->groups));
    CHECK_TEXT(test_warnings(), "");
}

static void check_holds_sample(const char *path)
{
    g_autoptr(GPtrArray) corpus = OK(iq_corpus_load(path, ERROR));
    check_is_sample(corpus->pdata[0]);
}

TEST(names_survive_json_brat_and_label_studio)
{
    write_to("a.jsonl", &iq_format_jsonl, sample());
    check_holds_sample("a.jsonl");
    write_to("brat", &iq_format_brat, sample());
    check_holds_sample("brat");
    CHECK_CONTAINS(test_read("brat/a.ann"), " speaker:T8 SpeakerName:T2\n");
    CHECK_CONTAINS(test_read("brat/annotation.conf"), "A\tspeaker*:speaker, SpeakerName?:AnyName|");
    write_to("tasks.json", &iq_format_label_studio, sample());
    g_autoptr(GString) accepted = g_string_new(test_read("tasks.json"));
    g_string_replace(accepted, "\"predictions\":", "\"annotations\":", 0);
    check_holds_sample(test_write("export.json", accepted->str));
}

TEST(a_name_does_not_depend_on_how_its_text_is_cut)
{
    IqDocument *document = test_document("a", "Kalifornien ( K+K )", "");
    test_add_entity(document, "Kalifornien", IQ_OTHER_KIND, IQ_NO_GENDER, "0-1,2-3");
    write_to("brat", &iq_format_brat, document);
    g_autoptr(GPtrArray) corpus = OK(iq_corpus_load("brat", ERROR));
    CHECK_CONTAINS(test_spell_names(corpus->pdata[0]), "Kalifornien/other/=0-1,2-");
}

TEST(names_survive_the_way_between_ranks)
{
    g_autoptr(IqDocument) sent = sample(), received = iq_document_copy_text(sent);
    g_autoptr(GVariant) packed = g_variant_ref_sink(iq_findings_pack(sent));
    CHECK_TEXT(g_variant_get_type_string(packed), IQ_FINDINGS);
    iq_findings_unpack(packed, received);
    check_is_sample(received);
    CHECK(((IqGroup *)received->groups->pdata[0])->name_confidence == 0.5);
    g_autoptr(IqDocument) plain = iq_document_copy_text(sent), copy = iq_document_copy_text(sent);
    g_autoptr(GVariant) nothing = g_variant_ref_sink(iq_findings_pack(plain));
    iq_findings_unpack(nothing, copy);
    CHECK(!copy->entities);
}

TEST(a_tables_names_come_last_and_yield_to_fields)
{
    IqDocument *document = sample();
    cJSON_AddStringToObject(document->extra, "speaker_name", "mine");
    write_to("a.csv", &iq_format_csv, document);
    CHECK_CONTAINS(test_read("a.csv"), ",speaker_name,quote_id,nested_in,language,"
                                       "inquit_speaker_name,speaker_kind,speaker_gender,name_conf");
    CHECK_CONTAINS(test_read("a.csv"), ",mine,0,,,Anna Berg,person,female,0.5000\r\n");
}

static const char *read_names(const char *path, const char *map, GError **error)
{
    g_autoptr(cJSON) labels = map ? cJSON_Parse(test_json(map)) : NULL;
    g_autoptr(GPtrArray) corpus = iq_corpus_load_all((const char *[]){path, NULL}, labels, error);
    return corpus ? test_spell_names(corpus->pdata[0]) : NULL;
}

static const char *read_entities(const char *list, GError **error)
{
    g_autofree char *json = g_strdup_printf(
        "{'originalText': 'a b', 'tokens': [{'charBegin': 0, 'charEnd': 1}, {'charBegin': 2, "
        "'charEnd': 3}], 'namedEntities': %s}",
        list);
    return read_names(test_write("a.json", test_json(json)), NULL, error);
}

TEST(bad_entities_are_refused_with_their_place)
{
    CHECK_TEXT(OK(read_entities("[{'name': 'B', 'kind': 'Organization', 'spans': [{'begin': 1, "
                                "'end': 2}, {'begin': 0, 'end': 1}]}]",
                                ERROR)),
               " | B/organisation/=0-1,1-2");
    FAILS(read_entities("{}", ERROR), "\"namedEntities\" must be a list");
    FAILS(read_entities("[3]", ERROR), "namedEntities[0]: expected a \"name\"");
    FAILS(read_entities("[{'name': 'B'}]", ERROR), "a list of \"spans\"");
    FAILS(read_entities("[{'name': 'B', 'kind': 'place', 'spans': []}]", ERROR), "not \"place\"");
    FAILS(read_entities("[{'name': 'B', 'gender': 1, 'spans': []}]", ERROR), "must be strings");
    FAILS(read_entities("[{'name': 'B', 'spans': [{'begin': 1, 'end': 3}]}]", ERROR),
          "tokens 1-3 lie outside");
}

static const char *read_marked(const char *lines, const char *map)
{
    test_write("in/a.txt", "Gut, sagt Eva\nÖl. Öl und Öl.");
    test_write("in/a.ann", lines);
    return OK(read_names("in", map, ERROR));
}

#define QUOTE "T1\tQuote 0 3\tGut\n"
#define MARKED                                                                                     \
    QUOTE "T2\tPER 10 13;14 16\tEva Öl\nT3\tPER 18 20\tÖl\nR1\tSpeaker Arg1:T1 Arg2:T2\n"        \
          "*\tCoref T2 T3\nA1\tGender T3 female\n"

TEST(a_label_map_makes_names_and_without_it_nothing_changes)
{
    CHECK_TEXT(read_marked(MARKED, "{'PER': 'name:person', 'Coref': 'SameName'}"),
               "Eva Öl/person/female | Eva Öl/person/female=3-5,6-7");
    CHECK_TEXT(test_warnings(), "");
    CHECK_TEXT(read_marked(MARKED "#1\tAnnotatorNotes T1\tspeaker_name: X\n", NULL), "-");
    CHECK_CONTAINS(test_warnings(), "dropped 1 equivalences");
    CHECK_CONTAINS(test_warnings(), "dropped 1 notes");
    FAILS(read_names("in", "{'PER': 'name:place'}", ERROR), "the label map's \"PER\": a kind is");
}

TEST(names_that_are_spelled_alike_need_no_link_and_no_quote)
{
    CHECK_TEXT(
        read_marked("T2\tPersonName 25 27\tÖl\nT3\tOtherName 18 20\tÖl\n"
                    "T4\tAnyName 10 13\tEva\nR1\tWorksFor Arg1:T4 Arg2:T3\n*\tSameName T4 T9\n",
                    NULL),
        " | Eva//=3-4 | Öl/other/=6-7,8-9");
    CHECK_CONTAINS(test_warnings(), "dropped 1 kinds and genders that differ");
    CHECK_CONTAINS(test_warnings(), "dropped 1 WorksFor relations");
}

TEST(a_variant_moves_names_and_keeps_lent_ones_that_it_can_see)
{
    IqDocument *donor = test_document("b", "„ Ja “ , rief Eva , „ so “ er . Udo .",
                                      "A quote=0-3 speaker=5-6; A quote=7-10");
    test_name_speakers(donor, "Eva/person/;Udo/person/male");
    test_add_entity(donor, "Eva", IQ_PERSON, IQ_NO_GENDER, "5-6");
    test_add_entity(donor, "Udo", IQ_PERSON, IQ_MALE, "12-13");
    g_autoptr(GPtrArray) corpus = test_corpus_of(donor);
    g_ptr_array_add(corpus, test_document("c", "„ Nein “ , rief Max .", "A quote=0-3"));
    g_autoptr(IqDocument) host = test_document("a", "„ a . b “ sagt Ida", "A quote=0-5");
    test_name_speakers(host, "Ida/person/female");
    test_add_entity(host, "Ida", IQ_PERSON, IQ_FEMALE, "6-7");
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 20; round++) {
        g_autoptr(IqDocument) nested = iq_augment(host, IQ_NESTED, corpus, random);
        if (nested)
            CHECK_TEXT(
                test_spell_names(nested),
                "Ida/person/female;Eva/person/;- | Eva/person/=8-9 | Ida/person/female=18-19");
    }
    g_autoptr(IqDocument) stripped = iq_augment(host, IQ_STRIPPED, corpus, random);
    CHECK_TEXT(test_spell_names(stripped), "Ida/person/female | Ida/person/female=4-5");
}

/* Takes the document. */
static const char *checksum_of(IqDocument *document)
{
    g_autoptr(GPtrArray) corpus = test_corpus_of(document);
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    iq_corpus_checksum(corpus, checksum);
    return test_keep(g_strdup(g_checksum_get_string(checksum)));
}

TEST(the_checksum_sees_names)
{
    IqDocument *renamed = sample(), *longer = sample();
    test_name_speakers(renamed, "UNO");
    test_add_entity(longer, "a", IQ_PERSON, IQ_NO_GENDER, "17-18");
    CHECK(!g_str_equal(checksum_of(renamed), checksum_of(sample())));
    CHECK(!g_str_equal(checksum_of(longer), checksum_of(sample())));
}

TEST(a_check_counts_names_and_warns_of_faults)
{
    IqDocument *document = sample();
    g_autoptr(GPtrArray) corpus = test_corpus_of(document);
    g_autoptr(cJSON) census = iq_census(corpus);
    const char *table = test_keep(iq_census_table(census));
    CHECK_CONTAINS(table, "| Mentions of names        |        4 |       1.2 |");
    CHECK_CONTAINS(table, "| Quotes without a name    |        2 |");
    test_name_speakers(document, "Eva");
    test_add_entity(document, "UNO", IQ_PERSON, IQ_NO_GENDER, "1-3");
    iq_audit(&corpus, 1, (IqAuditOptions){100});
    CHECK_CONTAINS(test_warnings(), "1 groups have a speaker_name that no entity");
    CHECK_CONTAINS(test_warnings(), "1 entities have the name of an earlier one");
    CHECK_CONTAINS(test_warnings(), "1 mentions of names overlap another; the first is in a");
}
