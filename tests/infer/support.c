#include "tests/infer/support.h"

IqModel *random_model_on(const char *method, const char *settings, int device)
{
    IqManifest manifest = {iq_method_find(method), test_scheme(),
                           .inventory = cJSON_Parse("{\"slots\": 2}")};
    IqKeyBinding bindings[] = {{iq_settings_keys, &manifest.settings}, {NULL}};
    g_autoptr(cJSON) json = cJSON_Parse(test_json(settings));
    iq_keys_set_defaults(bindings);
    OK(iq_keys_read(bindings, json, ERROR));
    atc_seed(1);
    const char *folder = manifest.method->precompute ? test_tiny_bert("bert") : test_tiny_t5("t5");
    return OK(iq_model_new(folder, manifest, false, device, ERROR));
}

IqModel *random_model(const char *method, const char *settings)
{
    return random_model_on(method, settings, AT_CPU);
}

GPtrArray *random_corpus(int documents, int longest)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(9);
    GPtrArray *corpus = iq_corpus_new();
    for (int d = 0; d < documents; d++)
        g_ptr_array_add(corpus, test_random_document(random, d * longest / (documents - 1), 0, 1));
    return corpus;
}

const char *predict(const IqModel *model, const GPtrArray *corpus)
{
    g_autoptr(GPtrArray) predicted = OK(iq_model_predict(model, corpus, NULL, ERROR));
    GString *text = g_string_new(NULL);
    for (int d = 0; d < iq_len(predicted); d++) {
        const IqDocument *document = predicted->pdata[d];
        for (int g = 0; g < iq_len(document->groups); g++)
            CHECK(iq_group_extent(document->groups->pdata[g]).end <= iq_len(document->tokens));
        g_string_append_printf(text, "%s\n", test_spell_groups(document->groups));
    }
    return test_keep(g_string_free(text, FALSE));
}
