#include "infer/source.h"

bool iq_source_open(IqSource *source, const char *name, bool with_weights, GError **error)
{
    *source = (IqSource){.own = iq_model_files_find(name, with_weights, error)};
    if (!source->own || !iq_manifest_load(&source->manifest, source->own->folder, error))
        return false;
    const char *encoder = source->manifest.encoder;
    if (encoder && !(source->encoder = iq_model_files_find(encoder, with_weights, error)))
        return iq_fail_at(error, "the encoder of %s: ", name);
    source->tokenizer = iq_tokenizer_load(iq_source_network(source)->folder, error);
    if (source->tokenizer)
        iq_manifest_infer(&source->manifest, source->tokenizer);
    return source->tokenizer != NULL;
}

void iq_source_clear(IqSource *source)
{
    iq_model_files_free(source->own);
    iq_model_files_free(source->encoder);
    iq_manifest_clear(&source->manifest);
    iq_tokenizer_free(source->tokenizer);
}
