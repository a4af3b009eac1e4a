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

bool command_train(char ***arguments, GError **error)
{
    g_auto(GStrv) assignments = NULL;
    gboolean resume = FALSE, list_keys = FALSE;
    DeviceOptions device = {0};
    const GOptionEntry entries[] = {
        {"set", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &assignments, "Override a key; may be repeated",
         "KEY=VALUE"},
        {"resume", 0, 0, G_OPTION_ARG_NONE, &resume, "Continue from the run's checkpoint"},
        {"keys", 0, 0, G_OPTION_ARG_NONE, &list_keys, "List the configuration keys"},
        {NULL},
    };
    if (!parse_options(arguments, "CONFIG",
                       "Fine-tunes a model, predicts dev and test, and prints the table.", entries,
                       &device, error))
        return false;
    if (list_keys) {
        g_autofree char *keys = iq_config_describe();
        fputs(keys, stdout);
        return true;
    }
    if (g_strv_length(*arguments) != 2)
        return fail_usage(error, "name one configuration file");
    IqConfig config;
    if (!iq_ranks_agree(
            device.group,
            iq_config_load(&config, (*arguments)[1], (const char *const *)assignments, error),
            error))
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
