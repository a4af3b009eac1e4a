#include "infer/model.h"

#include "data/corpus.h"
#include "model/device.h"
#include "model/engine_weights.h"

static bool choose_pass(IqModel *model, int device, GError **error)
{
    const IqMethod *method = model->manifest.method;
    if (device == AT_ENGINE && !method->runs_on_engine)
        device = AT_CPU;
    g_autofree char *what = g_strdup_printf("the method %s", method->name);
    if ((device != AT_ENGINE && !iq_need_libtorch(what, error)) ||
        !iq_device_open(device, &model->has_bfloat16, error))
        return false;
    bool narrow = device >= 0 && model->has_bfloat16 &&
                  model->manifest.settings.precision != IQ_PRECISION_FP32;
    model->pass = (IqPass){.device = device, .type = narrow ? AT_BFLOAT16 : AT_FLOAT32};
    return true;
}

/* A CPU that trains runs frozen layers on the engine too. */
static char *packed_folder(const IqModel *model, const IqModelFiles *files,
                           const IqWeights *weights)
{
    bool may_pack =
        weights && model->manifest.method->runs_on_engine && model->pass.device <= AT_CPU;
    return may_pack && files->is_published ? iq_packed_folder(weights) : NULL;
}

/* Each of the files may be NULL, for random weights. */
static bool build(IqModel *model, const IqSource *source, const IqModelFiles *network_files,
                  const IqModelFiles *head_files, int device, GError **error)
{
    if (!choose_pass(model, device, error))
        return false;
    model->parameters = iq_parameters_new(model->pass.device);
    model->pinned = network_files ? g_strdup(network_files->pinned) : NULL;
    g_autofree char *path =
        g_build_filename(iq_source_network(source)->folder, "config.json", NULL);
    g_autoptr(IqWeights) network = NULL;
    g_autoptr(IqWeights) own_head = NULL;
    if ((network_files && !(network = iq_weights_load(network_files->folder, error))) ||
        (head_files && head_files != network_files &&
         !(own_head = iq_weights_load(head_files->folder, error))))
        return false;
    const IqWeights *head = head_files == network_files ? network : own_head;
    g_autofree char *network_packed = packed_folder(model, network_files, network);
    g_autofree char *head_packed = packed_folder(model, head_files, own_head);
    IqBuild from = {source->config,
                    {model->parameters, network, path, network_packed},
                    {model->parameters, head, path, own_head ? head_packed : network_packed},
                    head_files ? IQ_FOR_PREDICTION : IQ_FOR_TRAINING};
    return model->manifest.method->build(model, &from, error);
}

static bool network_is_frozen(const IqModel *model)
{
    bool some_frozen = false;
    for (int i = 0; i < iq_len(model->parameters->list); i++) {
        IqLearning learning = iq_parameter_at(model->parameters, i)->learning;
        if (learning == IQ_LEARNS_SLOWLY)
            return false;
        some_frozen |= learning == IQ_FROZEN;
    }
    return some_frozen;
}

IqModel *iq_model_new(const char *name, IqManifest manifest, bool pretrained, int device,
                      GError **error)
{
    g_autoptr(IqModel) model = g_new0(IqModel, 1);
    model->manifest = manifest;
    g_auto(IqSource) source = {0};
    if (!iq_source_open(&source, name, false, error) ||
        (pretrained && !iq_source_fetch_weights(&source, manifest.method, error)))
        return NULL;
    model->tokenizer = g_steal_pointer(&source.tokenizer);
    if (source.manifest.scheme)
        iq_scheme_inherit_tags(manifest.scheme, source.manifest.scheme);
    if (!build(model, &source, pretrained ? iq_source_network(&source) : NULL, NULL, device, error))
        return NULL;
    model->manifest.encoder = network_is_frozen(model) ? g_strdup(model->pinned) : NULL;
    return g_steal_pointer(&model);
}

IqModel *iq_model_from_source(IqSource *source, int device, GError **error)
{
    g_autoptr(IqModel) model = g_new0(IqModel, 1);
    model->manifest = source->manifest;
    source->manifest = (IqManifest){0};
    model->tokenizer = g_steal_pointer(&source->tokenizer);
    model->folder = g_strdup(source->own->folder);
    model->encoder_folder = source->encoder ? g_strdup(source->encoder->folder) : NULL;
    bool ok = build(model, source, iq_source_network(source), source->own, device, error);
    return ok ? g_steal_pointer(&model) : NULL;
}

IqModel *iq_model_load(const char *name, int device, GError **error)
{
    g_auto(IqSource) source = {0};
    bool ok = iq_source_open(&source, name, false, error) &&
              (source.manifest.method ||
               iq_fail_input(
                   error,
                   "model \"%s\" has no inquit.json: it must be trained first, with `inquit train`",
                   name)) &&
              iq_source_fetch_weights(&source, source.manifest.method, error);
    return ok ? iq_model_from_source(&source, device, error) : NULL;
}

/* cJSON prints 1.0 as 1, which Transformers refuses where it expects a float. */
bool iq_network_config_save(const cJSON *config, const char *folder, GError **error)
{
    g_autoptr(cJSON) copy = cJSON_Duplicate(config, true);
    const cJSON *member;
    cJSON_ArrayForEach (member, config) {
        if (!cJSON_IsNumber(member) || member->valuedouble != member->valueint ||
            !g_regex_match_simple("dropout|_(factor|range|eps|epsilon|penalty)$", member->string, 0,
                                  0))
            continue;
        g_autofree char *text = g_strdup_printf("%d.0", member->valueint);
        iq_json_set(copy, member->string, cJSON_CreateRaw(text));
    }
    return iq_json_save(copy, folder, "config.json", error);
}

bool iq_model_save(const IqModel *model, const char *folder, GError **error)
{
    bool whole = !model->manifest.encoder;
    g_autoptr(IqParameters) stored = iq_parameters_new(model->parameters->device);
    for (int i = 0; i < iq_len(model->parameters->list); i++) {
        const IqParameter *parameter = iq_parameter_at(model->parameters, i);
        if (whole || parameter->learning != IQ_FROZEN)
            iq_parameters_share(stored, parameter->name, parameter->value);
    }
    g_autofree char *weights = g_build_filename(folder, iq_weight_formats[0].whole, NULL);
    return iq_parameters_save(stored, NULL, weights, error) &&
           iq_network_config_save(model->manifest.method->network_config(model), folder, error) &&
           (!whole || iq_tokenizer_save(model->tokenizer, NULL, folder, error)) &&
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
    g_free(model->folder);
    g_free(model->encoder_folder);
    g_free(model->pinned);
    g_free(model);
}

bool iq_model_check(const IqModel *model, const IqDocument *document, GError **error)
{
    const IqMethod *method = model->manifest.method;
    return iq_document_require_text(document, error) &&
           (!method->check || method->check(model, document, error));
}

GPtrArray *iq_model_encode(const IqModel *model, const GPtrArray *corpus, IqPurpose purpose,
                           GError **error)
{
    NO_GRAD;
    for (int d = 0; d < iq_len(corpus); d++)
        if (!iq_model_check(model, corpus->pdata[d], error))
            return NULL;
    g_autoptr(GPtrArray) examples = iq_examples_new();
    bool ok = model->manifest.method->encode(model, corpus, purpose, examples, error);
    return ok ? g_steal_pointer(&examples) : NULL;
}

/* `model` is a shallow copy. Returns whether it is worth another try after this error. */
static bool shrink_batches(IqModel *model, const GPtrArray *examples, GError **error)
{
    int *pieces = &model->manifest.settings.decode.batch_pieces, shortest = G_MAXINT;
    for (int i = 0; i < iq_len(examples); i++)
        shortest = MIN(shortest, ((const IqExample *)examples->pdata[i])->length);
    if (!g_error_matches(*error, IQ_ERROR, IQ_ERROR_MEMORY) || model->pass.device == AT_ENGINE)
        return false;
    if (*pieces / 2 < MAX(shortest, 1))
        return iq_fail_at(error, "one window does not fit the device; lower \"decode.window\": ");
    g_clear_error(error);
    *pieces /= 2;
    g_message("the device is out of memory; going on with \"decode.batch_pieces\" %d", *pieces);
    return true;
}

bool iq_model_precompute(const IqModel *model, const GPtrArray *examples, GError **error)
{
    IqModel smaller = *model;
    const IqMethod *method = model->manifest.method;
    while (method->precompute && !method->precompute(&smaller, examples, error))
        if (!shrink_batches(&smaller, examples, error))
            return false;
    return true;
}

GPtrArray *iq_model_predict(const IqModel *model, const GPtrArray *corpus,
                            const GPtrArray *examples, GError **error)
{
    NO_GRAD;
    g_autoptr(GPtrArray) own =
        examples ? NULL : iq_model_encode(model, corpus, IQ_FOR_PREDICTION, error);
    if (!examples && !(examples = own))
        return NULL;
    g_autoptr(GPtrArray) predicted = iq_corpus_new();
    for (int d = 0; d < iq_len(corpus); d++)
        g_ptr_array_add(predicted, iq_document_copy_text(corpus->pdata[d]));
    IqModel smaller = *model;
    while (!model->manifest.method->predict(&smaller, examples, predicted, error))
        if (!shrink_batches(&smaller, examples, error))
            return NULL;
    return g_steal_pointer(&predicted);
}
