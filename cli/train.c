#include "cli/command.h"
#include "model/device.h"
#include "train/run.h"

#include <signal.h>

static volatile sig_atomic_t stop_requested;

static void request_stop(G_GNUC_UNUSED int signal)
{
    stop_requested = 1;
}

/* A signal asks for a checkpoint. A second Ctrl-C kills; SIGTERM may come from several senders. */
static bool watch_for_stop(bool listening)
{
    static bool was_listening;
    if (listening == was_listening)
        return stop_requested;
    was_listening = listening;
    struct sigaction action = {.sa_handler = listening ? request_stop : SIG_DFL,
                               .sa_flags = SA_RESETHAND | SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    action.sa_flags = SA_RESTART;
    sigaction(SIGTERM, &action, NULL);
    return stop_requested;
}

/* The flags that stand for keys. */
typedef struct {
    char *from, *train, *dev, *folds;
    GStrv assignments;
} Keys;

static void keys_clear(Keys *keys)
{
    g_free(keys->from);
    g_free(keys->train);
    g_free(keys->dev);
    g_free(keys->folds);
    g_strfreev(keys->assignments);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Keys, keys_clear)

/* As JSON, so that a folder may be called null. */
static void assign_text(GStrvBuilder *assignments, const char *key, const char *text)
{
    if (!text)
        return;
    g_autoptr(cJSON) value = cJSON_CreateString(text);
    g_autofree char *json = iq_json_line(value), *assignment = g_strconcat(key, "=", json, NULL);
    g_strv_builder_add(assignments, assignment);
}

static GStrv list_assignments(const Keys *keys)
{
    g_autoptr(GStrvBuilder) assignments = g_strv_builder_new();
    assign_text(assignments, "model", keys->from);
    assign_text(assignments, "data.train", keys->train);
    assign_text(assignments, "data.dev", keys->dev);
    if (keys->from)
        g_strv_builder_add(assignments, "inherit=true");
    g_autofree char *folds = keys->folds ? g_strconcat("data.folds=", keys->folds, NULL) : NULL;
    if (folds)
        g_strv_builder_add(assignments, folds);
    for (char **given = keys->assignments; given && *given; given++)
        g_strv_builder_add(assignments, *given);
    return g_strv_builder_end(assignments);
}

/* runs/NAME, after the corpus's file or folder. */
static char *default_output(const char *corpus)
{
    g_autofree char *whole = g_canonicalize_filename(corpus, NULL);
    g_autofree char *name = g_path_get_basename(whole);
    char *extension = g_file_test(corpus, G_FILE_TEST_IS_DIR) ? NULL : strrchr(name, '.');
    if (extension && extension > name)
        *extension = '\0';
    return g_build_filename("runs", name, NULL);
}

/* `path` may be NULL. */
static bool load_config(IqConfig *config, const char *path, const Keys *keys, GError **error)
{
    g_auto(GStrv) assignments = list_assignments(keys);
    if (path)
        return iq_config_load(config, path, (const char *const *)assignments, error);
    g_autoptr(cJSON) json = cJSON_CreateObject();
    g_autofree char *output = default_output(keys->train);
    cJSON_AddStringToObject(json, "output", output);
    return iq_config_read(config, json, "the command line", (const char *const *)assignments,
                          error);
}

bool command_train(char ***arguments, GError **error)
{
    g_auto(Keys) keys = {0};
    gboolean resume = FALSE, list_keys = FALSE;
    DeviceOptions device = {0};
    const GOptionEntry entries[] = {
        {"from", 0, 0, G_OPTION_ARG_FILENAME, &keys.from,
         "Go on from all that this trained model has learned", "M"},
        {"train", 0, 0, G_OPTION_ARG_FILENAME, &keys.train, "The corpus to learn from", "CORPUS"},
        {"dev", 0, 0, G_OPTION_ARG_FILENAME, &keys.dev,
         "The corpus that chooses the best model (default with --from: a fifth of --train)",
         "CORPUS"},
        {"folds", 0, 0, G_OPTION_ARG_STRING, &keys.folds, "Also cross-validate in K folds", "K"},
        {"set", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &keys.assignments,
         "Override a key; may be repeated", "KEY=VALUE"},
        {"resume", 0, 0, G_OPTION_ARG_NONE, &resume, "Continue from the run's checkpoint"},
        {"keys", 0, 0, G_OPTION_ARG_NONE, &list_keys, "List the configuration keys"},
        {NULL},
    };
    if (!parse_options(arguments, "CONFIG | --from M --train CORPUS",
                       "Fine-tunes a model, predicts dev and test, and prints the table.", entries,
                       &device, error))
        return false;
    if (list_keys) {
        g_autofree char *description = iq_config_describe();
        fputs(description, stdout);
        return true;
    }
    const char *path = (*arguments)[1];
    if (g_strv_length(*arguments) > 2 || !(path || (keys.from && keys.train)))
        return fail_usage(error, "name one configuration file, or give --from and --train");
    IqConfig config;
    if (!iq_ranks_agree(device.group, load_config(&config, path, &keys, error), error))
        return false;
    if (!iq_need_libtorch("training", error))
        return false;
    IqRunOptions options = {device.device, resume, watch_for_stop, device.group};
    g_autofree char *table = iq_run(&config, &options, error);
    if (!table)
        return false;
    g_message("the model, predictions and scores are in %s", config.output);
    if (atd_rank(device.group) == 0)
        fputs(table, stdout);
    return true;
}
