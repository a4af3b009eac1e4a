#include "train/scheduler.h"

#include "base/file.h"
#include "base/installation.h"
#include "base/progress.h"
#include "train/run_folder.h"

#include <sys/prctl.h>
#include <sys/wait.h>

enum {
    SWEEP_FORMAT = 1
};

typedef enum {
    WAITING,
    RUNNING,
    FINISHED,
    FAILED,
    STOPPED
} State;

typedef struct {
    const IqGridCell *cell;
    State state;
    const char *cause; /* interned, if it failed */
    GPid process;
    GArray *devices; /* while it runs */
} Job;

typedef struct {
    const char *folder;
    int gpus, jobs_at_once;
    int *load; /* running cells, for each GPU or for the CPU */
    Job *jobs;
    int count;
    const volatile sig_atomic_t *stop_requested;
    bool stopping;
} Sweep;

static int count_jobs(const Sweep *sweep, State state)
{
    int count = 0;
    for (int i = 0; i < sweep->count; i++)
        count += sweep->jobs[i].state == state;
    return count;
}

static bool save_states(const Sweep *sweep, GError **error)
{
    static const char *const names[] = {"waiting", "running", "finished", "failed", "stopped"};
    g_autoptr(cJSON) json = cJSON_CreateObject();
    cJSON_AddNumberToObject(json, "format", SWEEP_FORMAT);
    cJSON *cells = cJSON_AddObjectToObject(json, "cells");
    for (const Job *job = sweep->jobs; job < sweep->jobs + sweep->count; job++) {
        cJSON *cell = cJSON_AddObjectToObject(cells, job->cell->name);
        cJSON_AddStringToObject(cell, "state", names[job->state]);
        if (job->cause)
            cJSON_AddStringToObject(cell, "error", job->cause);
    }
    return iq_json_save(json, sweep->folder, "sweep.json", error);
}

static void fail_job(Job *job, const char *cause)
{
    g_autofree char *valid = g_utf8_make_valid(cause, -1);
    job->state = FAILED;
    job->cause = g_intern_string(valid);
    g_warning("cell %s failed: %s", job->cell->name, valid);
}

/* The least busy ones. A cell that asks for more than there are gets them all. */
static GArray *choose_devices(const Sweep *sweep, const IqGridCell *cell)
{
    int present = MAX(sweep->gpus, 1), wanted = MIN(cell->gpus, present);
    g_autoptr(GArray) devices = iq_ints_new();
    for (int load = 0; load < sweep->jobs_at_once; load++)
        for (int device = 0; device < present && iq_len(devices) < wanted; device++)
            if (sweep->load[device] == load)
                iq_ints_push(devices, device);
    return iq_len(devices) == wanted ? g_steal_pointer(&devices) : NULL;
}

/* A cluster may have narrowed the visible devices already. */
static char **show_only(char **environment, const GArray *devices)
{
    const char *variable = "CUDA_VISIBLE_DEVICES";
    g_auto(GStrv) names = g_getenv(variable) ? g_strsplit(g_getenv(variable), ",", -1) : NULL;
    g_autoptr(GString) list = g_string_new(NULL);
    for (int i = 0; i < iq_len(devices); i++) {
        g_autofree char *number = g_strdup_printf("%d", iq_ints(devices)[i]);
        g_string_append_printf(list, "%s%s", i ? "," : "",
                               names ? names[iq_ints(devices)[i]] : number);
    }
    return g_environ_setenv(environment, variable, list->str, TRUE);
}

/* Keeps a cell from taking itself for a rank of the launch that runs the sweep. */
static char **forget_ranks(char **environment)
{
    return g_environ_unsetenv(g_environ_unsetenv(environment, "WORLD_SIZE"),
                              "SLURM_STEP_NUM_TASKS");
}

static void stop_with_parent(G_GNUC_UNUSED void *unused)
{
    prctl(PR_SET_PDEATHSIG, SIGTERM);
}

static char *log_path(const Job *job)
{
    return g_strconcat(job->cell->config.output, ".log", NULL);
}

static bool spawn(const Sweep *sweep, Job *job, GError **error)
{
    g_autoptr(cJSON) config = iq_config_to_json(&job->cell->config);
    g_autofree char *config_path = g_strconcat(job->cell->config.output, ".json", NULL),
                    *path = log_path(job);
    if (!iq_json_save(config, "", config_path, error))
        return false;
    g_autoptr(FILE) log = fopen(path, "we");
    if (!log)
        return iq_fail_errno(error, "write", path);
    int ranks = iq_len(job->devices), together = sweep->jobs_at_once * MAX(sweep->gpus, 1);
    g_autofree char *gpus = g_strdup_printf("--gpus=%d", ranks > 1 ? ranks : 0);
    g_autofree char *threads = g_strdup_printf(
        "--threads=%d", together > 1 ? MAX((int)g_get_num_processors() / together, 1) : 0);
    g_autofree char *absolute = g_canonicalize_filename(config_path, NULL);
    g_auto(GStrv) environment = forget_ranks(g_get_environ());
    if (sweep->gpus > 0)
        environment = show_only(environment, job->devices);
    char *command[] = {(char *)iq_own_file(),
                       "train",
                       absolute,
                       "--resume",
                       gpus,
                       threads,
                       sweep->gpus > 0 ? "--device=cuda" : "--device=cpu",
                       NULL};
    return g_spawn_async_with_fds(NULL, command, environment, G_SPAWN_DO_NOT_REAP_CHILD,
                                  stop_with_parent, NULL, &job->process, -1, fileno(log),
                                  fileno(log), error);
}

static void occupy(const Sweep *sweep, const Job *job, int change)
{
    for (int i = 0; i < iq_len(job->devices); i++)
        sweep->load[iq_ints(job->devices)[i]] += change;
}

static void start_what_fits(const Sweep *sweep)
{
    for (Job *job = sweep->jobs; job < sweep->jobs + sweep->count; job++) {
        if (job->state != WAITING || !(job->devices = choose_devices(sweep, job->cell)))
            continue;
        g_autoptr(GError) failure = NULL;
        if (spawn(sweep, job, &failure)) {
            job->state = RUNNING;
            occupy(sweep, job, 1);
        } else {
            fail_job(job, failure->message);
            g_clear_pointer(&job->devices, g_array_unref);
        }
    }
}

/* The first error in its log, or how it ended. */
static char *find_cause(const Job *job, int status)
{
    static const char marker[] = " error: ";
    g_autofree char *path = log_path(job), *log = NULL;
    const char *found = g_file_get_contents(path, &log, NULL, NULL) ? strstr(log, marker) : NULL;
    if (found)
        return g_strndup(found + strlen(marker), strcspn(found, "\n") - strlen(marker));
    return g_strdup_printf(
        "%s; see %s", WIFSIGNALED(status) ? g_strsignal(WTERMSIG(status)) : "it gave no reason",
        path);
}

/* Returns whether any has ended. */
static bool collect(const Sweep *sweep)
{
    bool any = false;
    for (Job *job = sweep->jobs; job < sweep->jobs + sweep->count; job++) {
        int status;
        if (job->state != RUNNING || waitpid(job->process, &status, WNOHANG) <= 0)
            continue;
        any = true;
        occupy(sweep, job, -1);
        g_clear_pointer(&job->devices, g_array_unref);
        job->state = status == 0 ? FINISHED : STOPPED;
        g_autofree char *cause =
            status != 0 && !*sweep->stop_requested ? find_cause(job, status) : NULL;
        if (cause)
            fail_job(job, cause);
        else if (status == 0)
            g_message("cell %s has finished", job->cell->name);
    }
    return any;
}

static void stop_all(Sweep *sweep)
{
    sweep->stopping = true;
    for (Job *job = sweep->jobs; job < sweep->jobs + sweep->count; job++)
        if (job->state == RUNNING)
            kill(job->process, SIGTERM);
}

static bool supervise(Sweep *sweep, GError **error)
{
    const gulong pause = G_USEC_PER_SEC / 10;
    for (bool changed = true;; changed = collect(sweep)) {
        if (*sweep->stop_requested && !sweep->stopping)
            stop_all(sweep);
        if (changed && !sweep->stopping)
            start_what_fits(sweep);
        if (changed && !save_states(sweep, error))
            return false;
        if (count_jobs(sweep, RUNNING) == 0)
            return true;
        iq_progress("cells", count_jobs(sweep, FINISHED) + count_jobs(sweep, FAILED), sweep->count,
                    NULL);
        g_usleep(pause);
    }
}

bool iq_run_cells(const GArray *cells, const char *folder, int gpus, int jobs_at_once,
                  const volatile sig_atomic_t *stop_requested, GError **error)
{
    g_autoptr(FILE) lock = iq_lock_folder(folder, error);
    if (!lock)
        return false;
    g_autofree int *load = g_new0(int, gpus + 1);
    g_autofree Job *jobs = g_new0(Job, cells->len);
    Sweep sweep = {folder, gpus, jobs_at_once, load, jobs, iq_len(cells), stop_requested};
    for (int i = 0; i < sweep.count; i++) {
        g_autoptr(GError) failure = NULL;
        jobs[i].cell = &g_array_index(cells, IqGridCell, i);
        if (!iq_run_folder_check(&jobs[i].cell->config, true, &failure))
            fail_job(&jobs[i], failure->message);
        else if (iq_file_exists(jobs[i].cell->config.output, "scores.json"))
            jobs[i].state = FINISHED;
    }
    g_message("%d cells, of which %d have finished; their logs are in %s", sweep.count,
              count_jobs(&sweep, FINISHED), folder);
    if (!supervise(&sweep, error))
        return false;
    if (sweep.stopping)
        return iq_fail(error, IQ_ERROR_STOPPED, "stopped; the same command goes on from here");
    if (count_jobs(&sweep, FAILED) > 0)
        return iq_fail(error, IQ_ERROR_COMPUTE,
                       "%d of %d cells failed; the same command tries them again",
                       count_jobs(&sweep, FAILED), sweep.count);
    g_message("all cells have finished; `inquit report %s` prints the tables", folder);
    return true;
}
