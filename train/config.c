#include "train/config.h"

#include "infer/model.h"
#include "metrics/report/run.h"

#include <math.h>

#define FIELD(name) offsetof(IqConfig, name)
#define BINDINGS(config)                                                                           \
    ((IqKeyBinding[]){                                                                             \
        {keys, (void *)(config)}, {iq_settings_keys, (void *)&(config)->settings}, {NULL}})

enum {
    MILLION = 1000000,
    MAX_FOLDS = 100
};

static const IqKey keys[] = {
    {"model", IQ_KEY_STRING, FIELD(model), "null",
     "The model to start from: a folder, or a Hub name with an optional `@REVISION`. Required"},
    {"method", IQ_KEY_CHOICE, FIELD(method), "\"partial\"",
     "`partial`, `copy`, `spans` or `tagger`", .choices = iq_method_names},
    {"output", IQ_KEY_STRING, FIELD(output), "null", "The run folder. Required"},
    {"pretrained", IQ_KEY_BOOL, FIELD(pretrained), "true",
     "`false` takes only the model's shape and tokenizer, and draws random weights"},
    {"inherit", IQ_KEY_BOOL, FIELD(inherit), "false",
     "Take over the head, method, settings and languages of a trained `model`, and choose steps "
     "and rates from the corpus's size. `--from` sets it"},
    {"scheme", IQ_KEY_JSON, FIELD(scheme), "null",
     "The label scheme; by default, the labels of the training split"},
    {"cache", IQ_KEY_STRING, FIELD(cache), "null",
     "The folder for prepared examples; by default `inquit/examples` in the user's cache"},
    {"data.train", IQ_KEY_STRING, FIELD(data[IQ_TRAIN]), "null",
     "The training split. Required without `corpora`"},
    {"data.dev", IQ_KEY_STRING, FIELD(data[IQ_DEV]), "null",
     "The split that chooses the best model; without it, the last is kept"},
    {"data.test", IQ_KEY_STRING, FIELD(data[IQ_TEST]), "null",
     "The split that is scored at the end"},
    {"data.labels", IQ_KEY_JSON, FIELD(labels), "null", "The label map of these splits"},
    {"data.language", IQ_KEY_STRING, FIELD(language), "null",
     "Their language, as `de`; by default each document's own"},
    {"data.augment", IQ_KEY_NUMBER, FIELD(augment), "0",
     "The share of the training documents that also come as a variant: with a nested or adjacent "
     "quotation, with symbols, or without marks",
     0, 1},
    {"data.teaches", IQ_KEY_CHOICE, FIELD(teaches), "\"all\"",
     "`all` that it has, only `quotations`, or only `names`: then its groups may be a model's, or "
     "few, or none",
     .choices = iq_teaches_names},
    {"data.folds", IQ_KEY_INT, FIELD(folds), "null",
     "Also cross-validate on the training split, in so many folds", 2, MAX_FOLDS},
    {"corpora", IQ_KEY_JSON, FIELD(corpora), "null",
     "Corpora to learn from, beside that of `data` or in its place: an object with the keys below "
     "for each name"},
    {"train.epochs", IQ_KEY_INT, FIELD(train.epochs), "100", "Passes over the training split", 1,
     MILLION},
    {"train.batch_size", IQ_KEY_INT, FIELD(train.batch_size), "8",
     "Examples in an optimiser step, on all GPUs together", 1, MILLION},
    {"train.batch_pieces", IQ_KEY_INT, FIELD(train.batch_pieces), "4096",
     "Pieces, with padding, in one forward pass. A larger batch accumulates its gradient over "
     "several. T5 on a CPU takes at most 512",
     1, G_MAXINT},
    {"train.learning_rate", IQ_KEY_NUMBER, FIELD(train.learning_rate), "5e-4",
     "AdamW's peak rate, which then falls linearly to zero", 0, G_MAXFLOAT},
    {"train.encoder_learning_rate", IQ_KEY_NUMBER, FIELD(train.encoder_learning_rate), "1.5e-4",
     "The peak rate for the encoder of `spans` and `tagger`", 0, G_MAXFLOAT},
    {"train.warmup", IQ_KEY_NUMBER, FIELD(train.warmup), "0.1",
     "The share of steps before the peak", 0, 1},
    {"train.warmup_shape", IQ_KEY_CHOICE, FIELD(train.warmup_shape), "\"linear\"",
     "`linear`, or `log` as in the authors' program",
     .choices = (const char *const[]){"linear", "log", NULL}},
    {"train.weight_decay", IQ_KEY_NUMBER, FIELD(train.weight_decay), "0.01",
     "AdamW's decay, on every weight", 0, 1},
    {"train.clip", IQ_KEY_NUMBER, FIELD(train.clip), "1",
     "The largest gradient norm; 0 for no limit", 0, MILLION},
    {"train.dropout", IQ_KEY_NUMBER, FIELD(train.dropout), "0.1", "The dropout rate", 0, 0.9},
    {"train.encoder_dropout", IQ_KEY_NUMBER, FIELD(train.encoder_dropout), "0",
     "The same, in the layers of that encoder that learn", 0, 0.9},
    {"train.average", IQ_KEY_NUMBER, FIELD(train.average), "0",
     "Evaluate and save a moving average of the weights, which keeps this share at each step; 0 "
     "for none",
     0, 0.99999},
    {"train.gradient_checkpointing", IQ_KEY_BOOL, FIELD(train.gradient_checkpointing), "false",
     "Recompute each layer in the backward pass, to save memory"},
    {"train.evaluate_every", IQ_KEY_INT, FIELD(train.evaluate_every), "5",
     "Epochs between evaluations on dev; the last epoch always has one", 1, MILLION},
    {"train.select", IQ_KEY_CHOICE, FIELD(train.select), "\"joint\"",
     "What chooses the best model on dev: `joint` F1 or `loss`",
     .choices = (const char *const[]){"joint", "loss", NULL}},
    {"train.patience", IQ_KEY_INT, FIELD(train.patience), "5",
     "Stop after this many evaluations without a better model; 0 for never", 0, MILLION},
    {"train.checkpoint_minutes", IQ_KEY_NUMBER, FIELD(train.checkpoint_minutes), "10",
     "Minutes between checkpoints; each evaluation writes one too", 0, MILLION},
    {"train.seed", IQ_KEY_INT, FIELD(train.seed), "42", "Seeds new weights, data order and dropout",
     0, G_MAXINT},
    {NULL},
};

static bool apply(IqConfig *config, const cJSON *json, const char *path,
                  const char *const *assignments, GError **error)
{
    if (!iq_keys_read(BINDINGS(config), json, error))
        return iq_fail_at(error, "%s: ", path);
    for (; assignments && *assignments; assignments++)
        if (!(g_str_has_prefix(*assignments, IQ_CORPORA_PREFIX)
                  ? iq_corpora_assign(&config->corpora, *assignments, error)
                  : iq_keys_assign(BINDINGS(config), *assignments, error))) {
            if (error)
                (*error)->code = IQ_ERROR_USAGE;
            return iq_fail_at(error, "--set %s: ", *assignments);
        }
    return true;
}

static bool require(const char *value, const char *key, const char *path, GError **error)
{
    return (value && *value) || iq_fail_input(error, "%s: \"%s\" is required", path, key);
}

static void read_method_defaults(IqConfig *config, int method)
{
    g_autoptr(cJSON) defaults = cJSON_Parse(iq_methods[method]->defaults);
    iq_keys_read(BINDINGS(config), defaults, NULL);
    config->method = method;
}

static bool read_inheritance(IqConfig *config, GError **error)
{
    g_auto(IqSource) source = {0};
    if (!iq_trained_source_open(&source, config->model, error))
        return false;
    int method = 0;
    while (iq_methods[method] != source.manifest.method)
        method++;
    read_method_defaults(config, method);
    config->settings = source.manifest.settings;
    if (iq_manifest_output_count(&source.manifest) > 1)
        config->settings.decode.outputs =
            source.manifest.outputs->pdata[iq_manifest_chosen_outputs(&source.manifest)];
    /* That choice was made for the machine that trained it. */
    if (config->settings.precision == IQ_PRECISION_BF16)
        config->settings.precision = IQ_PRECISION_AUTO;
    config->train.epochs = config->train.batch_size = config->train.evaluate_every = IQ_UNSET;
    config->train.learning_rate = config->train.encoder_learning_rate = IQ_UNSET;
    return true;
}

/* Also fills in the defaults of `corpora`. */
static bool check_data(IqConfig *config, const char *path, GError **error)
{
    g_autoptr(GArray) named = iq_corpora_parse(config->corpora, error);
    if (!named)
        return iq_fail_at(error, "%s: ", path);
    config->corpora = iq_corpora_print(named);
    bool is_used = named->len == 0 || config->data[IQ_TRAIN] || config->data[IQ_DEV] ||
                   config->data[IQ_TEST] || config->labels || config->language;
    return (!is_used || require(config->data[IQ_TRAIN], "data.train", path, error)) &&
           (iq_language_check(config->language, error) || iq_fail_at(error, "%s: ", path));
}

bool iq_config_read(IqConfig *config, const cJSON *json, const char *path,
                    const char *const *assignments, GError **error)
{
    iq_keys_set_defaults(BINDINGS(config));
    if (!apply(config, json, path, assignments, error) ||
        !require(config->model, "model", path, error))
        return false;
    /* Only now is it known which defaults go underneath. */
    if (!config->inherit)
        read_method_defaults(config, config->method);
    else if (!read_inheritance(config, error))
        return false;
    int method = config->method;
    if (!apply(config, json, path, assignments, error))
        return false;
    if (config->inherit && (config->method != method || !config->pretrained))
        return iq_fail_input(
            error, "%s: to inherit from %s, \"method\" must be %s and \"pretrained\" true", path,
            config->model, iq_method_names[method]);
    return require(config->output, "output", path, error) && check_data(config, path, error);
}

bool iq_config_load(IqConfig *config, const char *path, const char *const *assignments,
                    GError **error)
{
    g_autoptr(cJSON) json = iq_json_load_object(path, error);
    if (iq_json_get(json, "sweep"))
        return iq_fail_input(error, "%s has the key \"sweep\": it is for `inquit sweep`", path);
    return json && iq_config_read(config, json, path, assignments, error);
}

GArray *iq_config_corpora(const IqConfig *config)
{
    GArray *corpora = iq_corpora_parse(config->corpora, NULL);
    IqCorpusConfig unnamed = {.labels = config->labels,
                              .language = config->language,
                              .weight = 1,
                              .augment = config->augment,
                              .excerpts = IQ_UNSET,
                              .teaches = config->teaches};
    memcpy(unnamed.splits, config->data, sizeof unnamed.splits);
    if (config->data[IQ_TRAIN])
        g_array_prepend_val(corpora, unnamed);
    const char *chosen = config->settings.decode.outputs;
    for (int c = 0; c < iq_len(corpora); c++) {
        IqCorpusConfig *corpus = &g_array_index(corpora, IqCorpusConfig, c);
        if (!corpus->outputs)
            corpus->outputs = chosen ? chosen : g_intern_static_string(IQ_MAIN_OUTPUTS);
    }
    return corpora;
}

/* A small corpus needs many passes and a step for each document; a large one, few and batches. */
void iq_config_plan(IqConfig *config, double documents, double tokens)
{
    enum {
        FEWEST_EPOCHS = 3,
        MOST_EPOCHS = 20,
        LARGEST_BATCH = 8
    };
    const double one_epoch_tokens = 6e5, one_example_documents = 25;
    const double most_growth = 1.5;   /* of the method's rates, which grow with the batch */
    const double encoder_share = 0.5; /* as an encoder forgets more than a head */
    IqConfig usual = {.method = config->method};
    iq_keys_set_defaults(BINDINGS(&usual));
    read_method_defaults(&usual, config->method);
    if (config->train.epochs == IQ_UNSET)
        config->train.epochs =
            (int)CLAMP(round(sqrt(one_epoch_tokens / tokens)), FEWEST_EPOCHS, MOST_EPOCHS);
    if (config->train.batch_size == IQ_UNSET)
        config->train.batch_size =
            (int)CLAMP(round(sqrt(documents / one_example_documents)), 1, LARGEST_BATCH);
    if (config->train.evaluate_every == IQ_UNSET)
        config->train.evaluate_every = config->train.epochs;
    double growth = MIN(sqrt(config->train.batch_size), most_growth);
    if (config->train.learning_rate == IQ_UNSET)
        config->train.learning_rate = growth * usual.train.learning_rate;
    if (config->train.encoder_learning_rate == IQ_UNSET)
        config->train.encoder_learning_rate =
            encoder_share * growth * usual.train.encoder_learning_rate;
}

cJSON *iq_config_to_json(const IqConfig *config)
{
    return iq_keys_write(BINDINGS(config));
}

bool iq_config_check_resumes(const IqConfig *config, const IqConfig *stored, GError **error)
{
    const IqKeyBinding *now = BINDINGS(config), *then = BINDINGS(stored);
    for (; now->keys; now++, then++)
        for (const IqKey *key = now->keys; key->name; key++) {
            g_autofree char *present = iq_key_print(key, now->values);
            g_autofree char *past = iq_key_print(key, then->values);
            /* The corpus may move, as a checksum guards it. */
            bool is_free = iq_key_is_open(key, now->values) || iq_is_incidental_key(key->name) ||
                           g_str_equal(key->name, "data.train");
            if (!g_str_equal(present, past) && !is_free)
                return iq_fail_input(error, "cannot resume %s: it ran with \"%s\" %s, not %s",
                                     config->output, key->name, past, present);
        }
    return true;
}

char *iq_config_describe(void)
{
    IqConfig config = {0};
    g_autofree char *table = iq_keys_describe(BINDINGS(&config));
    GString *text = g_string_new(table);
    for (const IqMethod *const *method = iq_methods; *method; method++)
        if (!g_str_equal((*method)->defaults, "{}"))
            g_string_append_printf(text, "\nDefaults of the method `%s`: `%s`\n", (*method)->name,
                                   (*method)->defaults);
    g_autofree char *corpus_table = iq_corpus_keys_describe();
    g_string_append_printf(text, "\nEach of `corpora`, as `corpora.NAME.KEY`:\n\n%s", corpus_table);
    return g_string_free(text, FALSE);
}
