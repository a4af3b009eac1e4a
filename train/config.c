#include "train/config.h"

#include "infer/method.h"
#include "metrics/report/run.h"

#define FIELD(name) offsetof(IqConfig, name)
#define BINDINGS(config)                                                                           \
    ((IqKeyBinding[]){                                                                             \
        {keys, (void *)(config)}, {iq_settings_keys, (void *)&(config)->settings}, {NULL}})

enum {
    MILLION = 1000000
};

static const IqKey keys[] = {
    {"model", IQ_KEY_STRING, FIELD(model), "null",
     "The model to start from: a folder, or a Hub name with an optional `@REVISION`. Required"},
    {"method", IQ_KEY_CHOICE, FIELD(method), "\"partial\"",
     "`partial`, `copy`, `spans` or `tagger`", .choices = iq_method_names},
    {"output", IQ_KEY_STRING, FIELD(output), "null", "The run folder. Required"},
    {"pretrained", IQ_KEY_BOOL, FIELD(pretrained), "true",
     "`false` takes only the model's shape and tokenizer, and draws random weights"},
    {"scheme", IQ_KEY_JSON, FIELD(scheme), "null",
     "The label scheme; by default, the labels of the training split"},
    {"cache", IQ_KEY_STRING, FIELD(cache), "null",
     "The folder for prepared examples; by default `inquit/examples` in the user's cache"},
    {"data.train", IQ_KEY_STRING, FIELD(data[IQ_TRAIN]), "null", "The training split. Required"},
    {"data.dev", IQ_KEY_STRING, FIELD(data[IQ_DEV]), "null",
     "The split that chooses the best model; without it, the last is kept"},
    {"data.test", IQ_KEY_STRING, FIELD(data[IQ_TEST]), "null",
     "The split that is scored at the end"},
    {"data.labels", IQ_KEY_JSON, FIELD(labels), "null",
     "The label map for splits that are brat folders"},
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
        if (!iq_keys_assign(BINDINGS(config), *assignments, error)) {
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

bool iq_config_read(IqConfig *config, const cJSON *json, const char *path,
                    const char *const *assignments, GError **error)
{
    iq_keys_set_defaults(BINDINGS(config));
    if (!apply(config, json, path, assignments, error))
        return false;
    /* Only now is the method known, whose defaults go underneath. */
    g_autoptr(cJSON) defaults = cJSON_Parse(iq_methods[config->method]->defaults);
    return iq_keys_read(BINDINGS(config), defaults, error) &&
           apply(config, json, path, assignments, error) &&
           require(config->model, "model", path, error) &&
           require(config->output, "output", path, error) &&
           require(config->data[IQ_TRAIN], "data.train", path, error);
}

bool iq_config_load(IqConfig *config, const char *path, const char *const *assignments,
                    GError **error)
{
    g_autoptr(cJSON) json = iq_json_load_object(path, error);
    if (iq_json_get(json, "sweep"))
        return iq_fail_input(error, "%s has the key \"sweep\": it is for `inquit sweep`", path);
    return json && iq_config_read(config, json, path, assignments, error);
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
            bool is_free = iq_is_incidental_key(key->name) || g_str_equal(key->name, "data.train");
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
    return g_string_free(text, FALSE);
}
