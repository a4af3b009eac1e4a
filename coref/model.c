#include "coref/model.h"

#include "base/file.h"
#include "data/parse/chains.h"

#include <math.h>

enum {
    FORMAT = 1
};

IqCorefModel *iq_coref_model_new(IqCorefSettings settings)
{
    IqCorefModel *model = g_new(IqCorefModel, 1);
    *model = (IqCorefModel){settings, g_new0(float, IQ_FEATURE_SLOTS)};
    return model;
}

void iq_coref_model_free(IqCorefModel *model)
{
    if (model)
        g_free(model->weights);
    g_free(model);
}

static void add_prosody_names(cJSON *list, unsigned features, const char *scope)
{
    for (IqProsodicFeature f = 0; f < IQ_PROSODIC_FEATURES; f++) {
        g_autofree char *name = g_strconcat(iq_prosody_names[f][0], scope, NULL);
        if (features & IQ_BIT(f))
            cJSON_AddItemToArray(list, cJSON_CreateString(name));
    }
}

bool iq_coref_model_save(const IqCorefModel *model, const char *path, GError **error)
{
    g_autoptr(cJSON) json = cJSON_CreateObject();
    cJSON_AddNumberToObject(json, "format", FORMAT);
    cJSON_AddBoolToObject(json, "with_prepositions", model->settings.with_prepositions);
    cJSON *prosody = cJSON_AddArrayToObject(json, "prosody"),
          *weights = cJSON_AddArrayToObject(json, "weights");
    add_prosody_names(prosody, model->settings.prosody.short_phrases, ":short");
    add_prosody_names(prosody, model->settings.prosody.all_phrases, ":all");
    for (int slot = 0; slot < IQ_FEATURE_SLOTS; slot++) {
        double weight = round(model->weights[slot] * 1e4) / 1e4;
        if (weight != 0)
            cJSON_AddItemToArray(weights, cJSON_CreateDoubleArray((double[]){slot, weight}, 2));
    }
    g_autofree char *line = iq_json_line(json);
    return iq_write_file(path, line, strlen(line), error);
}

IqCorefModel *iq_coref_model_load(const char *path, GError **error)
{
    g_autoptr(cJSON) json = iq_json_load_object(path, error);
    if (!json || !iq_json_check_format(json, FORMAT, path, error))
        return NULL;
    g_autoptr(IqCorefModel) model =
        iq_coref_model_new((IqCorefSettings){iq_json_bool(json, "with_prepositions", false)});
    const cJSON *weights = iq_json_get(json, "weights"), *item;
    bool ok = cJSON_IsArray(weights);
    cJSON_ArrayForEach (item, iq_json_get(json, "prosody"))
        ok = ok && cJSON_IsString(item) &&
             iq_prosody_choose(&model->settings.prosody, item->valuestring, NULL);
    cJSON_ArrayForEach (item, weights) {
        int slot;
        ok = ok && iq_json_to_index(item->child, &slot) && slot < IQ_FEATURE_SLOTS &&
             isfinite(model->weights[slot] = (float)cJSON_GetNumberValue(item->child->next));
    }
    if (!ok)
        iq_fail_input(error, "%s: this is no model from `inquit coref train`", path);
    return ok ? g_steal_pointer(&model) : NULL;
}

float iq_link_score(const float *weights, const IqChoices *choices, int link)
{
    IqRange features = iq_link(choices, link)->features;
    float score = 0;
    for (int f = features.begin; f < features.end; f++)
        score += weights[iq_ints(choices->features)[f]];
    return score;
}

int iq_best_antecedent(const float *weights, const IqChoices *choices)
{
    int best = 0;
    float most = -INFINITY;
    for (int l = 0; l < iq_len(choices->links); l++) {
        float score = iq_link_score(weights, choices, l);
        best = score > most ? l : best;
        most = MAX(most, score);
    }
    return iq_link(choices, best)->antecedent;
}

GArray *iq_coref_resolve(const IqCorefModel *model, const IqParse *parse)
{
    g_autoptr(IqDiscourse) discourse = iq_discourse_new(parse, model->settings);
    const GArray *markables = iq_discourse_markables(discourse);
    g_auto(IqChoices) choices = iq_choices_new();
    g_autofree int *chain_of = g_new(int, markables->len + 1);
    GArray *mentions = iq_mentions_new();
    for (int m = 0; m < iq_len(markables); m++) {
        iq_discourse_choices(discourse, m, &choices);
        int antecedent = iq_best_antecedent(model->weights, &choices);
        chain_of[m] = antecedent == IQ_NO_ANTECEDENT ? m : chain_of[antecedent];
        if (antecedent != IQ_NO_ANTECEDENT)
            g_array_append_vals(
                mentions,
                (IqMention[]){{iq_markable(markables, antecedent)->tokens, chain_of[m]},
                              {iq_markable(markables, m)->tokens, chain_of[m]}},
                2);
    }
    iq_mentions_settle(mentions);
    return mentions;
}
