#include "cli/command.h"

#include "cli/destination.h"
#include "cli/ranks.h"

bool dispatch(const Subcommand *subcommands, const char *summary, char ***arguments, GError **error)
{
    const char *name = (*arguments)[1];
    if (!name)
        return fail_usage(error, "name a command");
    if (g_strv_contains((const char *[]){"--help", "-h", "help", NULL}, name)) {
        printf("Usage:\n  %s COMMAND [OPTION…]\n\n%s\n\nCommands:\n", g_get_prgname(), summary);
        for (; subcommands->name; subcommands++)
            printf("  %-10s %s\n", subcommands->name, subcommands->summary);
        return true;
    }
    for (; subcommands->name; subcommands++)
        if (g_str_equal(name, subcommands->name)) {
            g_autofree char *program = g_strconcat(g_get_prgname(), " ", name, NULL);
            g_set_prgname(program);
            g_auto(GStrv) rest = g_strdupv(*arguments + 1);
            return subcommands->run(&rest, error);
        }
    return fail_usage(error, "there is no command \"%s\"", name);
}

static bool start_ranks(DeviceOptions *options, GError **error)
{
    enum {
        MAX_THREADS = 1024
    };
    g_autofree char *name = g_steal_pointer(&options->device_name);
    if (options->threads < 0 || options->threads > MAX_THREADS)
        return fail_usage(error, "--threads must be from 1 to %d", MAX_THREADS);
    return ranks_start(options->gpus, name, options->threads, &options->device, &options->group,
                       error);
}

/* Here, so that no command can forget one of the files that it reads. */
static bool spare_inputs(char *const *operands, const GOptionEntry *entries, GError **error)
{
    const GOptionEntry *output = entries;
    while (output->long_name && output->short_name != 'o')
        output++;
    const char *path = output->long_name ? *(char **)output->arg_data : NULL;
    for (; *operands; operands++)
        if (!destination_spares(path, *operands, error))
            return false;
    for (const GOptionEntry *entry = entries; entry->long_name; entry++) {
        const char *input = entry->arg == G_OPTION_ARG_FILENAME ? *(char **)entry->arg_data : NULL;
        if (input && entry != output && !destination_spares(path, input, error))
            return false;
    }
    return true;
}

bool parse_options(char ***arguments, const char *usage, const char *summary,
                   const GOptionEntry *entries, DeviceOptions *device, GError **error)
{
    g_autoptr(GOptionContext) context = g_option_context_new(usage);
    g_option_context_set_summary(context, summary);
    g_option_context_add_main_entries(context, entries, NULL);
    if (device)
        g_option_context_add_main_entries(
            context,
            (GOptionEntry[]){{"device", 0, 0, G_OPTION_ARG_STRING, &device->device_name,
                              "auto (default), cpu, cuda or cuda:N", "D"},
                             {"gpus", 0, 0, G_OPTION_ARG_INT, &device->gpus,
                              "Share the work among N GPUs, or N processes with --device cpu", "N"},
                             {"threads", 0, 0, G_OPTION_ARG_INT, &device->threads,
                              "CPU threads (default: one for each core)", "N"},
                             {NULL}},
            NULL);
    g_autoptr(GError) failure = NULL;
    if (!g_option_context_parse_strv(context, arguments, &failure))
        return fail_usage(error, "%s", failure->message);
    return spare_inputs(*arguments + 1, entries, error) && (!device || start_ranks(device, error));
}
