#include "base/array.h"
#include "cli/command.h"
#include "model/device.h"
#include "train/estimate.h"
#include "train/scheduler.h"

static volatile sig_atomic_t stop_requested;

static void request_stop(G_GNUC_UNUSED int signal)
{
    stop_requested = 1;
}

static void list_cells(const GArray *cells, bool on_cuda)
{
    g_autoptr(GHashTable) unknown = g_hash_table_new(NULL, NULL);
    puts("| Cell | State | GPUs | Estimated GiB on each |\n|---|---|--:|--:|");
    for (int i = 0; i < iq_len(cells); i++) {
        const IqGridCell *cell = &g_array_index(cells, IqGridCell, i);
        const IqConfig *config = &cell->config;
        g_autoptr(GError) failure = NULL;
        double gib = 0;
        if (!g_hash_table_contains(unknown, config->model) &&
            !iq_estimate_memory(config, cell->gpus, on_cuda, &gib, &failure)) {
            g_warning("%s", failure->message);
            g_hash_table_add(unknown, (void *)config->model);
        }
        const char *state = iq_file_exists(config->output, "scores.json")   ? "finished"
                            : iq_file_exists(config->output, "config.json") ? "begun"
                                                                            : "waiting";
        printf("| %s | %s | %d | ", cell->name, state, cell->gpus);
        printf(gib > 0 ? "%.1f |\n" : "unknown |\n", gib);
    }
}

bool command_sweep(char ***arguments, GError **error)
{
    g_auto(GStrv) assignments = NULL;
    g_autofree char *device_name = NULL;
    gboolean dry_run = FALSE;
    int jobs = 1, device;
    const GOptionEntry entries[] = {
        {"set", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &assignments,
         "Override a key outside the grid; may be repeated", "KEY=VALUE"},
        {"dry-run", 0, 0, G_OPTION_ARG_NONE, &dry_run,
         "List the cells with their estimated memory"},
        {"device", 0, 0, G_OPTION_ARG_STRING, &device_name, "auto (default), cpu or cuda", "D"},
        {"jobs", 0, 0, G_OPTION_ARG_INT, &jobs,
         "Cells at once on the CPU, or on each GPU (default: 1)", "N"},
        {NULL},
    };
    if (!parse_options(arguments, "CONFIG",
                       "Trains each cell of a grid that has not finished, on all GPUs.", entries,
                       NULL, error))
        return false;
    if (g_strv_length(*arguments) != 2)
        return fail_usage(error, "name one configuration file");
    if (jobs < 1 || jobs > IQ_MAX_CELLS)
        return fail_usage(error, "--jobs must be from 1 to %d", IQ_MAX_CELLS);
    if (device_name && strchr(device_name, ':'))
        return fail_usage(error, "choose a sweep's GPUs with CUDA_VISIBLE_DEVICES");
    const char *folder = NULL;
    g_autoptr(GArray) cells =
        iq_grid_load((*arguments)[1], (const char *const *)assignments, &folder, error);
    if (!cells || !iq_device_parse(device_name ? device_name : "auto", &device, error))
        return false;
    int gpus = device == AT_CPU ? 0 : atc_cuda_devices();
    if (dry_run) {
        list_cells(cells, gpus > 0);
        return true;
    }
    if (!iq_need_libtorch("training", error))
        return false;
    struct sigaction action = {.sa_handler = request_stop, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    return iq_run_cells(cells, folder, gpus, jobs, &stop_requested, error);
}
