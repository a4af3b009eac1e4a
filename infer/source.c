#include "infer/source.h"

static bool load_network_description(IqSource *source, GError **error)
{
    const char *folder = iq_source_network(source)->folder;
    return (source->config = iq_json_load_optional(folder, "config.json", error)) &&
           (source->tokenizer = iq_tokenizer_load(folder, error));
}

bool iq_source_open(IqSource *source, const char *name, bool with_weights, GError **error)
{
    *source = (IqSource){.own = iq_model_files_find(name, error)};
    if (!source->own || !iq_manifest_load(&source->manifest, source->own->folder, error))
        return false;
    const char *encoder = source->manifest.encoder;
    if (encoder && !(source->encoder = iq_model_files_find(encoder, error)))
        return iq_fail_at(error, "the encoder of %s: ", source->own->folder);
    if (!load_network_description(source, error))
        return false;
    iq_manifest_infer(&source->manifest, source->tokenizer);
    return !with_weights || iq_source_fetch_weights(source, source->manifest.method, error);
}

static bool check_network(const cJSON *config, const IqMethod *method, GError **error)
{
    if (method)
        return method->check_network(config, error);
    for (const IqMethod *const *any = iq_methods; *any; any++)
        if ((*any)->check_network(config, NULL))
            return true;
    return iq_fail_input(error, "no method takes the model type \"%s\"",
                         iq_json_string(config, "model_type", ""));
}

bool iq_source_fetch_weights(const IqSource *source, const IqMethod *method, GError **error)
{
    if (!check_network(source->config, method, error))
        return iq_fail_at(error, "%s/config.json: ", iq_source_network(source)->folder);
    return iq_model_files_fetch_weights(source->own, error) &&
           (!source->encoder || iq_model_files_fetch_weights(source->encoder, error));
}

void iq_source_clear(IqSource *source)
{
    iq_model_files_free(source->own);
    iq_model_files_free(source->encoder);
    iq_manifest_clear(&source->manifest);
    iq_tokenizer_free(source->tokenizer);
    cJSON_Delete(source->config);
}
