#include "tests/train/support.h"

static double learn(const char *method, const char *assignments, const char *score)
{
    test_tiny_run(method);
    OK(train(assignments, false));
    return test_number(test_read("run/scores.json"), score);
}

/* A T5 model needs far fewer steps for a third of the examples. */
static double learn_a_third(const char *method, const char *assignment)
{
    RUN("head -n 8 " EXAMPLES("train") " > third.jsonl");
    g_autofree char *keys =
        g_strconcat("data.train=third.jsonl data.dev=third.jsonl ", assignment, NULL);
    return learn(method, g_strchomp(keys), "dev.joint.f1");
}

static void check_both_decoders_find_the_same_groups_in_any_batch(const char *path)
{
    g_autoptr(IqModel) model = OK(iq_model_load("run", AT_CPU, ERROR));
    g_autoptr(GPtrArray) corpus = OK(iq_corpus_load(path, ERROR));
    g_autoptr(GPtrArray) expected = OK(iq_model_predict(model, corpus, NULL, ERROR));
    for (IqEngine engine = IQ_ENGINE_FAST; engine <= IQ_ENGINE_PLAIN; engine++)
        for (int pieces = 1; pieces <= 10000; pieces *= 100) {
            model->manifest.settings.decode.engine = engine;
            model->manifest.settings.decode.batch_pieces = pieces;
            g_autoptr(GPtrArray) found = OK(iq_model_predict(model, corpus, NULL, ERROR));
            for (int d = 0; d < iq_len(corpus); d++)
                CHECK_TEXT(test_spell_groups(((IqDocument *)found->pdata[d])->groups),
                           test_spell_groups(((IqDocument *)expected->pdata[d])->groups));
        }
}

static void check_a_shrunk_model_is_smaller_and_predicts_alike(void)
{
    RUN("inquit shrink -m run/model -o int8 " EXAMPLES("train"));
    RUN("head -n 3 %s > few.jsonl; inquit shrink -m run/model -o few --weights fp32 few.jsonl",
        EXAMPLES("train"));
    CHECK(test_model_size("int8") < 0.45 * test_model_size("run/model") &&
          test_model_size("few") < 0.95 * test_model_size("run/model"));
    CHECK_NEAR(test_joint_f1("int8"), test_joint_f1("run/model"), 0.02);
    CHECK_TEXT(RUN("inquit predict -m few few.jsonl"),
               RUN("inquit predict -m run/model few.jsonl"));
    CHECK(test_count(RUN("inquit predict -m few " EXAMPLES("test")), "\n") == 6);
    REFUSED(1, "already exists", "inquit shrink -m run/model -o few");
}

TEST(partial_learns_the_examples)
{
    CHECK_BETWEEN(learn("partial", "", "dev.joint.f1"), 0.95, 1);
    check_both_decoders_find_the_same_groups_in_any_batch(EXAMPLES("train"));
    check_a_shrunk_model_is_smaller_and_predicts_alike();
}

TEST(partial_learns_the_examples_with_the_full_softmax)
{
    CHECK_BETWEEN(learn_a_third("partial", "softmax=full"), 0.95, 1);
    check_both_decoders_find_the_same_groups_in_any_batch("third.jsonl");
}

TEST(copy_learns_the_examples)
{
    CHECK_BETWEEN(learn_a_third("copy", ""), 0.95, 1);
    check_both_decoders_find_the_same_groups_in_any_batch("third.jsonl");
}

TEST(spans_learns_the_examples)
{
    CHECK_BETWEEN(learn("spans", "spans.heads=2 encoder.frozen_layers=1", "dev.joint.f1"), 0.95, 1);
    CHECK_BETWEEN(test_number(test_read("run/scores.json"), "dev.type.f1"), 0.95, 1);
    check_a_shrunk_model_is_smaller_and_predicts_alike();
}

TEST(tagger_learns_the_examples)
{
    CHECK_BETWEEN(learn("tagger", "encoder.train_embeddings=true", "dev.tokens.f1"), 0.95, 1);
}

TEST(a_tagger_reads_its_features)
{
    static const char *const features[] = {"lemmas", "pos", "non_finite_verb"};
    test_tiny_run("tagger");
    for (size_t i = 0; i < G_N_ELEMENTS(features); i++) {
        /* The two differ in nothing but the feature. */
        test_write("x.jsonl", test_json(test_keep(g_strdup_printf(
                                  "{'tokens': ['a', 'a'], 'labels': [1, 0], '%s': ['x', "
                                  "0]}\n{'tokens': ['a', 'a'], 'labels': [0, 1], '%s': [0, 'x']}",
                                  features[i], features[i]))));
        const char *keys = test_keep(
            g_strdup_printf("data.train=x.jsonl data.dev=x.jsonl tagger.%s=true", features[i]));
        FAILS(train(strrchr(keys, ' ') + 1, false), "must list a value for each");
        OK(train(keys, false));
        CHECK(test_number(test_read("run/scores.json"), "dev.tokens.accuracy") == 1);
        iq_remove_tree("run");
    }
}

TEST(a_resumed_run_ends_as_an_unbroken_one)
{
    for (const char *const *method = (const char *[]){"partial", "spans", NULL}; *method;
         method++) {
        const char *keys =
            "train.epochs=3 train.dropout=0.2 train.evaluate_every=1 decode.length_limit=0";
        test_tiny_run(*method);
        OK(train(keys, false));
        RUN("mv run unbroken");
        steps_left = 4;
        FAILS(train(keys, false), "stopped after step 4");
        FAILS(train(keys, false), "--resume");
        FAILS(train("train.epochs=4", true), "it ran with \"train.epochs\" 3, not 4");
        steps_left = 8;
        FAILS(train(keys, true), "stopped after step 12");
        OK(train(keys, true));
        CHECK(test_same_files("run/model/model.safetensors", "unbroken/model/model.safetensors"));
        CHECK(test_count(test_read("run/log.jsonl"), "\n") == 18 + 3);
        RUN("rm -r run unbroken tiny");
    }
}

static double last_loss(const char *assignments)
{
    OK(train(test_keep(g_strconcat("train.epochs=2 data.dev=null ", assignments, NULL)), false));
    return test_number(RUN("tail -n 1 run/log.jsonl && rm -r run"), "loss");
}

TEST(accumulating_and_checkpointing_change_no_loss)
{
    for (const char *const *method = (const char *[]){"partial", "spans", NULL}; *method;
         method++) {
        test_tiny_run(*method);
        double plain = last_loss("encoder.frozen_layers=0");
        CHECK_NEAR(last_loss("encoder.frozen_layers=0 train.batch_pieces=1") / plain, 1, 1e-3);
        const char *dropout = "encoder.frozen_layers=0 train.dropout=0.2 train.encoder_dropout=0.2";
        double dropped = last_loss(dropout);
        CHECK(dropped != plain);
        CHECK_NEAR(
            last_loss(test_keep(g_strconcat(dropout, " train.gradient_checkpointing=true", NULL))) /
                dropped,
            1, 1e-4);
        iq_remove_tree("tiny");
    }
}

TEST(a_cpu_trains_in_bfloat16_only_when_told_to)
{
    for (const char *const *method = (const char *[]){"partial", "spans", NULL}; *method;
         method++) {
        test_tiny_run(*method);
        double wide = last_loss("encoder.frozen_layers=0 train.precision=fp32");
        double narrow = last_loss("encoder.frozen_layers=0 train.precision=bf16");
        CHECK(last_loss("encoder.frozen_layers=0") == wide);
        CHECK((narrow != wide) == atc_inspect_device(AT_CPU).has_bfloat16);
        CHECK_NEAR(narrow / wide, 1, 0.05);
        iq_remove_tree("tiny");
    }
}

TEST(training_shrinks_its_passes_until_they_fit)
{
    test_tiny_run("partial");
    double expected = last_loss("train.batch_size=24");
    atc_limit_cpu_tensors(220000);
    CHECK_NEAR(last_loss("train.batch_size=24") / expected, 1, 1e-4);
    CHECK_CONTAINS(test_messages(), "out of memory; going on with \"train.batch_pieces\"");
    RUN("printf '{\"tokens\": [%%s], \"labels\": [%%s]}' $(seq -s, -f '\"%%g\"' 200) $(yes 1 | "
        "head -n 200 | paste -sd,) > long.jsonl");
    FAILS(train("data.train=long.jsonl data.dev=null", false), "one example does not fit");
    CHECK_CONTAINS(test_messages(), "gradient checkpointing");
    atc_limit_cpu_tensors(0);
}

TEST(a_run_stops_early_and_keeps_its_best_model)
{
    test_tiny_run("tagger");
    OK(train("data.dev=" EXAMPLES("dev") " train.evaluate_every=1 train.patience=3", false));
    double best = test_number(test_read("run/scores.json"), "best_step");
    CHECK(test_number(RUN("tail -n 1 run/log.jsonl"), "step") == best + 3 * 6);
    const char *record = RUN("grep '^{\"step\":%d,.*\"dev\"' run/log.jsonl", (int)best);
    CHECK_NEAR(test_number(test_read("run/scores.json"), "dev.tokens.pr_auc"),
               test_number(record, "dev.tokens.pr_auc"), 1e-9);
}

TEST(frozen_output_is_cached_for_other_heads_but_not_for_other_weights)
{
    test_tiny_run("spans");
    double first = last_loss("cache=cache");
    const char *files = RUN("ls -i cache");
    CHECK(last_loss("cache=cache") == first);
    last_loss("cache=cache spans.width=8 train.learning_rate=0.1");
    CHECK_TEXT(RUN("ls -i cache"), files);
    RUN("printf damage | dd of=$(echo cache/*) bs=1 seek=60000 conv=notrunc");
    CHECK(last_loss("cache=cache") == first);
    CHECK_CONTAINS(test_warnings(), "is damaged");
    last_loss("cache=cache train.seed=1");
    last_loss("cache=cache encoder.layers=1");
    last_loss("cache=cache encoder.window=32");
    CHECK(test_count(RUN("ls cache"), ".h5") == 4);
}

TEST(settings_that_contradict_the_model_are_refused)
{
    test_tiny_run("spans");
    FAILS(train("encoder.layers=3", false), "\"encoder.layers\" is 3, but the model has 2");
    FAILS(train("encoder.layers=1 encoder.frozen_layers=2", false), "only 1 layers are kept");
    FAILS(train("encoder.train_embeddings=true", false), "needs \"encoder.frozen_layers\" 0");
    FAILS(train("encoder.quotation_marks=x", false), "two characters");
    FAILS(train("method=copy", false), "needs the model type t5");
    FAILS(train("scheme={\"types\":[\"Direct\"]}", false), "is not in the label scheme");
    CHECK(!iq_file_exists(".", "run"));
}
