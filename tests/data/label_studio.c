/* Tasks go out, and come back as annotations. */
#include "data/writer.h"
#include "tests/support/documents.h"

/* The first documents are passed over, as when a job is resumed. */
static const char *write_tasks(const GPtrArray *corpus, int skipped)
{
    g_autoptr(IqScheme) scheme = iq_scheme_derive(corpus);
    g_autoptr(FILE) stream = fopen("tasks.json", "w");
    g_autoptr(IqWriter) writer = iq_writer_new(&iq_format_label_studio, scheme, stream, NULL);
    for (int d = 0; d < skipped; d++)
        iq_writer_skip(writer, corpus->pdata[d]);
    for (int d = skipped; d < iq_len(corpus); d++)
        OK(iq_writer_add(writer, corpus->pdata[d], ERROR));
    OK(iq_writer_finish(writer, ERROR));
    return test_read("tasks.json");
}

static GPtrArray *read_export(const char *path)
{
    return OK(iq_corpus_read((const char *[]){path, NULL}, (IqImportOptions){0}, ERROR));
}

static GPtrArray *accept_predictions(const char *tasks)
{
    g_autoptr(GString) accepted = g_string_new(tasks);
    g_string_replace(accepted, "\"predictions\":", "\"annotations\":", 0);
    return read_export(test_write("export.json", accepted->str));
}

static GPtrArray *random_corpus(int documents)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    GPtrArray *corpus = iq_corpus_new();
    for (int d = 0; d < documents; d++) {
        IqDocument *document = test_random_document(random, 60, d % 6, 12);
        g_free(document->name);
        document->name = g_strdup_printf("text %d", d);
        g_ptr_array_add(corpus, document);
    }
    return corpus;
}

TEST(label_studio_tasks_come_back_with_the_same_groups_and_names)
{
    g_autoptr(GPtrArray) corpus = random_corpus(30);
    const char *tasks = write_tasks(corpus, 0);
    CHECK_CONTAINS(tasks, "[\"quote continued\"]");
    g_autoptr(GPtrArray) accepted = accept_predictions(tasks);
    REQUIRE(accepted->len == corpus->len);
    for (int d = 0; d < iq_len(corpus); d++) {
        const IqDocument *written = corpus->pdata[d], *read = accepted->pdata[d];
        CHECK_TEXT(read->name, written->name);
        CHECK_TEXT(test_spell_sorted(read->groups), test_spell_sorted(written->groups));
    }
    CHECK_TEXT(test_warnings(), "");
}

TEST(label_studio_tasks_resume_behind_any_document)
{
    g_autoptr(GPtrArray) corpus = random_corpus(3);
    const char *whole = write_tasks(corpus, 0);
    CHECK_TEXT(write_tasks(corpus, 1), strstr(whole, ",\n"));
    CHECK_TEXT(write_tasks(corpus, 3), "\n]\n");
}

TEST(label_studio_gets_the_fields_and_the_user_its_configuration)
{
    IqDocument *document = test_document("a", "Ja , sagt sie", "A&B quote=0-1 speaker=3-4");
    cJSON_AddStringToObject(document->extra, "text", "mine");
    document->language = g_intern_string("de");
    g_autoptr(GPtrArray) corpus = test_corpus_of(document);
    CHECK_CONTAINS(write_tasks(corpus, 0),
                   test_json("[\n{'data':{'documentName':'a','input_text':'mine','language':'de',"
                             "'text':'Ja , sagt sie'}"));
    const char *message = test_messages();
    CHECK_CONTAINS(message, "<Label value=\"speaker\"/><Label value=\"AnyName\"/>");
    CHECK_CONTAINS(message, "<Choice value=\"A&amp;B\"/></Choices>");
}

/* Label Studio 1.23 exported this, after its editor had submitted one of our tasks unchanged. */
TEST(label_studio_itself_gives_back_what_we_write)
{
    g_autoptr(GPtrArray) corpus =
        read_export(TEST_SOURCE_FOLDER "/tests/data/label_studio_export.json");
    const IqDocument *document = corpus->pdata[0];
    REQUIRE(document->groups->len == 3);
    const IqGroup *group = document->groups->pdata[0];
    CHECK_TEXT(test_keep(iq_part_join(document, iq_group_quote(group), "|")),
               "„Das Wetter ist gut“|„aber 👩\u200D👩\u200D👧 es wird\nbald regnen.“");
    CHECK_TEXT(group->type, "Direct");
    CHECK_TEXT(group->medium, "Speech");
    CHECK_CONTAINS(write_tasks(corpus, 0), test_json("'start':67,'end':100,'text':'„aber"));
}
