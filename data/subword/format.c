/* Which of a folder's files holds its tokenizer. A file's name alone does not say how to read it:
 * CamemBERT's has XLM-RoBERTa's name, and HerBERT's have RoBERTa's. */
#include "base/file.h"
#include "data/subword/subword_model.h"

/* In order of preference. */
static const IqTokenizerFormat *const formats[] = {&iq_t5_format,        &iq_xlmr_format,
                                                   &iq_camembert_format, &iq_bert_format,
                                                   &iq_roberta_format,   &iq_json_format};

static bool lists_class(const IqTokenizerFormat *format, const char *class)
{
    for (const char *const *stem = format->classes; *stem; stem++)
        if (g_str_has_prefix(class, *stem) &&
            g_strv_contains((const char *[]){"Tokenizer", "TokenizerFast", "Backend", NULL},
                            class + strlen(*stem)))
            return true;
    return false;
}

/* Empty if nothing tells. */
static const char *find_class(const cJSON *tokenizer_config, const cJSON *network_config)
{
    const char *type = iq_json_string(network_config, "model_type", "");
    const char *class = iq_json_string(tokenizer_config, "tokenizer_class",
                                       iq_json_string(network_config, "tokenizer_class", ""));
    if (g_str_equal(type, "camembert") && (!*class || lists_class(&iq_json_format, class)))
        return "CamembertTokenizer";
    return !*class && g_str_equal(type, "modernbert") ? "TokenizersBackend" : class;
}

static bool is_known(const char *class)
{
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        if (lists_class(formats[i], class))
            return true;
    return !*class;
}

/* Transformers' general class stands for whatever tokenizer.json says. A bare list of pieces lacks
 * those options, while a SentencePiece model has its own. */
static bool suits(const IqTokenizerFormat *format, const char *class, const char *folder)
{
    bool is_bare = format == &iq_bert_format || format == &iq_roberta_format;
    if (lists_class(&iq_json_format, class))
        return !is_bare || !iq_file_exists(folder, iq_json_format.file);
    return !*class || format == &iq_json_format || lists_class(format, class);
}

const IqTokenizerFormat *iq_tokenizer_format_find(const char *folder, const cJSON *config,
                                                  GError **error)
{
    g_autoptr(cJSON) network_config = iq_json_load_optional(folder, "config.json", error);
    if (!network_config)
        return NULL;
    const char *class = find_class(config, network_config);
    if (!is_known(class)) {
        iq_fail_input(error, "%s: inquit does not implement the tokenizer class \"%s\"", folder,
                      class);
        return NULL;
    }
    g_autoptr(GString) names = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        if (!suits(formats[i], class, folder))
            continue;
        if (iq_file_exists(folder, formats[i]->file))
            return formats[i];
        if (!strstr(names->str, formats[i]->file))
            g_string_append_printf(names, "%s%s", names->len ? ", " : "", formats[i]->file);
    }
    iq_fail(error, IQ_ERROR_NOT_FOUND,
            "%s: no tokenizer; copy the pretrained model's file here (%s)", folder, names->str);
    return NULL;
}
