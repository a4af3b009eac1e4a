#include "data/reader.h"
#include "tests/support/documents.h"

static const char sample[] =
    "{'documentName': 'a', 'source': 7, 'originalText': 'Ö😀 sagt ja', 'sentences': [{'begin': 0, "
    "'end': 3}], "
    "'tokens': [{'charBegin': 0, 'charEnd': 2}, {'charBegin': 3, 'charEnd': 7, 'text': 'sagt'}, "
    "{'charBegin': 8, 'charEnd': 10}], 'annotations': [{'type': 'Direct', 'quote': {'tokenIds': "
    "[2]}, "
    "'speaker': {'spans': [{'begin': 0, 'end': 1}]}}]}";

static const char *edited(const char *from, const char *to)
{
    GString *text = g_string_new(sample);
    REQUIRE(g_string_replace(text, from, to, 1) == 1);
    return test_json(test_keep(g_string_free(text, FALSE)));
}

static GPtrArray *load(const char *path, const char *text)
{
    return iq_corpus_load(test_write(path, text), ERROR);
}

TEST(offsets_count_code_points)
{
    g_autoptr(GPtrArray) corpus = OK(load("a.json", test_json(sample)));
    const IqDocument *document = corpus->pdata[0];
    CHECK_TEXT(iq_document_token(document, 0)->text, "Ö😀");
    CHECK_TEXT(iq_document_token(document, 2)->text, "ja");
    CHECK_TEXT(test_spell_groups(document->groups), "Direct quote=2-3 speaker=0-1");
}

TEST(files_as_people_save_them_give_the_same_corpus)
{
    const char *a = test_json(sample), *b = edited("'a'", "'b'");
    test_write("clean.jsonl", test_keep(g_strdup_printf("%s\n%s\n", a, b)));
    test_write("windows.JSONL", test_keep(g_strdup_printf("\uFEFF%s\r\n\r\n%s", a, b)));
    test_write("list.json", test_keep(g_strdup_printf("\uFEFF[%s,\r\n%s]", a, b)));
    test_write("folder/1.JSON", a);
    test_write("folder/more/2.jsonl", b);
    test_write("folder/README", "no corpus");
    for (const char *const *path =
             (const char *[]){"clean.jsonl", "windows.JSONL", "list.json", "folder", NULL};
         *path; path++) {
        g_autoptr(GPtrArray) corpus = OK(iq_corpus_load(*path, ERROR));
        CHECK(corpus->len == 2);
        OK(iq_corpus_save(corpus, NULL, iq_file_exists(".", "first") ? "next" : "first", ERROR));
        CHECK(!iq_file_exists(".", "next") || test_same_files("first", "next"));
    }
    CHECK_CONTAINS(test_read("first"), "\"source\":7");
}

TEST(bad_documents_are_reported_with_file_and_place)
{
    FAILS(load("x.jsonl", edited("'charEnd': 10", "'charEnd': 11")),
          "x.jsonl:1: tokens[2]: offsets 8-11 lie outside the text of 10");
    FAILS(load("x.json", edited("'charBegin': 3", "'charBegin': 4")), "must count code points");
    FAILS(load("x.json", edited("[2]", "[3]")), "annotations[0]: quote: tokens 3-4 lie outside");
    FAILS(load("x.json", edited("[2]", "[]")), "\"quote\" is missing");
    FAILS(load("x.json", edited("'end': 3", "'end': 2")), "the sentences hold 2 of the 3 tokens");
    FAILS(load("x.json", edited("'annotations'", "'notes'")), "\"annotations\" is missing");
    FAILS(load("x.jsonl", test_json(test_keep(g_strjoin("\n", sample, sample, NULL)))),
          "x.jsonl:2: the name \"a\" is already used by x.jsonl:1");
    FAILS(iq_corpus_load("absent", ERROR), "cannot read absent");
}

TEST(a_text_past_the_limit_is_refused)
{
    g_autoptr(IqDocument) document = iq_document_new("a", "a");
    FAILS(iq_document_set_text(document, test_keep(g_strnfill(IQ_DOCUMENT_MAX_BYTES + 1, 'a')),
                               ERROR),
          "limit of 16 MiB");
}

TEST(the_reader_goes_on_behind_a_bad_line)
{
    const char *text = test_json(test_keep(g_strjoin("\n", sample, "{'broken", sample, NULL)));
    g_autoptr(IqReader) reader = OK(iq_reader_new(
        (const char *[]){test_write("x.jsonl", text), NULL}, (IqReadOptions){0}, ERROR));
    g_autoptr(IqDocument) first = NULL, second = NULL, none = NULL;
    OK(iq_reader_next(reader, &first, ERROR));
    FAILS(iq_reader_next(reader, &none, ERROR), "x.jsonl:2:");
    OK(iq_reader_next(reader, &second, ERROR));
    OK(iq_reader_next(reader, &none, ERROR));
    CHECK(first && second && !none);
}

TEST(written_documents_read_back_the_same)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    g_autoptr(IqScheme) scheme = test_scheme();
    for (int round = 0; round < 30; round++) {
        g_autoptr(GPtrArray) corpus = test_corpus_of(test_random_document(random, 40, 5, 20));
        OK(iq_corpus_save(corpus, scheme, "x.jsonl", ERROR));
        g_autoptr(GPtrArray) back = OK(iq_corpus_load("x.jsonl", ERROR));
        const IqDocument *before = corpus->pdata[0], *after = back->pdata[0];
        CHECK_TEXT(test_spell_groups(after->groups), test_spell_groups(before->groups));
        CHECK(after->sentences->len == before->sentences->len);
    }
}

TEST(runs_of_ones_in_a_token_list_are_groups)
{
    g_autoptr(GPtrArray) corpus = OK(load(
        "x.jsonl", test_json("{'microsection': 4, 'tokens': ['ueni', 'inquit', 'uidi', 'uici'], "
                             "'labels': [1, 0, 1, 1], 'pos': ['V', 'V', 'V', 'V']}")));
    const IqDocument *document = corpus->pdata[0];
    CHECK_TEXT(document->name, "section 4");
    CHECK_TEXT(test_spell_groups(document->groups), " quote=0-1;  quote=2-4");
    CHECK(cJSON_GetArraySize(iq_json_get(document->extra, "pos")) == 4);
    FAILS(load("x.jsonl", test_json("{'tokens': ['a', 'b'], 'labels': [1]}")),
          "x.jsonl:1: \"labels\" must list");
    FAILS(load("x.jsonl", test_json("{'tokens': ['a', 'b'], 'labels': [1, 2]}")),
          "labels[1] must be 0 or 1");
}

TEST(the_example_corpus_uses_every_type_and_role)
{
    g_autoptr(GPtrArray) corpus = OK(iq_corpus_load(EXAMPLES("train"), ERROR));
    g_autoptr(IqScheme) scheme = iq_scheme_derive(corpus);
    CHECK(scheme->types->len == 5 && scheme->roles->len == 4);
}
