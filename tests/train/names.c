/* Heads for names learn beside those for quotations, or alone. */
#include "metrics/score.h"
#include "tests/train/support.h"

static const char *pick(GRand *random, const char *const *words, int count)
{
    return words[g_rand_int_range(random, 0, count)];
}

/* Two people speak: by name, by a pronoun, and without a frame. A third speaker has no name. */
static IqDocument *interview(GRand *random, int number)
{
    const char *const first[] = {"B", "F", "K"}, *const second[] = {"M", "S", "W"};
    const char *a = pick(random, first, 3), *b = pick(random, second, 3);
    bool is_first = g_rand_boolean(random);
    g_autofree char *name = g_strdup_printf("%d", number);
    g_autofree char *words = g_strdup_printf(
        "%s und %s . %s sagte das . Er sagte das . das sei . Die Polizei sagte das .", a, b,
        is_first ? a : b);
    IqDocument *document =
        test_document(name, words,
                      "Direct quote=6-7 speaker=4-5; Direct quote=10-11 speaker=8-9; "
                      "Direct quote=12-14; Direct quote=18-19 speaker=15-17");
    test_add_entity(document, a, IQ_PERSON, IQ_NO_GENDER, is_first ? "0-1,4-5" : "0-1");
    test_add_entity(document, b, IQ_PERSON, IQ_NO_GENDER, is_first ? "2-3" : "2-3,4-5");
    const char *who = is_first ? a : b;
    test_name_speakers(
        document,
        test_keep(g_strdup_printf("%s/person;%s/person;%s/person;/organisation", who, who, who)));
    document->annotated = true;
    return document;
}

static void write_corpus(const char *path, int seed, int count)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(GPtrArray) corpus = iq_corpus_new();
    for (int d = 0; d < count; d++)
        g_ptr_array_add(corpus, interview(random, 100 * seed + d));
    OK(iq_corpus_save(corpus, NULL, path, ERROR));
}

static GPtrArray *predict_dev(const char *name, int device)
{
    g_autoptr(IqModel) model = OK(iq_model_load(name, device, ERROR));
    g_autoptr(GPtrArray) dev = OK(iq_corpus_load("dev.jsonl", ERROR));
    return OK(iq_model_predict(model, dev, NULL, ERROR));
}

static const char *spell_all(const char *model, int device, bool names)
{
    g_autoptr(GPtrArray) predicted = predict_dev(model, device);
    GString *text = g_string_new(NULL);
    for (int d = 0; d < iq_len(predicted); d++) {
        const IqDocument *document = predicted->pdata[d];
        g_string_append_printf(
            text, "%s\n", names ? test_spell_names(document) : test_spell_groups(document->groups));
        for (int g = 0; !names && g < iq_len(document->groups); g++)
            g_string_append_printf(text, "%a\n",
                                   ((const IqGroup *)document->groups->pdata[g])->confidence);
    }
    return test_keep(g_string_free(text, FALSE));
}

static double dev_score(const char *run, const char *key)
{
    return test_number(test_read(test_keep(g_build_filename(run, "scores.json", NULL))), key);
}

#define SMALL                                                                                      \
    "spans.width=32 names.width=16 train.epochs=15 train.average=0 train.learning_rate=1e-2 "
#define NAMED "data.train=train.jsonl data.dev=dev.jsonl "

TEST(names_are_learned_with_the_quotations_and_both_back_ends_agree)
{
    write_corpus("train.jsonl", 1, 24);
    write_corpus("dev.jsonl", 2, 8);
    test_tiny_run("spans");
    OK(train(SMALL NAMED "names.heads=2", false));
    CHECK_CONTAINS(test_messages(), "names F1");
    CHECK_CONTAINS(test_read("run/results.md"),
                   "| dev      |                100.0 |         0.0 |");
    CHECK(dev_score("run", "dev.names.right.f1.value") == 1);
    CHECK(dev_score("run", "dev.names.mentions.f1.value") == 1);
    CHECK(dev_score("run", "dev.names.kind.value") == 1);
    const char *names = spell_all("run", AT_ENGINE, true);
    CHECK_CONTAINS(names, "/person/male;/organisation/ |");
    CHECK_TEXT(spell_all("run", AT_CPU, true), names);

    /* A corpus without names leaves their heads alone. */
    const char *tune = test_write(
        "tune.json",
        test_json(
            "{'model': 'run', 'inherit': true, 'output': 'tuned', 'data': {'train': '" EXAMPLES(
                "dev") "'}}"));
    OK(train_with(
        tune,
        "train.epochs=1 train.weight_decay=1 train.learning_rate=0.01 encoder.frozen_layers=2",
        false));
    CHECK_CONTAINS(test_messages(), "the model's heads for them stay as they are");
    const char *trained =
        g_file_test("tuned/rejected", G_FILE_TEST_EXISTS) ? "tuned/rejected" : "tuned/model";
    g_autoptr(IqWeights) before = OK(iq_weights_load("run/model", ERROR));
    g_autoptr(IqWeights) after = OK(iq_weights_load(trained, ERROR));
    const IqStoredTensor *old = iq_weights_find(before, "names.1.tags.weight"),
                         *kept = iq_weights_find(after, "names.1.tags.weight");
    REQUIRE(old && kept);
    CHECK(memcmp(old->data, kept->data, old->extent * sizeof(float)) == 0);
    FAILS(train_with(tune, "output=wider names.width=32", false), "\"names.width\" must be 16");
}

TEST(names_alone_leave_every_quotation_as_it_was)
{
    write_corpus("train.jsonl", 1, 24);
    write_corpus("dev.jsonl", 2, 8);
    test_tiny_run("spans");
    FAILS(train(SMALL NAMED "data.teaches=names", false), "no corpus teaches quotations");
    FAILS(train(SMALL "data.train=" EXAMPLES("dev") " data.teaches=names", false),
          "there is no name to learn from");
    OK(train(SMALL NAMED "data.teaches=quotations", false));
    CHECK(!strstr(test_read("run/model/inquit.json"), "\"names\":\ttrue"));

    const char *tune =
        test_write("tune.json", test_json("{'model': 'run', 'inherit': true, 'output': 'named'}"));
    OK(train_with(tune, SMALL NAMED "data.teaches=names train.batch_size=4", false));
    CHECK_CONTAINS(test_read("named/model/inquit.json"), "\"names\":\ttrue");
    CHECK(dev_score("named", "dev.names.right.f1.value") == 1);
    CHECK_TEXT(spell_all("named", AT_ENGINE, false), spell_all("run", AT_ENGINE, false));
}

TEST(a_method_without_names_says_so)
{
    write_corpus("train.jsonl", 1, 4);
    write_corpus("dev.jsonl", 2, 2);
    test_tiny_run("tagger");
    OK(train(NAMED "train.epochs=1", false));
    CHECK_CONTAINS(test_warnings(), "the method tagger learns no names");
    FAILS(train(NAMED "output=other data.teaches=names", false), "only the method spans learns");
}
