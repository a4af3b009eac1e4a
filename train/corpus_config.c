#include "train/corpus_config.h"

#include "infer/manifest.h"

#define FIELD(name) offsetof(IqCorpusConfig, name)
#define BINDINGS(corpus) ((IqKeyBinding[]){{keys, (void *)(corpus)}, {NULL}})

enum {
    MAX_CORPORA = IQ_MAX_OUTPUTS - 1, /* one more may be unnamed */
    MAX_WEIGHT = 100
};

const char *const iq_teaches_names[] = {"all", "names", "quotations", NULL};

static const IqKey keys[] = {
    {"train", IQ_KEY_STRING, FIELD(splits[IQ_TRAIN]), "null",
     "The training split; with a `teacher`, any input of `predict`. Required"},
    {"dev", IQ_KEY_STRING, FIELD(splits[IQ_DEV]), "null",
     "Its dev split. The best model has the best mean over all of these"},
    {"test", IQ_KEY_STRING, FIELD(splits[IQ_TEST]), "null", "The split that is scored at the end"},
    {"labels", IQ_KEY_JSON, FIELD(labels), "null", "The label map of these splits"},
    {"language", IQ_KEY_STRING, FIELD(language), "null",
     "Their language, as `de`; by default each document's own"},
    {"weight", IQ_KEY_NUMBER, FIELD(weight), "1",
     "How often an epoch visits each example; below 1, they take turns", 1e-6, MAX_WEIGHT},
    {"outputs", IQ_KEY_STRING, FIELD(outputs), "null",
     "The name of the output layers that it trains; by default `decode.outputs`, or else `main`"},
    {"teacher", IQ_KEY_STRING, FIELD(teacher), "null",
     "A trained model, whose probabilities take the place of the training split's groups"},
    {"teaches", IQ_KEY_CHOICE, FIELD(teaches), "\"all\"", "As `data.teaches`",
     .choices = iq_teaches_names},
    {"augment", IQ_KEY_NUMBER, FIELD(augment), "0",
     "The share of the training documents that also come as a variant: with a nested or adjacent "
     "quotation, with symbols, or without marks",
     0, 1},
    {"excerpts", IQ_KEY_INT, FIELD(excerpts), "null",
     "Cut the training documents between groups, into excerpts of at least so many tokens", 1,
     G_MAXINT},
    {NULL},
};

bool iq_language_check(const char *language, GError **error)
{
    return !language || g_regex_match_simple("^[a-z]{2,3}\\z", language, 0, 0) ||
           iq_fail_input(error, "a language is a code in lower case, such as \"de\", not \"%s\"",
                         language);
}

/* Names become parts of keys, file names and models' names. */
static bool check_name(const char *name, GError **error)
{
    return !name || g_regex_match_simple("^[A-Za-z0-9_-]+\\z", name, 0, 0) ||
           iq_fail_input(error, "the name \"%s\" may have only letters, digits, - and _", name);
}

static IqCorpusConfig *find(const GArray *corpora, const char *name)
{
    for (int c = 0; c < iq_len(corpora); c++)
        if (g_str_equal(g_array_index(corpora, IqCorpusConfig, c).name, name))
            return &g_array_index(corpora, IqCorpusConfig, c);
    return NULL;
}

static IqCorpusConfig *add(GArray *corpora, const char *name)
{
    IqCorpusConfig corpus = {g_intern_string(name)};
    iq_keys_set_defaults(BINDINGS(&corpus));
    g_array_append_val(corpora, corpus);
    return &g_array_index(corpora, IqCorpusConfig, corpora->len - 1);
}

/* The corpora may still lack what is required. */
static bool read_corpora(GArray *corpora, const char *text, GError **error)
{
    g_autoptr(cJSON) json = cJSON_Parse(text ? text : "{}");
    if (!cJSON_IsObject(json) || cJSON_GetArraySize(json) > MAX_CORPORA)
        return iq_fail_input(error, "\"corpora\" must be an object of at most %d corpora by name",
                             MAX_CORPORA);
    const cJSON *member;
    cJSON_ArrayForEach (member, json) {
        if (find(corpora, member->string))
            return iq_fail_input(error, "\"corpora.%s\" is given twice", member->string);
        if (!iq_keys_read(BINDINGS(add(corpora, member->string)), member, error))
            return iq_fail_at(error, "corpora.%s: ", member->string);
    }
    return true;
}

static bool check_corpus(const IqCorpusConfig *corpus, GError **error)
{
    const char *train = corpus->splits[IQ_TRAIN];
    return check_name(corpus->name, error) && check_name(corpus->outputs, error) &&
           iq_language_check(corpus->language, error) &&
           (!corpus->teacher || corpus->teaches != IQ_TEACHES_NAMES ||
            iq_fail_input(error,
                          "a \"teacher\" teaches no names; give its predictions as \"train\"")) &&
           ((train && *train) || iq_fail_input(error, "\"train\" is required"));
}

GArray *iq_corpora_parse(const char *text, GError **error)
{
    g_autoptr(GArray) corpora = g_array_new(FALSE, FALSE, sizeof(IqCorpusConfig));
    bool ok = read_corpora(corpora, text, error);
    for (int c = 0; ok && c < iq_len(corpora); c++) {
        const IqCorpusConfig *corpus = &g_array_index(corpora, IqCorpusConfig, c);
        ok = check_corpus(corpus, error) || iq_fail_at(error, "corpora.%s: ", corpus->name);
    }
    return ok ? g_steal_pointer(&corpora) : NULL;
}

const char *iq_corpora_print(const GArray *corpora)
{
    g_autoptr(cJSON) json = cJSON_CreateObject();
    for (int c = 0; c < iq_len(corpora); c++) {
        const IqCorpusConfig *corpus = &g_array_index(corpora, IqCorpusConfig, c);
        cJSON_AddItemToObject(json, corpus->name, iq_keys_write(BINDINGS(corpus)));
    }
    g_autofree char *text = corpora->len > 0 ? iq_json_line(json) : NULL;
    return g_intern_string(text);
}

bool iq_corpora_assign(const char **text, const char *assignment, GError **error)
{
    g_auto(GStrv) halves = g_strsplit(assignment + strlen(IQ_CORPORA_PREFIX), ".", 2);
    if (g_strv_length(halves) != 2 || strchr(halves[0], '='))
        return iq_fail_input(error, "expected corpora.NAME.KEY=VALUE");
    g_autoptr(GArray) corpora = g_array_new(FALSE, FALSE, sizeof(IqCorpusConfig));
    if (!read_corpora(corpora, *text, error))
        return false;
    IqCorpusConfig *corpus = find(corpora, halves[0]);
    if (!iq_keys_assign(BINDINGS(corpus ? corpus : add(corpora, halves[0])), halves[1], error))
        return false;
    *text = iq_corpora_print(corpora);
    return true;
}

char *iq_corpus_keys_describe(void)
{
    return iq_keys_describe(BINDINGS(NULL));
}
