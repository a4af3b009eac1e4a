#include "cli/corpus_options.h"

bool corpus_options_load(CorpusOptions *options, IqImportOptions *import, GError **error)
{
    if (options->map_path && !(options->labels = iq_json_load_object(options->map_path, error)))
        return false;
    *import = (IqImportOptions){.labels = options->labels,
                                .encoding = options->encoding,
                                .text_field = options->text_field,
                                .annotators = (const char *const *)options->annotators};
    return true;
}

void corpus_options_clear(CorpusOptions *options)
{
    g_free(options->map_path);
    g_free(options->encoding);
    g_free(options->text_field);
    g_strfreev(options->annotators);
    cJSON_Delete(options->labels);
}
