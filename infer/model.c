#include "infer/model.h"

#include "data/corpus.h"
#include "model/hub.h"

static bool build_network(IqModel *model, const char *folder, bool pretrained, int device,
                          GError **error)
{
    bool narrow = device != AT_CPU && model->manifest.settings.precision == IQ_PRECISION_BF16;
    model->pass = (IqPass){.device = device, .type = narrow ? AT_BFLOAT16 : AT_FLOAT32};
    model->parameters = iq_parameters_new(device);
    g_autofree char *path = g_build_filename(folder, "config.json", NULL);
    g_autoptr(cJSON) config = iq_json_load_object(path, error);
    g_autoptr(IqWeights) weights = config && pretrained ? iq_weights_load(folder, error) : NULL;
    if (!config || (pretrained && !weights))
        return false;
    IqLoader loader = {.parameters = model->parameters, .weights = weights, .config_path = path};
    return model->manifest.method->build(model, config, &loader, error);
}

IqModel *iq_model_new(const char *name, IqManifest manifest, bool pretrained, int device,
                      GError **error)
{
    g_autoptr(IqModel) model = g_new0(IqModel, 1);
    model->manifest = manifest;
    g_autoptr(IqModelFiles) files = iq_model_files_find(name, pretrained, error);
    g_auto(IqManifest) earlier = {0};
    if (!files || !(model->tokenizer = iq_tokenizer_load(files->folder, error)) ||
        !iq_manifest_load(&earlier, files->folder, model->tokenizer, error))
        return NULL;
    if (earlier.scheme)
        iq_scheme_inherit_tags(manifest.scheme, earlier.scheme);
    return build_network(model, files->folder, pretrained, device, error) ? g_steal_pointer(&model)
                                                                          : NULL;
}

IqModel *iq_model_load(const char *name, int device, GError **error)
{
    g_autoptr(IqModel) model = g_new0(IqModel, 1);
    g_autoptr(IqModelFiles) files = iq_model_files_find(name, true, error);
    if (!files || !(model->tokenizer = iq_tokenizer_load(files->folder, error)) ||
        !iq_manifest_load(&model->manifest, files->folder, model->tokenizer, error))
        return NULL;
    if (!model->manifest.method) {
        iq_fail_input(error,
                      "model \"%s\" has no inquit.json: it must be trained first, with "
                      "`inquit train`",
                      name);
        return NULL;
    }
    return build_network(model, files->folder, true, device, error) ? g_steal_pointer(&model)
                                                                    : NULL;
}

bool iq_model_save(const IqModel *model, const char *folder, GError **error)
{
    g_autofree char *weights = g_build_filename(folder, iq_weight_formats[0].whole, NULL);
    return iq_parameters_save(model->parameters, NULL, weights, error) &&
           iq_json_save(model->manifest.method->network_config(model), folder, "config.json",
                        error) &&
           iq_tokenizer_save(model->tokenizer, folder, error) &&
           iq_manifest_save(&model->manifest, folder, error);
}

void iq_model_free(IqModel *model)
{
    if (!model)
        return;
    if (model->state)
        model->manifest.method->free(model->state);
    iq_parameters_free(model->parameters);
    iq_tokenizer_free(model->tokenizer);
    iq_manifest_clear(&model->manifest);
    g_free(model);
}

GPtrArray *iq_model_encode(const IqModel *model, const GPtrArray *corpus, IqPurpose purpose,
                           GError **error)
{
    NO_GRAD;
    for (int d = 0; d < iq_len(corpus); d++)
        if (!iq_document_require_text(corpus->pdata[d], error))
            return NULL;
    g_autoptr(GPtrArray) examples = iq_examples_new();
    bool ok = model->manifest.method->encode(model, corpus, purpose, examples, error);
    return ok ? g_steal_pointer(&examples) : NULL;
}

GPtrArray *iq_model_predict(const IqModel *model, const GPtrArray *corpus,
                            const GPtrArray *examples, GError **error)
{
    NO_GRAD;
    g_autoptr(GPtrArray) own = NULL;
    if (!examples && !(examples = own = iq_model_encode(model, corpus, IQ_FOR_PREDICTION, error)))
        return NULL;
    g_autoptr(GPtrArray) predicted = iq_corpus_new();
    for (int d = 0; d < iq_len(corpus); d++)
        g_ptr_array_add(predicted, iq_document_copy_text(corpus->pdata[d]));
    bool ok = model->manifest.method->predict(model, examples, predicted, error);
    return ok ? g_steal_pointer(&predicted) : NULL;
}
