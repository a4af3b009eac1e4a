#include "tests/support/documents.h"

#define TEXT "Gut so, sagt Öl."
#define QUOTE "T1\tQuote 0 6\tGut so\n"

/* Each document as "name: groups", on a line of its own; or NULL. */
static const char *read_with(const char *path, IqImportOptions options, GError **error)
{
    g_autoptr(GPtrArray) corpus = iq_corpus_read((const char *[]){path, NULL}, options, error);
    if (!corpus)
        return NULL;
    GString *lines = g_string_new(NULL);
    for (int d = 0; d < iq_len(corpus); d++) {
        const IqDocument *document = corpus->pdata[d];
        g_string_append_printf(lines, "%s%s:%s", d ? "\n" : "", document->name,
                               test_spell_groups(document->groups));
    }
    return test_keep(g_string_free(lines, FALSE));
}

static const char *read_path(const char *path, GError **error)
{
    return read_with(path, (IqImportOptions){0}, error);
}

static const char *read_brat(const char *text, const char *lines, GError **error)
{
    test_write("in/a.txt", text);
    test_write("in/a.ann", lines);
    return read_path("in", error);
}

static const char *read_json(const char *path, const char *json, GError **error)
{
    return read_path(test_write(path, test_json(json)), error);
}

static const char *choose(const char *path, const char *first, const char *second, GError **error)
{
    return read_with(path, (IqImportOptions){.annotators = (const char *[]){first, second, NULL}},
                     error);
}

TEST(a_brat_span_may_hold_line_breaks)
{
    CHECK_TEXT(OK(read_brat("Gut.\n\nTor auf, sagt Öl.",
                            "T1\tQuote 0 13\tGut.\n\nTor auf\nT2\tWho 20 22\tÖl\n"
                            "R1\tSpeaker Arg1:T1 Arg2:T2\n",
                            ERROR)),
               "a: quote=0-4 speaker=6-7");
    CHECK_TEXT(OK(read_brat("Gut\r\n so", "T1\tQuote 0 4;5 8\tGut\r  so\n", ERROR)),
               "a: quote=0-2");
    CHECK_TEXT(test_warnings(), "");
    FAILS(read_brat(TEXT, QUOTE "stray\n", ERROR), "in/a.ann:2: expected an id");
}

TEST(brat_offsets_count_code_points_or_utf16_units)
{
    CHECK_TEXT(OK(read_brat("🚢🚢 Gut so", "T1\tQuote 3 6\tGut\n", ERROR)), "a: quote=2-3");
    CHECK_TEXT(OK(read_brat("🚢🚢 Gut so", "T1\tQuote 5 8\tGut\n", ERROR)), "a: quote=2-3");
    CHECK_TEXT(test_warnings(), "");
    FAILS(read_brat("🚢🚢 Gut so", "T1\tQuote 1 8\tGut\n", ERROR), "do not point at \"Gut\"");
}

TEST(an_events_own_trigger_is_no_loss)
{
    CHECK_TEXT(
        OK(read_brat(TEXT, QUOTE "T2\tSaying 8 12\tsagt\nE1\tSaying:T2 Content:T1\n", ERROR)),
        "a: quote=0-2");
    CHECK_TEXT(test_warnings(), "");
}

TEST(labels_that_give_no_group_are_named)
{
    const char *lines = "T1\tRede 0 6\tGut so\nT2\tWer 13 15\tÖl\n";
    FAILS(read_brat(TEXT, lines, ERROR),
          "in: no span is a quote; the labels are \"Rede\", \"Wer\"");
    FAILS(read_brat(TEXT, lines, ERROR), "--labels");
    CHECK_TEXT(OK(read_brat(TEXT, "", ERROR)), "a:");
}

TEST(brat_finds_the_nearest_text_in_another_folder)
{
    test_write("in/txt/dev/a.txt", "Ja " TEXT);
    test_write("in/txt/train/a.txt", TEXT);
    test_write("in/ann/train/a_anna.ann", QUOTE);
    test_write("in/ann/train/b.ann", QUOTE);
    CHECK_TEXT(OK(read_path("in", ERROR)), "txt/train/a: quote=0-2");
    CHECK_CONTAINS(test_warnings(), "dropped 1 .ann files without a .txt file");
    CHECK_CONTAINS(test_warnings(), "dropped 1 .txt files without an .ann file");
    test_write("in/ann/a.ann", QUOTE);
    FAILS(read_path("in", ERROR), "in/ann/a.ann: 2 files are called a.txt");
}

TEST(annotators_are_all_kept_or_chosen)
{
    test_write("in/a.txt", TEXT);
    test_write("in/a_anna.ann", QUOTE);
    test_write("in/a.bert.ann", "T1\tQuote 0 3\tGut\n");
    test_write("in/b.txt", "Gut so!");
    test_write("in/b_bert.ann", QUOTE);
    CHECK_TEXT(OK(read_path("in", ERROR)), "a_bert: quote=0-1\na_anna: quote=0-2\nb: quote=0-2");
    CHECK_CONTAINS(test_warnings(), "1 texts are annotated more than once");
    CHECK_TEXT(OK(choose("in", "anna", "any", ERROR)), "a: quote=0-2\nb: quote=0-2");
    CHECK_CONTAINS(test_warnings(), "dropped 1 further versions of a text");
    CHECK_TEXT(OK(choose("in", "anna", NULL, ERROR)), "a: quote=0-2");
    CHECK_CONTAINS(test_warnings(), "dropped 1 versions by other annotators");
    FAILS(choose("in", "carl", NULL, ERROR), "no annotator \"carl\", only \"anna\", \"bert\"");
}

TEST(a_folder_may_stand_for_its_annotator)
{
    test_write("in/anna/a.txt", TEXT);
    test_write("in/anna/a.ann", QUOTE);
    test_write("in/bert/a.txt", TEXT);
    test_write("in/bert/a.ann", "");
    CHECK_TEXT(OK(choose("in", "bert", NULL, ERROR)), "a:");
    g_autoptr(GPtrArray) corpus = OK(iq_corpus_load("in", ERROR));
    const IqDocument *second = corpus->pdata[1];
    CHECK_TEXT(second->name, "bert/a");
    CHECK_TEXT(test_keep(iq_json_line(second->extra)),
               test_json("{'annotator':'bert','version_of':'a'}"));
}

TEST(doccano_is_read_in_each_of_its_forms)
{
    CHECK_TEXT(OK(read_json("a.jsonl",
                            "{'id': 4, 'text': 'Nichts', 'entities': [], 'relations': []}\n\n"
                            "{'id': 5, 'text': '" TEXT "', 'entities': ["
                            "{'id': 1, 'label': 'Quote', 'start_offset': 0, 'end_offset': 6},"
                            "{'id': 2, 'label': 'Person', 'start_offset': 13, 'end_offset': 15}],"
                            "'relations': [{'from_id': 2, 'to_id': 1, 'type': 'speaker'}]}",
                            ERROR)),
               "a/4:\na/5: quote=0-2 speaker=4-5");
    CHECK_TEXT(test_warnings(), "");
    CHECK_TEXT(OK(read_json("a.json", "{'data': '🚢 " TEXT "', 'label': [[3, 6, 'Quote']]}", ERROR)),
               "a/1: quote=1-2");
    CHECK_CONTAINS(test_warnings(), "offsets were taken to count UTF-16 units");
    FAILS(read_json("a.jsonl", "{'text': 'a', 'label': [[0, 9, 'Quote']]}", ERROR),
          "a.jsonl:1: the offsets of a Quote span lie outside the text");
    FAILS(read_json("a.jsonl", "{'text': 'a', 'label': [[1, 0, 'Quote']]}", ERROR),
          "a.jsonl:1: a span needs a label, and offsets");
}

TEST(old_doccano_numbers_its_labels_and_users)
{
    FAILS(read_json("a.jsonl",
                    "{'id': 1, 'text': '" TEXT "', 'annotations': ["
                    "{'label': 7, 'start_offset': 0, 'end_offset': 6, 'user': 1},"
                    "{'label': 7, 'start_offset': 0, 'end_offset': 3, 'user': 2}]}",
                    ERROR),
          "the labels are \"7\"");
    g_autoptr(cJSON) map = cJSON_Parse(test_json("{'7': 'quote:Direct'}"));
    CHECK_TEXT(OK(read_with("a.jsonl", (IqImportOptions){.labels = map}, ERROR)),
               "a/1_1:Direct quote=0-2\na/1_2:Direct quote=0-1");
}

TEST(label_studio_gives_each_finished_annotation)
{
    const char *export =
        "[{'id': 1, 'data': {'body': 'Gut\\nso, sagt Öl.'}, 'annotations': ["
        "{'completed_by': 3, 'result': ["
        "{'from_id': 'q', 'to_id': 's', 'type': 'relation', 'direction': 'left'},"
        "{'id': 'q', 'type': 'labels', 'value': {'start': 0, 'end': 6, 'text': 'Gut\\\\nso', "
        "'labels': ['Quote']}},"
        "{'id': 'q', 'type': 'choices', 'from_name': 'type', 'value': {'choices': ['Direct']}},"
        "{'id': 's', 'type': 'labels', 'value': {'start': 13, 'end': 15, 'labels': ['Speaker']}}]},"
        "{'completed_by': {'id': 4, 'email': 'b@c'}, 'result': []},"
        "{'completed_by': 5, 'was_cancelled': true, 'result': []}]},"
        "{'id': 2, 'data': {'body': 'Neu'}, 'annotations': []}]";
    CHECK_TEXT(OK(read_json("a.json", export, ERROR)),
               "a/1_3:Direct quote=0-2 speaker=4-5\na/1_b@c:");
    CHECK_CONTAINS(test_warnings(), "dropped 1 cancelled annotations; the first is at a.json[0]");
    CHECK_CONTAINS(test_warnings(), "dropped 1 tasks that nobody has annotated");
    CHECK_TEXT(OK(choose("a.json", "b@c", NULL, ERROR)), "a/1:");
}

TEST(label_studio_needs_to_know_the_text_among_several_fields)
{
    FAILS(read_json("a.json",
                    "[{'id': 1, 'annotation_id': 9, 'title': 'Hafen', 'body': '" TEXT "',"
                    "'label': [{'start': 0, 'end': 6, 'text': 'Gut so', 'labels': ['Quote']}]}]",
                    ERROR),
          "a.json[0]: there is no string \"text\"; name the text's field with --text-field");
    CHECK_TEXT(OK(read_with("a.json", (IqImportOptions){.text_field = "data.body"}, ERROR)),
               "a/1: quote=0-2");
}
