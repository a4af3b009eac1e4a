#include "api/describer.h"

#include "base/installation.h"
#include "coref/names.h"
#include "data/parse/pairing.h"

static char *choose_file(const char *path, const char *bundled, const char *file, GError **error)
{
    if (path && !g_str_equal(path, bundled))
        return g_strdup(path);
    g_autofree char *folder = iq_bundled_folder(bundled, file);
    if (!folder)
        iq_fail(error, IQ_ERROR_NOT_FOUND, "the bundled model %s is not installed", bundled);
    return folder ? g_build_filename(folder, file, NULL) : NULL;
}

IqCorefModel *iq_load_coref_model(const char *path, GError **error)
{
    g_autofree char *file = choose_file(path, "de-coref", "coref.json", error);
    return file ? iq_coref_model_load(file, error) : NULL;
}

IqForest *iq_load_forest(const char *path, GError **error)
{
    g_autofree char *file = choose_file(path, "de-statements", "forest.json", error);
    return file ? iq_forest_load(file, error) : NULL;
}

bool iq_describer_load(IqDescriber *describer, GError **error)
{
    describer->time_words = iq_time_words_new();
    return (describer->lexicon = iq_lexicon_load(describer->cues_path, error)) &&
           (describer->coref = iq_load_coref_model(describer->coref_path, error));
}

/* A name that the network or an annotator has given stays, and so does their "none". */
static void take_details(IqGroup *group, IqGroup *parsed)
{
    for (IqDetail detail = 0; detail < IQ_PARSE_DETAILS; detail++)
        if (detail != IQ_SPEAKER_NAME || !group->details[detail])
            iq_group_take_detail(group, detail, g_steal_pointer(&parsed->details[detail]));
}

void iq_describer_apply(const IqDescriber *describer, IqDocument *document, const IqParse *parse)
{
    if (document->groups->len == 0 || parse->words->len == 0)
        return;
    g_autoptr(GPtrArray) groups = iq_pairing_groups(document, parse->document);
    GDate today = iq_article_date(document, describer->date_field);
    iq_statements_describe(groups, parse, describer->lexicon, describer->time_words, &today);
    iq_name_speakers(groups, parse, describer->coref);
    for (int g = 0; g < iq_len(groups); g++)
        take_details(document->groups->pdata[g], groups->pdata[g]);
}

void iq_describer_clear(IqDescriber *describer)
{
    g_free(describer->cues_path);
    g_free(describer->coref_path);
    g_free(describer->date_field);
    iq_lexicon_free(describer->lexicon);
    iq_time_words_free(describer->time_words);
    iq_coref_model_free(describer->coref);
}
