#include "infer/encoder/spans/spans.h"
#include "infer/seq2seq/seq2seq.h"
#include "tests/infer/support.h"

#include <math.h>

static void fill(IqModel *model, const char *suffix, double value)
{
    SCOPE(s);
    for (int i = 0; i < iq_len(model->parameters->list); i++)
        if (g_str_has_suffix(iq_parameter_at(model->parameters, i)->name, suffix))
            at_copy(iq_parameter_at(model->parameters, i)->value,
                    atg_full(s, DIMS(1), value, AT_FLOAT32, AT_CPU));
}

TEST(prediction_shrinks_its_batches_until_they_fit)
{
    g_autoptr(GPtrArray) corpus = random_corpus(30, 40);
    for (const char *const *method = (const char *[]){"partial", "tagger", NULL}; *method;
         method++) {
        /* One beam, since several of a random model can tie but for rounding. */
        g_autoptr(IqModel) model = random_model(
            *method, "{'decode': {'length_limit': 0.3, 'engine': 'plain', 'beams': 1}}");
        const char *expected = predict(model, corpus);
        atc_limit_cpu_tensors(g_str_equal(*method, "tagger") ? 60000 : 300000);
        CHECK_TEXT(predict(model, corpus), expected);
        CHECK_CONTAINS(test_messages(), "out of memory");
        atc_limit_cpu_tensors(1000);
        FAILS(iq_model_predict(model, corpus, NULL, ERROR), "one window does not fit");
        atc_limit_cpu_tensors(0);
    }
}

TEST(decoding_ends_even_with_weights_that_are_no_numbers)
{
    g_autoptr(GPtrArray) corpus = random_corpus(3, 20);
    g_autoptr(IqModel) model = random_model("partial", "{}");
    fill(model, "weight", NAN);
    CHECK(g_str_has_suffix(predict(model, corpus), "\n"));
}

TEST(the_authors_layout_loads_and_predicts)
{
    static const char *const tags[] = {"cue",    "quote",    "frame", "addr",   "speaker", "m",
                                       "direct", "indirect", "frin",  "infrin", "reported"};
    g_autoptr(IqTokenizer) tokenizer = OK(iq_tokenizer_load(test_tiny_t5("authors"), ERROR));
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(tags); i++)
        iq_tokenizer_add(tokenizer,
                         test_keep(g_strdup_printf("<%s%s>", i % 2 ? "/" : "", tags[i / 2])));
    for (const char *const *token = (const char *[]){"<copy>", "<sentence>", "</sentence>", NULL};
         *token; token++)
        iq_tokenizer_add(tokenizer, *token);
    g_autoptr(cJSON) added = cJSON_CreateObject();
    for (int id = tokenizer->first_added; id < iq_len(tokenizer->pieces); id++)
        cJSON_AddNumberToObject(added, tokenizer->pieces->pdata[id], id);
    OK(iq_json_save(added, "authors", "added_tokens.json", ERROR));

    g_autoptr(cJSON) config = OK(iq_json_load("authors/config.json", ERROR));
    g_autoptr(IqParameters) parameters = iq_parameters_new(AT_CPU);
    atc_seed(1);
    g_autoptr(IqT5) t5 =
        OK(iq_t5_new(config, &(IqLoader){parameters}, iq_len(tokenizer->pieces), ERROR));
    OK(iq_json_save(iq_t5_config(t5), "authors", "config.json", ERROR));
    OK(iq_parameters_save(parameters, NULL, "authors/model.safetensors", ERROR));

    g_autoptr(IqModel) model = OK(iq_model_load("authors", AT_CPU, ERROR));
    const IqLinearizer *linearizer = ((const IqSeq2seq *)model->state)->linearizer;
    int addressee = iq_linearizer_find_label(linearizer, g_intern_string("addressee"), false);
    CHECK(model->manifest.method == &iq_method_partial && iq_seq2seq_is_full(model));
    CHECK(model->tokenizer->pieces->len == tokenizer->pieces->len);
    CHECK(iq_linearizer_tag(linearizer, addressee)->open == tokenizer->first_added + 6);
    g_autoptr(GPtrArray) corpus = random_corpus(4, 30);
    CHECK_CONTAINS(predict(model, corpus), "quote=");
}

static void check_section(const IqModel *model, const IqDocument *document,
                          const IqExample *example)
{
    const GArray *lengths = example->fields[IQ_WINDOW_LENGTHS];
    const IqWord *words = iq_example_words(example);
    for (int w = 0; w < iq_len(lengths); w++)
        CHECK(iq_ints(lengths)[w] <= model->manifest.settings.encoder.window);
    CHECK(iq_example_word_count(example) == iq_range_size(example->tokens));
    for (int w = 0; w < iq_example_word_count(example); w++) {
        int piece = iq_ints(example->fields[IQ_PIECES])[words[w].first];
        CHECK_TEXT(model->tokenizer->pieces->pdata[piece],
                   iq_document_token(document, example->tokens.begin + w)->text);
    }
}

TEST(each_word_finds_its_piece_in_windows_of_any_length)
{
    g_autoptr(IqModel) model =
        random_model("spans", "{'encoder': {'window': 32}, 'decode': {'window': 100}}");
    g_autoptr(GPtrArray) corpus = random_corpus(260, 259);
    g_autoptr(GPtrArray) examples = OK(iq_model_encode(model, corpus, IQ_FOR_PREDICTION, ERROR));
    int covered[260] = {0};
    for (int i = 0; i < iq_len(examples); i++) {
        const IqExample *example = examples->pdata[i];
        CHECK(example->tokens.begin <= covered[example->document] && example->weight <= 100);
        covered[example->document] = example->tokens.end;
        check_section(model, corpus->pdata[example->document], example);
    }
    for (int d = 0; d < iq_len(corpus); d++)
        CHECK(covered[d] == d);
}

TEST(no_quote_is_cut_short_by_a_reach_or_a_section)
{
    g_autoptr(IqModel) model =
        random_model("spans", "{'spans': {'width': 2}, 'decode': {'window': 400}}");
    fill(model, "starts.bias", 20);
    fill(model, "membership.bias", 20);
    g_autoptr(GPtrArray) corpus = random_corpus(2, 600);
    const char *groups = predict(model, corpus);
    g_auto(GStrv) parts = g_strsplit(groups, "quote=0-600 cue=0-600 speaker=0-600", -1);
    CHECK(g_strv_length(parts) == 3 && !strstr(strchr(groups, ';') + 1, ";"));
}

TEST(a_sure_quote_inside_a_slightly_longer_one_stays_a_group_of_its_own)
{
    g_autoptr(IqGroup) outer = iq_group_new("Indirect", NULL), inner = iq_group_new("Direct", NULL);
    iq_group_add(outer, IQ_QUOTE, (IqRange){0, 30});
    iq_group_add(inner, IQ_QUOTE, (IqRange){3, 30});
    outer->confidence = inner->confidence = 0.9;
    CHECK(!spans_are_one_group(outer, inner));
    outer->confidence = inner->confidence = 0.4;
    CHECK(spans_are_one_group(outer, inner));
}

TEST(a_tagger_scores_every_word_but_hidden_punctuation)
{
    g_autoptr(IqModel) model =
        random_model("tagger", "{'tagger': {'punctuation': false}, 'decode': {'window': 32}}");
    fill(model, "classifier.bias", 20);
    g_autoptr(GPtrArray) corpus = random_corpus(2, 200);
    g_autoptr(GPtrArray) predicted = OK(iq_model_predict(model, corpus, NULL, ERROR));
    const IqDocument *document = predicted->pdata[1];
    for (int t = 0; t < 200; t++)
        CHECK(!isnan(iq_floats(document->token_scores)[t]) ==
              !g_str_equal(iq_document_token(document, t)->text, "."));
    CHECK(document->groups->len == 1);
}
