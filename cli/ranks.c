#include "cli/ranks.h"

#include "base/parallel.h"
#include "cli/command.h"
#include "cli/console.h"
#include "model/device.h"

#include <netinet/in.h>
#include <sched.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define MEETING_VARIABLE "INQUIT_MEETING_SECONDS"
#define PATIENCE_VARIABLE "INQUIT_PATIENCE_SECONDS"

enum {
    MAX_RANKS = 1024,
    GRACE_SECONDS = 5,               /* for the other ranks to say what went wrong */
    MEETING_SECONDS = 120,           /* some nodes load libtorch from a slow file system */
    PATIENCE_SECONDS = 48 * 60 * 60, /* one long document may take hours */
};

static const char loopback[] = "127.0.0.1";

typedef struct {
    AtRendezvous rendezvous;
    int local_rank, local_size;
    bool serves;
    const char *sign; /* the variable that made this process a rank, or NULL */
} Place;

static Place own_place;
static AtGroup *joined;

static _Noreturn void give_up(const char *rank, const char *cause)
{
    g_autofree char *message =
        g_strdup_printf("%s %s; --resume continues from the last checkpoint", rank, cause);
    console_error(message);
    _exit(1);
}

/* An interactive shell from `srun -n 4 --pty` has the variables of four ranks, but starts one. */
static void tell_awaited(const Place *place, const char *ranks)
{
    const AtRendezvous *own = &place->rendezvous;
    g_autofree char *way_out =
        place->sign ? g_strdup_printf("; to work alone, unset %s", place->sign) : g_strdup("");
    g_warning("waiting up to %d s for %s of %d at %s:%d%s", own->meeting_seconds, ranks, own->size,
              own->host, own->port, way_out);
}

static void report_absence(AtAbsence absence, const char *ranks)
{
    switch (absence) {
    case AT_RANK_AWAITED:
        tell_awaited(&own_place, ranks);
        break;
    case AT_RANK_LATE:
        g_warning("still waiting for %s, which is busy or blocked", ranks);
        break;
    case AT_RANK_STUCK:
        give_up(ranks, "has kept the others waiting for longer than " PATIENCE_VARIABLE " allows");
    case AT_RANK_GONE:
        give_up(ranks, "no longer answers");
    }
}

/* Port 0 becomes a free one. */
static bool listen_on(AtRendezvous *rendezvous, GError **error)
{
    struct sockaddr_in address = {AF_INET,
                                  htons(rendezvous->port),
                                  {htonl(rendezvous->one_node ? INADDR_LOOPBACK : INADDR_ANY)}};
    socklen_t size = sizeof address;
    int listener = rendezvous->listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (listener < 0 ||
        setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) != 0 ||
        bind(listener, (struct sockaddr *)&address, size) != 0 ||
        listen(listener, SOMAXCONN) != 0 ||
        getsockname(listener, (struct sockaddr *)&address, &size) != 0)
        return iq_fail(error, IQ_ERROR_NETWORK,
                       "cannot listen on port %d: %s; choose another with MASTER_PORT",
                       rendezvous->port, g_strerror(errno));
    rendezvous->port = ntohs(address.sin_port);
    return true;
}

static void signal_all(const pid_t *ranks, int count, int signal)
{
    for (int rank = 0; rank < count; rank++)
        if (ranks[rank] > 0)
            kill(ranks[rank], signal);
}

/* Passes on a wish to stop, and ends all ranks soon after one has failed. */
static _Noreturn void supervise(pid_t *ranks, int count, const sigset_t *signals)
{
    int result = 0;
    for (int running = count, signal, status; running > 0 && sigwait(signals, &signal) == 0;) {
        if (signal != SIGCHLD)
            signal_all(ranks, count, signal == SIGALRM ? SIGKILL : SIGTERM);
        for (int rank = 0; rank < count; rank++) {
            if (ranks[rank] <= 0 || waitpid(ranks[rank], &status, WNOHANG) <= 0)
                continue;
            ranks[rank] = 0;
            running--;
            if (status != 0 && result == 0)
                alarm(GRACE_SECONDS);
            if (WIFSIGNALED(status) && result == 0) {
                g_autofree char *message =
                    g_strdup_printf("rank %d has ended: %s", rank, g_strsignal(WTERMSIG(status)));
                console_error(message);
            }
            result = MAX(result, WIFEXITED(status) ? WEXITSTATUS(status) : 1);
        }
    }
    _exit(result);
}

/* libtorch must not have started a thread or CUDA yet. */
static bool fork_ranks(int count, Place *place, GError **error)
{
    *place = (Place){{.size = count, .host = loopback, .one_node = true}, .local_size = count};
    if (!listen_on(&place->rendezvous, error))
        return false;
    sigset_t signals, before;
    sigemptyset(&signals);
    for (const int *signal = (const int[]){SIGCHLD, SIGINT, SIGTERM, SIGALRM, 0}; *signal; signal++)
        sigaddset(&signals, *signal);
    sigprocmask(SIG_BLOCK, &signals, &before);
    g_autofree pid_t *ranks = g_new(pid_t, count);
    for (int rank = 0; rank < count; rank++) {
        if ((ranks[rank] = fork()) < 0)
            return iq_fail_errno(error, "start", "a rank");
        if (ranks[rank] > 0)
            continue;
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        sigprocmask(SIG_SETMASK, &before, NULL);
        place->rendezvous.rank = place->local_rank = rank;
        if (rank > 0) {
            close(place->rendezvous.listener);
            place->rendezvous.listener = -1;
        }
        return true;
    }
    close(place->rendezvous.listener);
    supervise(ranks, count, &signals);
}

static int number_in(const char *variable, int fallback)
{
    const char *text = g_getenv(variable);
    return text ? (int)CLAMP(g_ascii_strtoll(text, NULL, 10), -1, G_MAXINT) : fallback;
}

/* "a[03-05,7],b" gives "a03". */
static const char *first_node(const char *list)
{
    g_autoptr(GRegex) pattern = g_regex_new("\\[(\\d+)[^]]*\\]|,.*", 0, 0, NULL);
    g_autofree char *name = g_regex_replace(pattern, list, -1, 0, "\\1", 0, NULL);
    return g_intern_string(name);
}

/* `place->rendezvous.size` is 0 if the process is alone. */
static bool read_environment(Place *place, GError **error)
{
    enum {
        FIRST_PORT = 20000,
        PORTS = 10000
    };
    AtRendezvous *own = &place->rendezvous;
    *place = (Place){
        {.host = g_getenv("MASTER_ADDR"), .port = number_in("MASTER_PORT", 0), .listener = -1}};
    if (g_getenv("RANK") && g_getenv("WORLD_SIZE")) {
        place->sign = "WORLD_SIZE";
        own->rank = number_in("RANK", 0);
        own->size = number_in("WORLD_SIZE", 1);
        bool is_local = g_strv_contains((const char *[]){"localhost", loopback, NULL},
                                        own->host ? own->host : "");
        place->local_rank = number_in("LOCAL_RANK", own->rank);
        place->local_size = number_in("LOCAL_WORLD_SIZE", is_local ? own->size : 1);
        own->one_node = place->local_size == own->size;
    } else if (number_in("SLURM_STEP_NUM_TASKS", 1) > 1) {
        int nodes = MAX(number_in("SLURM_STEP_NUM_NODES", 1), 1);
        place->sign = "SLURM_STEP_NUM_TASKS";
        own->rank = number_in("SLURM_PROCID", 0);
        own->size = number_in("SLURM_STEP_NUM_TASKS", 1);
        own->one_node = nodes == 1;
        place->local_rank = number_in("SLURM_LOCALID", 0);
        place->local_size = own->size / nodes;
        if (!own->host && g_getenv("SLURM_STEP_NODELIST"))
            own->host = first_node(g_getenv("SLURM_STEP_NODELIST"));
        if (own->port == 0)
            own->port =
                FIRST_PORT +
                (int)((number_in("SLURM_JOB_ID", 0) * 16L + number_in("SLURM_STEP_ID", 0)) % PORTS);
    } else {
        return true;
    }
    /* torchrun's agent may be hosting the meeting already. */
    bool hosted = g_strcmp0(g_getenv("TORCHELASTIC_USE_AGENT_STORE"), "True") == 0;
    place->serves = own->rank == 0 && !hosted;
    if (own->one_node && !hosted)
        own->host = loopback;
    if (own->rank < 0 || own->rank >= own->size || place->local_rank < 0)
        return fail_usage(error, "the environment makes this process rank %d of %d", own->rank,
                          own->size);
    return (own->host && own->port > 0 && own->port <= G_MAXUINT16) ||
           fail_usage(error, "set MASTER_ADDR and MASTER_PORT to where the %d ranks meet",
                      own->size);
}

/* Fails alike on all ranks, and is reported by the first. */
static bool choose_device(const Place *place, int forked, const char *name, int *device,
                          GError **error)
{
    bool ok = iq_device_parse(name ? name : forked ? "cuda" : "auto", device, error);
    int present = ok && *device != AT_CPU ? atc_cuda_devices() : 0;
    if (ok && *device != AT_CPU && *device + forked > present)
        ok = iq_fail(error, IQ_ERROR_COMPUTE, "--gpus is %d, but libtorch finds %d CUDA devices",
                     forked, present);
    if (ok && *device != AT_CPU && present < place->local_size && place->local_rank == 0)
        g_warning("a node has %d ranks, but this one sees %d GPUs, and NCCL is likely to fail: it "
                  "needs a GPU for each rank, and all of them in sight. Give srun "
                  "--gpus-per-node, not --gpus-per-task",
                  place->local_size, present);
    if (ok && *device != AT_CPU)
        *device = (*device + place->local_rank) % present;
    if (!ok && place->rendezvous.rank > 0)
        (*error)->code = IQ_ERROR_ELSEWHERE;
    return ok;
}

/* A cluster may grant fewer cores than the machine has. */
static int granted_cores(void)
{
    cpu_set_t granted;
    return sched_getaffinity(0, sizeof granted, &granted) == 0 ? CPU_COUNT(&granted) : iq_threads();
}

/* Unless it is told, libtorch chooses for itself. */
static void set_threads(int wanted, int ranks_here)
{
    if (wanted == 0 && ranks_here > 1)
        wanted = MAX(granted_cores() / ranks_here, 1);
    if (wanted > 0)
        atc_set_threads(wanted);
    else
        wanted = CLAMP(number_in("OMP_NUM_THREADS", G_MAXINT), 1, granted_cores());
    iq_set_threads(wanted);
}

/* Leaves `seconds` as it is if the variable is not set. */
static bool read_limit(const char *variable, int *seconds, GError **error)
{
    const char *text = g_getenv(variable);
    guint64 value = *seconds;
    if (text && !g_ascii_string_to_unsigned(text, 10, 1, G_MAXINT, &value, NULL))
        return fail_usage(error, "%s must be a whole number above 0, not \"%s\"", variable, text);
    *seconds = (int)value;
    return true;
}

static bool join(Place *place, int device, GError **error)
{
    AtRendezvous *own = &place->rendezvous;
    own->device = device;
    own->report = report_absence;
    own->meeting_seconds = MEETING_SECONDS;
    own->patience_seconds = PATIENCE_SECONDS;
    if (!read_limit(MEETING_VARIABLE, &own->meeting_seconds, error) ||
        !read_limit(PATIENCE_VARIABLE, &own->patience_seconds, error) ||
        !iq_need_libtorch("a group of ranks", error) || (place->serves && !listen_on(own, error)))
        return false;
    joined = atd_join(own);
    return iq_check_tensors(error) ||
           iq_fail_at(error,
                      "cannot meet the other ranks at %s:%d (" MEETING_VARIABLE
                      " sets the limit): ",
                      own->host, own->port);
}

bool ranks_start(int count, const char *device_name, int threads, int *device, AtGroup **group,
                 GError **error)
{
    if (count < 0 || count > MAX_RANKS)
        return fail_usage(error, "--gpus must be from 1 to %d", MAX_RANKS);
    if (count > 0 && !iq_need_libtorch("--gpus", error))
        return false;
    Place *place = &own_place;
    if (!(count > 0 ? fork_ranks(count, place, error) : read_environment(place, error)))
        return false;
    console_set_rank(place->rendezvous.rank);
    if (!choose_device(place, count, device_name, device, error))
        return false;
    set_threads(threads, place->local_size);
    bool ok = place->rendezvous.size == 0 || join(place, *device, error);
    *group = joined;
    return ok;
}

void ranks_finish(bool ok)
{
    atd_leave(joined, ok);
}
