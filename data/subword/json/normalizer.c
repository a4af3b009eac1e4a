#include "data/subword/json/normalizer.h"

#include "base/array.h"
#include "data/subword/characters.h"
#include "data/subword/json/charsmap.h"
#include "data/subword/json/steps.h"

typedef struct Step {
    char *(*apply)(const struct Step *step, const char *text);
    IqBertCleaning cleaning;
    IqCharsmap *map;
    char *for_spaces;
} Step;

struct IqNormalizer {
    int count;
    Step steps[];
};

static char *compose(G_GNUC_UNUSED const Step *step, const char *text)
{
    return g_utf8_normalize(text, -1, G_NORMALIZE_NFC);
}

static char *clean(const Step *step, const char *text)
{
    return iq_bert_clean(step->cleaning, text);
}

static char *map_characters(const Step *step, const char *text)
{
    return iq_charsmap_apply(step->map, text);
}

static char *replace_spaces(const Step *step, const char *text)
{
    GString *result = g_string_new(NULL);
    for (const char *run; (run = strstr(text, "  ")); text = run + strspn(run, " "))
        g_string_append(g_string_append_len(result, text, run - text), step->for_spaces);
    return g_string_free(g_string_append(result, text), FALSE);
}

static char *strip_end(G_GNUC_UNUSED const Step *step, const char *text)
{
    const char *end = text + strlen(text);
    while (end > text && iq_is_white_space(g_utf8_get_char(g_utf8_prev_char(end))))
        end = g_utf8_prev_char(end);
    return g_strndup(text, end - text);
}

/* Of two files that differ, Transformers heeds one or the other, depending on its class. */
static bool check_agreement(const cJSON *config, const char *key, bool value, GError **error)
{
    return iq_json_bool(config, key, value) == value ||
           iq_fail_input(error, "it contradicts \"%s\" in tokenizer_config.json; correct either",
                         key);
}

static bool read_cleaning(IqBertCleaning *cleaning, const cJSON *json, const cJSON *config,
                          GError **error)
{
    cleaning->lower_case = iq_json_bool(json, "lowercase", true);
    cleaning->strip_accents = iq_json_bool(json, "strip_accents", cleaning->lower_case);
    cleaning->isolate_ideographs = iq_json_bool(json, "handle_chinese_chars", true);
    cleaning->keeps_dot = true;
    return iq_step_require(json, "{'clean_text': true}", error) &&
           check_agreement(config, "do_lower_case", cleaning->lower_case, error) &&
           check_agreement(config, "strip_accents", cleaning->strip_accents, error) &&
           check_agreement(config, "tokenize_chinese_chars", cleaning->isolate_ideographs, error);
}

static bool read_options(Step *step, const cJSON *json, const cJSON *config, GError **error)
{
    if (step->apply == clean)
        return read_cleaning(&step->cleaning, json, config, error);
    if (step->apply == map_characters) {
        step->map = iq_charsmap_new(iq_json_string(json, "precompiled_charsmap", ""), error);
        return step->map != NULL;
    }
    if (step->apply == replace_spaces) {
        step->for_spaces = g_strdup(iq_json_string(json, "content", ""));
        return iq_step_require(json, "{'pattern': {'Regex': ' {2,}'}}", error);
    }
    return step->apply != strip_end ||
           iq_step_require(json, "{'strip_left': false, 'strip_right': true}", error);
}

static bool read_step(Step *step, const cJSON *json, const cJSON *config, GError **error)
{
    static const struct {
        const char *type;
        char *(*apply)(const Step *step, const char *text);
    } kinds[] = {{"NFC", compose},
                 {"BertNormalizer", clean},
                 {"Precompiled", map_characters},
                 {"Replace", replace_spaces},
                 {"Strip", strip_end}};
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        if (g_str_equal(iq_step_type(json), kinds[i].type)) {
            step->apply = kinds[i].apply;
            return read_options(step, json, config, error) ||
                   iq_fail_at(error, "the normalizer \"%s\": ", kinds[i].type);
        }
    return iq_step_refuse("normalizer", json, error);
}

IqNormalizer *iq_normalizer_new(const cJSON *stage, const cJSON *config, GError **error)
{
    g_autoptr(GPtrArray) steps = iq_steps_list(stage);
    IqNormalizer *normalizer = g_malloc0(sizeof *normalizer + steps->len * sizeof(Step));
    normalizer->count = iq_len(steps);
    for (int i = 0; i < normalizer->count; i++)
        if (!read_step(&normalizer->steps[i], steps->pdata[i], config, error)) {
            iq_normalizer_free(normalizer);
            return NULL;
        }
    return normalizer;
}

void iq_normalizer_free(IqNormalizer *normalizer)
{
    for (int i = 0; normalizer && i < normalizer->count; i++) {
        iq_charsmap_free(normalizer->steps[i].map);
        g_free(normalizer->steps[i].for_spaces);
    }
    g_free(normalizer);
}

char *iq_normalize(const IqNormalizer *normalizer, const char *text)
{
    char *result = g_strdup(text);
    for (const Step *step = normalizer->steps; step < normalizer->steps + normalizer->count;
         step++) {
        g_autofree char *before = result;
        result = step->apply(step, before);
    }
    return result;
}
